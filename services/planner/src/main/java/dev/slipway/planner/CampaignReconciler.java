package dev.slipway.planner;

import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.planner.campaign.CampaignDecision;
import dev.slipway.planner.campaign.CampaignPlanner;
import dev.slipway.planner.campaign.CampaignState;
import dev.slipway.planner.campaign.FleetSnapshot;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.state.CampaignCheckpoint;
import dev.slipway.protocol.task.ChannelQuery;
import dev.slipway.runtime.reconciler.KeyedActor;
import dev.slipway.runtime.reconciler.Reconciler;
import dev.slipway.runtime.reconciler.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs {@link CampaignPlanner} for one campaign. */
final class CampaignReconciler implements Reconciler {
    /**
     * How long this replica waits to see the fleet that the sender of a start saw. After that, the fleet is assumed to
     * have changed again.
     */
    private static final Duration VIEW_LAG = Duration.ofSeconds(2);

    private final KeyedActor actor;
    private final FleetCache fleet;
    private final JobPolicy jobPolicy;
    private final VersionRulesSource versionRules;
    private final RulesCache rules;
    private final DelayedWake wake;
    private Instant watchingSince = Instant.now();

    CampaignReconciler(
            KeyedActor actor,
            FleetCache fleet,
            RulesCache rules,
            JobPolicy jobPolicy,
            VersionRulesSource versionRules) {
        this.actor = actor;
        this.fleet = fleet;
        this.jobPolicy = jobPolicy;
        this.versionRules = versionRules;
        this.rules = rules;
        this.wake = new DelayedWake(actor);
    }

    @Override
    public Optional<Instant> reconcile(@Nullable Command command) {
        StateStore store = actor.store();
        CampaignState state = new CampaignState(
                store.one(CampaignCheckpoint.class).orElseGet(() -> CampaignCheckpoint.blank(actor.key())),
                store.one(Campaign.class).orElse(null),
                store.all(CampaignMember.class),
                store.all(ChannelQuery.class));
        wake.setClusters(state.members().size());
        Campaign campaign = state.campaign();
        boolean idle = campaign != null
                ? campaign.state().isFinished()
                : command == null && state.checkpoint().undecided().isEmpty();
        if (idle) {
            close();
        } else {
            fleet.addListener(wake);
        }
        if (campaign == null && command instanceof CampaignPlannerCommand.StartCampaign start) {
            awaitSelection(start);
        }
        Map<String, Cluster> clusters = idle ? Map.of() : fleet.clusters();
        if (actor.isOnStandby()) {
            watchingSince = Instant.now();
        }
        CampaignDecision decision = CampaignPlanner.decide(
                state,
                new FleetSnapshot(
                        Instant.now(),
                        watchingSince,
                        actor.isOnStandby(),
                        jobPolicy,
                        versionRules.current(),
                        clusters,
                        fleet::rollout,
                        fleet::busyClusters,
                        fleet::firstNodeFailure,
                        fleet::usesSqlite,
                        store.all(ChannelQuery.Answer.class),
                        idle ? FleetRules.NONE : rules.watch(actor.key(), wake)),
                (CampaignPlannerCommand) command);
        actor.publish(decision.state().records(), decision.messages());
        return Optional.ofNullable(decision.requeueAt());
    }

    @Override
    public void close() {
        fleet.removeListener(wake);
        rules.unwatch(actor.key(), wake);
    }

    /** Waits so that a cluster which was added or labelled just before the start becomes a member. */
    private void awaitSelection(CampaignPlannerCommand.StartCampaign start) {

        Semaphore changes = new Semaphore(0);
        Runnable listener = changes::release;
        long deadline = System.nanoTime() + VIEW_LAG.toNanos();
        fleet.addListener(listener);
        try {
            while (!start.selection()
                            .equals(CampaignPlannerCommand.StartCampaign.digestOf(fleet.clusters().values().stream()
                                    .filter(start::selects)
                                    .toList()))
                    && deadline > System.nanoTime()
                    && changes.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                changes.drainPermits();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            fleet.removeListener(listener);
        }
    }
}
