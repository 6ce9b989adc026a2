package dev.slipway.planner;

import dev.slipway.contracts.policy.ChannelHistory;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.planner.policy.PolicyInput;
import dev.slipway.planner.policy.PolicyPlanner;
import dev.slipway.planner.policy.PolicyState;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PolicyPlannerCommand;
import dev.slipway.protocol.state.FleetCheckpoint;
import dev.slipway.protocol.task.ChannelQuery;
import dev.slipway.runtime.reconciler.KeyedActor;
import dev.slipway.runtime.reconciler.Reconciler;
import dev.slipway.runtime.reconciler.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs {@link PolicyPlanner} for all upgrade policies, because rings and overlaps concern several at once. */
final class PolicyReconciler implements Reconciler {
    private final KeyedActor actor;
    private final FleetCache fleet;
    private final RulesCache rules;
    private final VersionRulesSource versionRules;
    private final Duration pollInterval;
    private final DelayedWake wake;

    PolicyReconciler(
            KeyedActor actor,
            FleetCache fleet,
            RulesCache rules,
            VersionRulesSource versionRules,
            Duration pollInterval) {
        this.actor = actor;
        this.fleet = fleet;
        this.rules = rules;
        this.versionRules = versionRules;
        this.pollInterval = pollInterval;
        this.wake = new DelayedWake(actor);
    }

    @Override
    public Optional<Instant> reconcile(@Nullable Command command) {
        StateStore store = actor.store();
        PolicyState state = new PolicyState(
                store.all(UpgradePolicy.class),
                store.all(PolicyCluster.class),
                store.all(ChannelHistory.class),
                store.all(ChannelQuery.class),
                store.one(FleetCheckpoint.class).map(FleetCheckpoint::answered).orElse(List.of()));
        if (command == null && state.policies().isEmpty()) {
            close();
            return Optional.empty();
        }
        wake.setClusters(state.clusters().size());
        fleet.addListener(wake);
        PolicyInput input = new PolicyInput(
                Instant.now(),
                actor.isOnStandby(),
                pollInterval,
                rules.watch(actor.key(), wake),
                versionRules.current(),
                fleet.clusters(),
                fleet::rolloutsOf,
                fleet::campaign,
                store.all(ChannelQuery.Answer.class));
        PolicyPlanner.Decision decision = PolicyPlanner.decide(state, input, (PolicyPlannerCommand) command);
        actor.publish(decision.state().records(), decision.messages());
        return Optional.ofNullable(decision.requeueAt());
    }

    @Override
    public void close() {
        fleet.removeListener(wake);
        rules.unwatch(actor.key(), wake);
    }
}
