package dev.slipway.simulation;

import dev.slipway.contracts.Topic;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.planner.decision.Planner;
import dev.slipway.planner.lease.LeaseManager;
import dev.slipway.planner.lease.LeaseStore;
import dev.slipway.planner.ledger.LeaseHolder;
import dev.slipway.planner.state.PlannerDecision;
import dev.slipway.planner.state.PlannerInput;
import dev.slipway.planner.state.PlannerState;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.task.Report;
import dev.slipway.simulation.ModelCluster.LeaseObject;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The production {@link Planner} and {@link LeaseManager}, driven as the service drives them, on the model's Lease. */
final class PlannerReplica extends Replica implements LeaseStore {
    private static final int MAX_LEASE_ROUNDS = 1_000;

    private final LeaseManager leaseManager;
    private PlannerState state;
    private LeaseObject leaseAsRead;
    private PlannerDecision latest;
    private List<Object> unchangedInputs = List.of();

    /** The nodes that the latest decision saw. */
    private List<Node> nodesInView = List.of();

    PlannerReplica(ModelInstallation installation) {
        super(
                installation,
                "planner",
                ModelInstallation.PLANNER_TOPICS,
                List.of(Topic.CLUSTERS, Topic.NODES, Topic.REPORTS));
        state = installation.plannerState();
        leaseManager = new LeaseManager(
                this,
                new LeaseHolder(installation.id, name.substring(name.indexOf('/') + 1)),
                () -> commit(() -> {}),
                () -> scheduler.now() * 1_000_000);
    }

    @Override
    Replica successor() {
        return new PlannerReplica(installation);
    }

    @Override
    void step() {
        PlannerDecision decision = decide(nextCommand());
        for (int round = 0; leaseManager.reconcile(decision); round++) {
            SafetyInvariants.require(round < MAX_LEASE_ROUNDS, "P2", () -> name + " is in a busy loop on the Lease");
            decision = decide(null);
        }
        if (decision.wantsLease()) {
            wakeIn(leaseManager.untilDue().toMillis());
        }
        if (decision.requeueAt() != null) {
            wakeIn(Duration.between(scheduler.instant(), decision.requeueAt()).toMillis());
        }
        if (nextCommand() != null) {
            wake();
        }
    }

    @Override
    public void requireIdentity() {
        read(() -> ModelCluster.ID);
    }

    @Override
    public Optional<Stored> read() {
        leaseAsRead = read(() -> world.cluster.lease);
        return Optional.ofNullable(leaseAsRead)
                .map(lease -> new Stored(
                        Long.toString(lease.version()),
                        Optional.ofNullable(lease.holder()),
                        DURATION,
                        lease.ledger().toJson(),
                        null));
    }

    @Override
    public void write(LeaseHolder holder, Ledger ledger) {
        String what = leaseAsRead == null
                ? "create lease"
                : !ledger.equals(leaseAsRead.ledger())
                        ? "write ledger"
                        : holder.equals(leaseAsRead.holder()) ? "renew lease" : "take lease";
        compareAndSet(what, holder, ledger);
    }

    @Override
    public void vacate() {
        compareAndSet("vacate lease", null, leaseAsRead.ledger());
    }

    @Override
    public List<Node> nodes() {
        return read(world.cluster::facts);
    }

    private void compareAndSet(String what, LeaseHolder holder, Ledger ledger) {
        write(what, () -> {
            requireUnchanged(world.bug == PlantedBug.NO_LEASE_CAS || Objects.equals(world.cluster.lease, leaseAsRead));
            if (what.equals("write ledger")) {
                world.invariants.ledgerWritten(installation, leaseAsRead.ledger(), ledger, nodesInView, state);
            }
            world.cluster.writeLease(holder, ledger);
            leaseAsRead = world.cluster.lease;
        });
    }

    private PlannerCommand nextCommand() {
        List<ModelKafka.Entry> commands = installation.log.entries(Topic.PLANNER_COMMANDS);
        return isFenced() || installation.log.commandsHandled == commands.size()
                ? null
                : (PlannerCommand)
                        commands.get(installation.log.commandsHandled).message();
    }

    /**
     * The planner is pure, so a decision that changed nothing is reused while its inputs stay the same. That halves a
     * run's time.
     */
    private PlannerDecision decide(PlannerCommand command) {
        List<Object> inputs = List.of(polls(), leaseManager.view(), installation.rules);
        if (command != null || !inputs.equals(unchangedInputs)) {
            PlannerState before = state;
            latest = decideAndCommit(command);
            unchangedInputs = latest.state().equals(before) && latest.write() == null && latest.requeueAt() == null
                    ? inputs
                    : List.of();
        }
        return latest;
    }

    private PlannerDecision decideAndCommit(PlannerCommand command) {
        nodesInView = all(Topic.NODES, Node.class);
        Cluster cluster = all(Topic.CLUSTERS, Cluster.class).stream()
                .findFirst()
                .map(this::labelled)
                .orElse(null);
        PlannerInput facts = new PlannerInput(
                scheduler.instant(),
                installation.id,
                false,
                JobPolicy.STOCK_ONLY,
                VersionRules.NONE,
                cluster,
                nodesInView,
                Identities.NONE,
                all(Topic.REPORTS, Report.class),
                leaseManager.view(),
                false,
                installation.rules);
        PlannerDecision decision = Planner.decide(state, world.bug.distort(facts, state), command);
        if (command != null || !decision.events().isEmpty() || !decision.state().equals(state)) {
            publish(decision.state().records(), decision.events(), () -> {
                installation.log.commandsHandled += command == null ? 0 : 1;
                world.invariants.committed(installation, state, decision.state());
                state = decision.state();
            });
        }
        return decision;
    }

    private Cluster labelled(Cluster cluster) {
        return new Cluster(
                cluster.id(),
                cluster.name(),
                cluster.server(),
                installation.labels,
                cluster.policy(),
                cluster.nodes(),
                cluster.problem(),
                cluster.addedAt(),
                cluster.revision(),
                cluster.platform());
    }
}
