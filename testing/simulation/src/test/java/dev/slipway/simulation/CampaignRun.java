package dev.slipway.simulation;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.campaign.Wave;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * One seeded run of a campaign over a few clusters, each of which runs the production planner and executor and is
 * checked against the single-cluster invariants.
 *
 * <p>1. Safety: faults are injected while the invariants are checked after every step.
 *
 * <p>2. Quiescence: the faults stop, and the campaign must finish or report why it waits.
 *
 * <p>3. Liveness: an operator clears the blockers, and the campaign must finish.
 */
final class CampaignRun {
    private static final int QUIET_PERIOD = 200_000;
    private static final int MAX_REPAIR_ROUNDS = 20;

    private final Scheduler scheduler;
    private final Consumer<String> trace;
    private final List<CampaignCluster> clusters;
    private final CampaignSpec spec;
    private final CampaignInvariants invariants;
    private final CampaignReplica planner;
    private final Map<String, Integer> counters = new HashMap<>();
    private final List<CampaignPlannerCommand> asked = new ArrayList<>();
    private long busyUntil;

    private CampaignRun(Scheduler scheduler, CampaignReplica.PlantedCampaignBug bug, Consumer<String> trace) {
        this.scheduler = scheduler;
        this.trace = trace;
        this.clusters = IntStream.rangeClosed(1, scheduler.between(3, 4))
                .mapToObj(number -> new CampaignCluster(scheduler, "edge-" + number, trace))
                .toList();
        this.spec = drawSpec();
        this.invariants = new CampaignInvariants(scheduler, spec, clusters);
        this.planner = new CampaignReplica(CampaignReplica.ID, scheduler, clusters, bug, this::committed, this::count);
    }

    /**
     * Returns the run's coverage counters, or throws an {@link AssertionError} that names the seed. {@code trace} may
     * be null.
     */
    static Map<String, Integer> run(long seed, CampaignReplica.PlantedCampaignBug bug, Consumer<String> trace) {
        try (Scheduler scheduler = new Scheduler(seed)) {
            return new CampaignRun(scheduler, bug, trace).run();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    e.getMessage() + "\nReplay it with: scripts/simulate --campaigns --seed " + seed, e);
        }
    }

    private Map<String, Integer> run() {
        runFor(2_000);
        ask(new CampaignPlannerCommand.StartCampaign(
                header(), CampaignReplica.ID, new CampaignRequest(spec), "", null, false, Map.of(), List.of()));
        runFor(100);
        setFaultsEnabled(true);
        scheduler.after(scheduler.between(0, 5_000), this::injectNextFault);
        runFor(scheduler.between(60_000, 300_000));
        setFaultsEnabled(false);
        runUntilQuiescent();
        Campaign quiescent = campaign();
        boolean explained = quiescent.cause() != null
                || quiescent.waiting() != null
                || planner.state.members().stream()
                        .anyMatch(member -> member.state() == CampaignMember.State.ACTIVE && isExplained(member));
        SafetyInvariants.require(
                quiescent.state().isFinished() || explained, "C6", () -> "it waits without a reason: " + planner.state);
        for (int round = 0; round < MAX_REPAIR_ROUNDS && !campaign().state().isFinished(); round++) {
            remedy();
            runUntilQuiescent();
        }
        SafetyInvariants.require(campaign().state().isFinished(), "C6", () -> "it never finishes: " + planner.state);
        clusters.forEach(site -> new FinalStateChecks(site.world).requireCleanAudit());
        return counters;
    }

    private CampaignSpec drawSpec() {
        RolloutSpec rollout = RolloutSpec.builder(
                        scheduler.chance(0.25)
                                ? new Action.RestartService(null)
                                : new Action.Upgrade(ModelWorld.NEW, null))
                .drain(new DrainOptions(true, Duration.ofSeconds(20), false, false))
                .settle(Duration.ZERO)
                .nodeTimeout(Duration.ofSeconds(40))
                .build();
        List<Wave> waves = scheduler.chance(0.5)
                ? List.of(new Wave(null, Concurrency.of(scheduler.between(1, 2)), null, null, scheduler.chance(0.4)))
                : List.of();
        return CampaignSpec.withDefaults(
                null,
                null,
                null,
                rollout,
                null,
                null,
                scheduler.chance(0.3),
                waves,
                Concurrency.of(scheduler.between(1, 3)),
                scheduler.chance(0.5) ? Map.of(CampaignCluster.LABEL, 1) : Map.of(),
                Duration.ofSeconds(scheduler.oneOf(0, 0, 15)),
                scheduler.between(0, 2),
                Duration.ofSeconds(50),
                scheduler.chance(0.15) ? Duration.ofSeconds(120) : null);
    }

    private void setFaultsEnabled(boolean faultsEnabled) {
        planner.faultsEnabled = faultsEnabled;
        clusters.forEach(site -> site.setFaultsEnabled(faultsEnabled));
    }

    private void injectNextFault() {
        if (!planner.faultsEnabled) {
            return;
        }
        CampaignCluster site = scheduler.any(clusters).orElseThrow();
        ModelHost host = scheduler.any(site.world.kubelets.hosts.values()).orElseThrow();
        switch (scheduler.between(0, 11)) {
            case 0 -> planner.crash();
            case 1 -> scheduler.any(site.installation.owners).orElseThrow().crash();
            case 2, 3 -> site.world.kubelets.apiDownUntil = scheduler.now() + scheduler.oneOf(5_000, 30_000, 120_000);
            case 4 ->
                host.defect = scheduler.oneOf(
                        ModelHost.Defect.UPGRADE_FAILS, ModelHost.Defect.CANNOT_PULL, ModelHost.Defect.STAYS_DOWN);
            case 5 ->
                site.world.kubelets.takeDown(
                        host, host.up ? scheduler.now() + scheduler.between(1_000, 70_000) : host.backAt);
            case 6 -> scheduler.any(asked).ifPresent(planner::send);
            case 7 ->
                site.installation
                        .unfinished()
                        .forEach(rollout -> new ModelOperator(site.world)
                                .control(
                                        site.installation,
                                        rollout,
                                        scheduler.oneOf(new RolloutControl.Pause(), new RolloutControl.Abort())));
            case 8 ->
                sendControl(
                        scheduler.chance(0.2)
                                ? new CampaignControl.Abort()
                                : scheduler.oneOf(
                                        new CampaignControl.Pause(),
                                        new CampaignControl.Pause(),
                                        new CampaignControl.Skip(site.name)));
            default ->
                sendControl(scheduler.oneOf(
                        new CampaignControl.Resume(),
                        new CampaignControl.Retry(null),
                        new CampaignControl.Approve(null)));
        }
        scheduler.after(scheduler.between(200, 20_000), this::injectNextFault);
    }

    /** The cluster's own status says what its nodes wait for. */
    private boolean isExplained(CampaignMember member) {
        return member.note() != null
                || clusterNamed(member.clusterId()).installation.plannerState().tokens().stream()
                        .anyMatch(token -> token.waiting() != null);
    }

    /** Repairs the hosts, and applies the remedies that the campaign and its clusters ask for. */
    private void remedy() {
        for (CampaignCluster site : clusters) {
            site.world.kubelets.hosts.values().forEach(host -> {
                host.repair();
                host.backAt = 0;
            });
        }
        runFor(5_000);
        Campaign campaign = campaign();
        if (campaign.progress().failed() > 0) {
            sendControl(new CampaignControl.Retry(null));
        }
        if (campaign.state() == Campaign.State.PAUSED || campaign.progress().failed() == 0) {
            sendControl(new CampaignControl.Resume());
        }
        sendControl(new CampaignControl.Approve(null));
        planner.state.members().stream()
                .filter(member -> member.state() == CampaignMember.State.ACTIVE)
                .map(member -> clusterNamed(member.clusterId()))
                .forEach(site -> site.installation.unfinished().stream()
                        .filter(rollout -> rollout.state() == Rollout.State.PAUSED)
                        .forEach(rollout -> new ModelOperator(site.world).unpause(site.installation, rollout)));
    }

    private void sendControl(CampaignControl control) {
        ask(new CampaignPlannerCommand.ControlCampaign(
                header(), CampaignReplica.ID, control, null, campaign().state() == Campaign.State.HALTED));
    }

    private void ask(CampaignPlannerCommand command) {
        asked.add(command);
        planner.send(command);
    }

    private void committed(Message message) {
        busyUntil = scheduler.now();
        if (trace != null) {
            trace.accept("%8.3f CAMPAIGN %s"
                    .formatted(scheduler.now() / 1000.0, message instanceof Event event ? event.message() : message));
        }
        invariants.committed(message, planner.state);
        switch (message) {
            case PlannerCommand command -> clusterNamed(command.clusterId()).send(command);
            case Event.MemberChanged changed ->
                count("member " + changed.state().wireName());
            case Event.CampaignFinished finished ->
                count("campaign " + finished.state().wireName());
            default -> count(message.getClass().getSimpleName());
        }
    }

    private void count(String what) {
        counters.merge(what, 1, Integer::sum);
    }

    private Campaign campaign() {
        return planner.state.campaign();
    }

    private CampaignCluster clusterNamed(String name) {
        return clusters.stream()
                .filter(site -> site.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    private Command.Header header() {
        return new Command.Header(
                "request-" + asked.size(),
                new Requester("operator", null),
                scheduler.instant().plusSeconds(25));
    }

    private void runUntilQuiescent() {
        long start = scheduler.now();
        while (!campaign().state().isFinished()
                && (planner.isDown()
                        || scheduler.now()
                                < clusters.stream()
                                                .mapToLong(site -> site.world.busyUntil)
                                                .reduce(Math.max(start, busyUntil), Math::max)
                                        + QUIET_PERIOD)) {
            SafetyInvariants.require(
                    scheduler.now() < start + 3_600_000, "C6", () -> "still busy an hour after the last fault");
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
        clusters.forEach(site -> site.world.invariants.afterEveryStep());
        clusters.forEach(site -> site.replies().forEach(planner::send));
        planner.consume();
    }
}
