package dev.slipway.planner;

import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.planner.rules.RulePlanner;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.RulePlannerCommand;
import dev.slipway.protocol.state.FleetCheckpoint;
import dev.slipway.runtime.reconciler.KeyedActor;
import dev.slipway.runtime.reconciler.Reconciler;
import dev.slipway.runtime.reconciler.StateStore;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs {@link RulePlanner} for the installation. */
final class RulesReconciler implements Reconciler {
    private final KeyedActor actor;
    private final FleetCache fleet;
    private final RulesCache cache;
    private final Runnable wake;

    RulesReconciler(KeyedActor actor, FleetCache fleet, RulesCache cache) {
        this.actor = actor;
        this.fleet = fleet;
        this.cache = cache;
        this.wake = actor::wake;
    }

    @Override
    public Optional<Instant> reconcile(@Nullable Command command) {
        StateStore store = actor.store();
        // The actor's own records are the current rules. The cache is needed only for the claims.
        cache.watch(actor.key(), wake);
        RulePlanner.Decision decision = RulePlanner.decide(
                FleetRules.of(store.all(StateRecord.class)),
                store.one(FleetCheckpoint.class).map(FleetCheckpoint::answered).orElse(List.of()),
                new RulePlanner.Input(Instant.now(), () -> fleet.clusters().values(), cache.claims()),
                (RulePlannerCommand) command);
        actor.publish(
                Stream.concat(
                                decision.rules().records().stream(),
                                Stream.of(new FleetCheckpoint(actor.key(), decision.answered())))
                        .toList(),
                decision.events());
        return Optional.empty();
    }

    @Override
    public void close() {
        cache.unwatch(actor.key(), wake);
    }
}
