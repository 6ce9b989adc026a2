package dev.slipway.planner;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.HeldLease;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Roster;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.rollout.NodeBudgetUsage;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.SlotClaim;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterConnection;
import dev.slipway.planner.decision.Planner;
import dev.slipway.planner.lease.KubernetesLeaseStore;
import dev.slipway.planner.lease.LeaseManager;
import dev.slipway.planner.ledger.LeaseHolder;
import dev.slipway.planner.ledger.LeaseView;
import dev.slipway.planner.state.PlannerDecision;
import dev.slipway.planner.state.PlannerInput;
import dev.slipway.planner.state.PlannerState;
import dev.slipway.planner.suc.SucPlanController;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.state.ClusterCredentials;
import dev.slipway.protocol.state.PlannerCheckpoint;
import dev.slipway.protocol.state.RolloutSecrets;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import dev.slipway.runtime.reconciler.KeyedActor;
import dev.slipway.runtime.reconciler.Reconciler;
import dev.slipway.runtime.reconciler.StateStore;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link Planner} for one cluster. It decides, commits and updates the Lease, and repeats that until the view of
 * the Lease stops changing.
 */
final class PlannerReconciler implements Reconciler {
    private final KeyedActor actor;
    private final ClusterConnection connection;
    private final SucPlanController plans;
    private final LeaseHolder self;
    private final boolean standalone;
    private final JobPolicy jobPolicy;
    private final VersionRulesSource versionRules;
    private final RulesCache rules;
    private final Runnable wake;
    private final KubernetesLeaseStore lease;
    private final LeaseManager leaseManager;

    private @Nullable ClusterApi api;

    PlannerReconciler(
            KeyedActor actor,
            ClusterConnection connection,
            SucPlanController plans,
            LeaseHolder self,
            boolean standalone,
            JobPolicy jobPolicy,
            VersionRulesSource versionRules,
            RulesCache rules) {
        this.rules = rules;
        this.wake = actor::wake;
        this.versionRules = versionRules;
        this.plans = plans;
        this.jobPolicy = jobPolicy;
        this.actor = actor;
        this.connection = connection;
        this.self = self;
        this.standalone = standalone;
        this.lease = new KubernetesLeaseStore(actor.key(), standalone, () -> Objects.requireNonNull(api));
        this.leaseManager = new LeaseManager(lease, self, actor::confirmOwnership, System::nanoTime);
    }

    @Override
    public Optional<Instant> reconcile(@Nullable Command command) {
        PlannerDecision decision = decide((PlannerCommand) command);
        if (!actor.isOnStandby()) {
            for (PlannerCommand planCommand : plans.commands(actor.store())) {
                decision = decide(planCommand);
            }
        }
        // Most clusters have no work and need no client. A cluster that is being removed still releases its Lease.
        if (decision.wantsLease()) {
            api = connection
                    .update(actor.store().one(ClusterCredentials.class).orElse(null))
                    .orElse(null);
        }
        while (api != null && leaseManager.reconcile(decision)) {
            decision = decide(null);
        }
        plans.writeStatuses(actor.store());
        // A renewal causes no decision, but is still published.
        publish(decision.state(), List.of());

        Instant leaseDue = decision.wantsLease() && api != null ? Instant.now().plus(leaseManager.untilDue()) : null;
        if (!decision.wantsLease()) {
            api = connection.update(null).orElse(null);
        }
        return Stream.of(Optional.ofNullable(decision.requeueAt()), Optional.ofNullable(leaseDue), plans.requeueAt())
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
    }

    @Override
    public void close() {
        if (api != null) {
            leaseManager.release();
        }
        rules.unwatch(actor.key(), wake);
        connection.close();
        plans.close();
    }

    private PlannerDecision decide(@Nullable PlannerCommand command) {
        StateStore store = actor.store();
        PlannerState state = new PlannerState(
                store.one(PlannerCheckpoint.class).orElseGet(() -> PlannerCheckpoint.blank(actor.key())),
                store.all(Rollout.class),
                store.all(RolloutNode.class),
                store.all(Hold.class),
                store.all(Token.class),
                store.all(Task.class),
                store.all(RolloutSecrets.class),
                store.all(HostCheck.class),
                store.one(NodeBudgetUsage.class).orElse(null),
                store.one(SlotClaim.class).orElse(null));
        PlannerInput input = new PlannerInput(
                Instant.now(),
                self.installation(),
                actor.isOnStandby(),
                jobPolicy,
                versionRules.current(),
                store.one(Cluster.class).orElse(null),
                store.all(Node.class),
                new Identities(store.one(Roster.class).orElse(null), store.all(Identity.class)),
                store.all(Report.class),
                leaseManager.view(),
                standalone,
                rulesFor(state, command));
        PlannerDecision decision = Planner.decide(state, input, command, actor.storageShortage());
        publish(decision.state(), decision.events());
        plans.recordAnswers(decision.events());
        return decision;
    }

    /** Most clusters have no work, and a change of the rules need not wake them. */
    private FleetRules rulesFor(PlannerState state, @Nullable PlannerCommand command) {
        if (command != null || state.hasUnfinishedWork()) {
            return rules.watch(actor.key(), wake);
        }
        rules.unwatch(actor.key(), wake);
        return FleetRules.NONE;
    }

    private void publish(PlannerState state, List<Event> events) {
        Optional<HeldLease> heldLease =
                leaseManager.view() instanceof LeaseView.Held ? lease.heldLease() : Optional.empty();
        actor.publish(
                Stream.of(heldLease.stream(), plans.watchStatus(actor.store()).stream(), state.records().stream())
                        .<StateRecord>flatMap(Function.identity())
                        .toList(),
                Stream.<Message>concat(
                                events.stream(),
                                events.stream().flatMap(event -> CampaignPlannerCommand.Reply.of(event).stream()))
                        .toList());
    }
}
