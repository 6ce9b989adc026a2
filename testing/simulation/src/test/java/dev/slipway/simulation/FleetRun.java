package dev.slipway.simulation;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.command.PolicyCommand;
import dev.slipway.contracts.command.RuleCommand;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.command.PolicyPlannerCommand;
import dev.slipway.protocol.command.RulePlannerCommand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One seeded run of two upgrade policies in rings, beside single rollouts, under freezes and a limit for each site. The first cluster is the staging ring.
 *
 * <p>1. Safety: faults are injected while the invariants are checked after every step.
 *
 * <p>2. Liveness: the faults stop, an operator clears the obstacles, and every cluster must reach the release with no slot left taken.
 */
final class FleetRun {
    private static final int MAX_REPAIR_ROUNDS = 40;

    private final Scheduler scheduler;
    private final Consumer<String> trace;
    private final List<CampaignCluster> clusters;
    private final Duration minAge;
    private final Duration ringSoak;
    private final int perSite;
    private final FleetInvariants invariants;
    private final FleetReplica planner;
    private final Map<String, Integer> counters = new HashMap<>();
    private final List<Command> asked = new ArrayList<>();

    private FleetRun(Scheduler scheduler, FleetReplica.PlantedFleetBug bug, Consumer<String> trace) {
        this.scheduler = scheduler;
        this.trace = trace;
        this.clusters = IntStream.rangeClosed(1, scheduler.between(3, 4))
                .mapToObj(number -> new CampaignCluster(scheduler, "edge-" + number, trace))
                .toList();
        this.minAge = Duration.ofSeconds(scheduler.oneOf(0, 30));
        this.ringSoak = Duration.ofSeconds(scheduler.oneOf(0, 30));
        this.perSite = scheduler.oneOf(1, 1, 2);
        this.invariants = new FleetInvariants(scheduler, clusters, minAge, ringSoak, perSite);
        this.planner = new FleetReplica(scheduler, clusters, bug, this::committed, this::count);
    }

    /** Returns the run's coverage counters, or throws an {@link AssertionError} that names the seed. {@code trace} may be null. */
    static Map<String, Integer> run(long seed, FleetReplica.PlantedFleetBug bug, Consumer<String> trace) {
        try (Scheduler scheduler = new Scheduler(seed)) {
            return new FleetRun(scheduler, bug, trace).run();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(e.getMessage() + "\nReplay it with: scripts/simulate --fleet --seed " + seed, e);
        }
    }

    private Map<String, Integer> run() {
        runFor(2_000);
        change(new RuleCommand.SetSettings(
                new FleetSettings(Map.of(CampaignCluster.LABEL, perSite), false, false, Map.of()), false, null, null));
        setPolicy("staging", null);
        setPolicy("prod", new UpgradePolicySpec.Ring("staging", ringSoak));
        runFor(1_000);
        publish(ModelWorld.NEW);
        setFaultsEnabled(true);
        scheduler.after(scheduler.between(0, 5_000), this::injectNextFault);
        runFor(scheduler.between(120_000, 400_000));
        setFaultsEnabled(false);
        publish(ModelWorld.NEW);
        for (int round = 0; round < MAX_REPAIR_ROUNDS && !isFinished(); round++) {
            remedy();
            runFor(45_000);
        }
        SafetyInvariants.require(
                isFinished(),
                "F5",
                () -> "it never finishes: " + planner.policies + planner.rules
                        + clusters.stream()
                                .map(site -> site.installation.unfinished())
                                .toList());
        clusters.forEach(site -> new FinalStateChecks(site.world).requireCleanAudit());
        return counters;
    }

    private boolean isFinished() {
        return planner.rules.slots().isEmpty()
                && planner.policies.policies().stream().allMatch(policy -> policy.run() == null)
                && clusters.stream()
                        .allMatch(site -> site.isUpgraded()
                                && site.installation.unfinished().isEmpty());
    }

    private void setPolicy(String ring, UpgradePolicySpec.Ring after) {
        CampaignSpec campaign = CampaignSpec.withDefaults(
                null,
                Selector.parse(CampaignCluster.RING + "=" + ring),
                null,
                specOf(new Action.Upgrade(null, "stable", null), false),
                null,
                null,
                scheduler.chance(0.5),
                null,
                Concurrency.of(3),
                null,
                null,
                scheduler.between(0, 2),
                Duration.ofSeconds(50),
                null);
        change(new PolicyCommand.SetPolicy(
                new UpgradePolicySpec(ring, campaign, null, minAge, after), false, null, null));
    }

    private static RolloutSpec specOf(Action action, boolean urgent) {
        return RolloutSpec.builder(action)
                .drain(new DrainOptions(true, Duration.ofSeconds(20), false, false))
                .settle(Duration.ZERO)
                .nodeTimeout(Duration.ofSeconds(40))
                .urgent(urgent)
                .build();
    }

    private void publish(Version release) {
        planner.channel = release;
        if (release.equals(ModelWorld.NEW)) {
            invariants.published();
        }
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
        switch (scheduler.between(0, 15)) {
            case 0 -> planner.crash();
            case 1 -> scheduler.any(site.installation.owners).orElseThrow().crash();
            case 2 -> site.world.kubelets.apiDownUntil = scheduler.now() + scheduler.oneOf(5_000, 30_000, 120_000);
            case 3 -> host.defect = scheduler.oneOf(ModelHost.Defect.UPGRADE_FAILS, ModelHost.Defect.CANNOT_PULL);
            case 4 -> scheduler.any(asked).ifPresent(planner::send);
            case 5 -> publish(scheduler.oneOf(ModelWorld.OLD, ModelWorld.NEW, ModelWorld.NEW));
            case 6, 7, 8 ->
                ask(new PlannerCommand.StartRollout(
                        header(),
                        site.name,
                        0,
                        specOf(new Action.RestartService(null), scheduler.chance(0.5)),
                        null,
                        false,
                        List.of(),
                        false));
            case 9 ->
                change(new RuleCommand.AddFreeze(
                        new FreezeSpec(
                                null,
                                Selector.parse(scheduler.oneOf("", CampaignCluster.LABEL + "=" + site.place)),
                                scheduler.chance(0.3)
                                        ? null
                                        : scheduler.instant().plusSeconds(scheduler.between(5, 90)),
                                "an incident"),
                        false,
                        null));
            case 10 ->
                scheduler
                        .any(planner.rules.freezes())
                        .ifPresent(freeze -> change(new RuleCommand.LiftFreeze(freeze.id(), null, null)));
            case 11 ->
                scheduler
                        .any(planner.rules.freezes())
                        .ifPresent(freeze -> site.installation
                                .unfinished()
                                .forEach(rollout -> change(
                                        new RuleCommand.ExemptRollout(freeze.id(), rollout.id(), "a fix", null))));
            case 12 ->
                site.installation
                        .unfinished()
                        .forEach(rollout -> new ModelOperator(site.world)
                                .control(
                                        site.installation,
                                        rollout,
                                        scheduler.oneOf(new RolloutControl.Pause(), new RolloutControl.Abort())));
            case 13 ->
                controlCampaigns(scheduler.oneOf(
                        new CampaignControl.Abort(), new CampaignControl.Pause(), new CampaignControl.Resume()));
            default -> change(new PolicyCommand.Unpin(site.name, null, null, null));
        }
        scheduler.after(scheduler.between(200, 15_000), this::injectNextFault);
    }

    /** Repairs the hosts, lifts the freezes, removes the pins, and lets all stopped work go on. */
    private void remedy() {
        for (CampaignCluster site : clusters) {
            site.world.kubelets.hosts.values().forEach(ModelHost::repair);
            site.installation.unfinished().stream()
                    .filter(rollout -> rollout.state() == Rollout.State.PAUSED)
                    .forEach(rollout -> new ModelOperator(site.world).unpause(site.installation, rollout));
            change(new PolicyCommand.Unpin(site.name, null, null, null));
        }
        planner.rules.freezes().stream()
                .filter(freeze -> freeze.isActiveAt(scheduler.instant()))
                .forEach(freeze -> change(new RuleCommand.LiftFreeze(freeze.id(), null, null)));
        controlCampaigns(new CampaignControl.Retry(null));
        controlCampaigns(new CampaignControl.Resume());
    }

    private void controlCampaigns(CampaignControl control) {
        planner.campaigns.values().stream()
                .flatMap(replica -> Stream.ofNullable(replica.state.campaign()))
                .filter(campaign -> !campaign.state().isFinished())
                .toList()
                .forEach(campaign -> ask(new CampaignPlannerCommand.ControlCampaign(
                        header(), campaign.id(), control, null, campaign.state() == Campaign.State.HALTED)));
    }

    private void change(RuleCommand request) {
        ask(new RulePlannerCommand(header(), request));
    }

    private void change(PolicyCommand request) {
        ask(new PolicyPlannerCommand.ChangePolicy(header(), request));
    }

    private void ask(Command command) {
        asked.add(command);
        planner.send(command);
    }

    private Command.Header header() {
        return new Command.Header(
                "request-" + asked.size(),
                new Requester("operator", null),
                scheduler.instant().plusSeconds(25));
    }

    private void committed(Message message) {
        if (trace != null) {
            trace.accept("%8.3f FLEET %s"
                    .formatted(scheduler.now() / 1000.0, message instanceof Event event ? event.message() : message));
        }
        invariants.committed(message);
        count(message.getClass().getSimpleName());
    }

    private void count(String what) {
        counters.merge(what, 1, Integer::sum);
    }

    private void runFor(int time) {
        long end = scheduler.now() + time;
        while (scheduler.now() < end) {
            scheduler.runNext();
            clusters.forEach(site -> site.world.invariants.afterEveryStep());
            invariants.afterEveryStep();
            planner.consume();
        }
    }
}
