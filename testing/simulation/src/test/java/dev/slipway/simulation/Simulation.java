package dev.slipway.simulation;

import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.token.Token;
import dev.slipway.simulation.ModelCluster.Cordon;
import dev.slipway.simulation.ModelCluster.LeaseObject;
import dev.slipway.simulation.ModelCluster.NodeObject;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One seeded run of rollouts and holds on one cluster.
 *
 * <p>1. Safety: faults are injected while the invariants are checked after every step.
 *
 * <p>2. Quiescence: the faults stop, and each rollout must finish or name its blocker.
 *
 * <p>3. Liveness: an operator clears the blockers, and everything must finish.
 *
 * <p>Some runs have no faults and no repairs, and must finish unaided.
 */
final class Simulation {
    /** Longer than any timeout in the run, so that this long without an event means that the system is quiescent. */
    private static final int QUIET_PERIOD = 80_000;

    private static final int MAX_TIME_TO_QUIESCE = 3_600_000;
    private static final int MAX_REPAIR_ROUNDS = 25;

    private final Scheduler scheduler;
    private final ModelWorld world;
    private final ModelOperator operator;
    private final Set<Fault> onlyFaults;

    private Simulation(Scheduler scheduler, PlantedBug bug, Set<Fault> onlyFaults, Consumer<String> trace) {
        this.scheduler = scheduler;
        this.onlyFaults = onlyFaults;
        this.world = new ModelWorld(scheduler, bug, trace);
        this.operator = new ModelOperator(world);
    }

    /**
     * Returns the run's coverage counters, or throws an {@link AssertionError} that names the seed. {@code trace} may
     * be null. If {@code onlyFaults} is empty, the seed chooses the faults.
     */
    static Map<String, Integer> run(long seed, PlantedBug bug, Set<Fault> onlyFaults, Consumer<String> trace) {
        try (Scheduler scheduler = new Scheduler(seed)) {
            return new Simulation(scheduler, bug, onlyFaults, trace).run();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(e.getMessage() + "\nReplay it with: scripts/simulate --seed " + seed, e);
        }
    }

    private Map<String, Integer> run() {
        build();
        runFor(1_000);
        if (scheduler.chance(0.05)) {
            return runWithoutFaults();
        }
        world.installations.forEach(operator::startSomething);
        world.faultsEnabled = true;
        scheduler.after(scheduler.between(0, 20_000), new FaultInjector(world, operator)::injectNextFault);
        runFor(scheduler.between(40_000, 200_000));
        world.faultsEnabled = false;
        world.note("the faults stop");
        runUntilQuiescent();
        FinalStateChecks finalChecks = new FinalStateChecks(world);
        finalChecks.requireNamedBlockers();
        overrideSomeStuckTokens();
        repair();
        finishTheUpgrade();
        finalChecks.requireCleanFinish(goal());
        finalChecks.requireCleanAudit();
        return world.counters;
    }

    /** P9. A healthy cluster finishes by itself, with its chart rolled out. */
    private Map<String, Integer> runWithoutFaults() {
        ModelInstallation installation = world.installations.getFirst();
        operator.start(installation, new Action.Upgrade(ModelWorld.NEW, null), scheduler.oneOf(1, 2), "");
        runUntilQuiescent();
        List<Rollout> rollouts = installation.plannerState().rollouts();
        SafetyInvariants.require(
                rollouts.size() == 1
                        && rollouts.getFirst().state() == Rollout.State.SUCCEEDED
                        && world.charts.hasRolledOut(ModelWorld.NEW),
                "P9",
                () -> "a healthy cluster does not finish: " + rollouts);
        new FinalStateChecks(world).requireCleanFinish(ModelWorld.NEW);
        world.count("finished without faults");
        return world.counters;
    }

    private void build() {
        List<NodeRole> both = List.of(NodeRole.ETCD, NodeRole.CONTROL_PLANE);
        List<List<NodeRole>> servers = scheduler.oneOf(
                List.of(both),
                List.of(both),
                List.of(both, both, both),
                List.of(List.of(NodeRole.ETCD), both, both, List.of(NodeRole.CONTROL_PLANE)));
        // Some runs start with the servers upgraded, so that the faults also hit the workers' stage.
        Version serverVersion = scheduler.oneOf(ModelWorld.OLD, ModelWorld.OLD, ModelWorld.NEW);
        servers.forEach(roles -> world.kubelets.add("server-" + world.nextNumber(), roles, serverVersion));
        world.usesAuto = world.bug == PlantedBug.CONFLICTS_IGNORED || scheduler.chance(0.1);
        IntStream.range(0, world.usesAuto ? 8 : scheduler.between(2, 4))
                .forEach(i -> world.kubelets.add("worker-" + world.nextNumber(), List.of(), ModelWorld.OLD));
        world.kubelets.tick();
        double share = scheduler.oneOf(0.2, 0.4, 0.7);
        Stream.of(Fault.values())
                .filter(fault -> onlyFaults.isEmpty()
                        ? scheduler.chance(fault == Fault.STALL ? 0.7 : share)
                        : onlyFaults.contains(fault))
                .forEach(world.faults::add);
        world.note("faults: ", world.faults);
        world.installations.add(new ModelInstallation(world, "A"));
        if (scheduler.chance(0.3)) {
            world.installations.add(new ModelInstallation(world, "B"));
        }
    }

    private void overrideSomeStuckTokens() {
        LeaseObject lease = world.cluster.lease;
        for (ModelInstallation installation : world.installations) {
            List<Token> stuck = installation.plannerState().tokens();
            boolean mayWrite = world.kubelets.isApiUp()
                    && lease != null
                    && lease.holder() != null
                    && lease.holder().installation().equals(installation.id);
            if (!stuck.isEmpty() && mayWrite && scheduler.chance(0.5)) {
                stuck.forEach(token -> operator.override(installation, token.node()));
                runFor(10_000);
                // A queued hold may have taken the room at once.
                List<Token> left = installation.plannerState().tokens().stream()
                        .filter(token -> token.loan() == null
                                || stuck.stream().anyMatch(old -> old.id().equals(token.id())))
                        .toList();
                SafetyInvariants.require(left.isEmpty(), "P6", () -> "an override did not free " + left);
                return;
            }
        }
    }

    private void repair() {
        world.note("the operator repairs everything");
        for (ModelHost host : world.kubelets.hosts.values()) {
            host.repair();
            host.backAt = 0;
        }
        for (NodeObject node : List.copyOf(world.cluster.nodes.values())) {
            if (node.cordon() == Cordon.ADMIN) {
                world.cluster.patch(node, Cordon.NONE, node.mark());
            }
        }
    }

    private void finishTheUpgrade() {
        for (int round = 0; round < MAX_REPAIR_ROUNDS; round++) {
            runUntilQuiescent();
            boolean unfinished = world.holders.releaseAll();
            for (ModelInstallation installation : world.installations) {
                for (Rollout rollout : installation.unfinished()) {
                    unfinished = true;
                    if (rollout.state() == Rollout.State.PAUSED && scheduler.chance(0.3)) {
                        operator.control(installation, rollout, new RolloutControl.Abort());
                    } else if (rollout.state() == Rollout.State.PAUSED) {
                        operator.unpause(installation, rollout);
                    }
                }
            }
            if (!unfinished) {
                if (world.cluster.nodes.values().stream()
                        .allMatch(node -> node.status().version().equals(goal()))) {
                    return;
                }
                operator.start(
                        scheduler.any(world.installations).orElseThrow(), new Action.Upgrade(goal(), null), 2, "");
            }
        }
    }

    private Version goal() {
        return world.kubelets.hosts.values().stream().anyMatch(host -> host.version.equals(ModelWorld.NEWER))
                ? ModelWorld.NEWER
                : ModelWorld.NEW;
    }

    private void runUntilQuiescent() {
        long start = scheduler.now();
        while (scheduler.hasStalledSteps() || scheduler.now() < Math.max(start, world.busyUntil) + QUIET_PERIOD) {
            SafetyInvariants.require(
                    scheduler.now() < start + MAX_TIME_TO_QUIESCE,
                    "P2",
                    () -> "still busy an hour after the last fault");
            step();
        }
    }

    private void runFor(int time) {
        long end = scheduler.now() + time;
        while (scheduler.now() < end) {
            step();
        }
    }

    private void step() {
        scheduler.runNext();
        world.invariants.afterEveryStep();
    }
}
