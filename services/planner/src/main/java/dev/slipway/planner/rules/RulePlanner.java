package dev.slipway.planner.rules;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.SlotClaim;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.CommandAdmission;
import dev.slipway.protocol.command.RulePlannerCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes every decision about the fleet's rules, as a pure function. It applies at most one command, forgets old freezes, and allocates the slots. */
public final class RulePlanner {
    private static final Duration ENDED_FREEZE_RETENTION = Duration.ofDays(30);

    /**
     * What a decision reads apart from its own state. The clusters and claims come from a cache, and may be stale.
     *
     * @param clusters is asked only for a command
     * @param claims by cluster id
     */
    public record Input(Instant now, Supplier<Collection<Cluster>> clusters, Map<String, SlotClaim> claims) {}

    /** The result of one decision, to be committed in one transaction. */
    public record Decision(FleetRules rules, List<String> answered, List<Event> events) {}

    private RulePlanner() {}

    public static Decision decide(
            FleetRules stored, List<String> answered, Input input, @Nullable RulePlannerCommand command) {
        CommandAdmission admission = new CommandAdmission("planner", answered);
        List<Event> events = new ArrayList<>();
        FleetRules rules = stored;
        if (command != null) {
            Command.Header header = command.header();
            EventContext about = EventContext.installation(input.now(), header.requester());
            Consumer<Reason> refuse =
                    reason -> events.add(new Event.CommandRefused(about, reason.message(), header.id(), reason, null));
            if (admission.admit(command, Stream.empty(), input.now(), refuse)) {
                switch (new RuleCommandHandler(stored, input.clusters().get(), about).apply(command)) {
                    case RuleCommandHandler.Refused(Reason reason) -> refuse.accept(reason);
                    case RuleCommandHandler.Unchanged(String message) ->
                        events.add(new Event.CommandAccepted(about, message, header.id(), 0, null));
                    case RuleCommandHandler.Changed(FleetRules next, Event event) -> {
                        rules = next;
                        events.add(event);
                        events.add(new Event.CommandAccepted(about, event.message(), header.id(), 0, null));
                    }
                }
            }
            admission.markAnswered(header.id());
        }
        List<FleetFreeze> kept = rules.freezes().stream()
                .filter(freeze -> isWorthKeeping(freeze, input.now()))
                .toList();
        return new Decision(
                new FleetRules(
                        kept,
                        rules.deniedVersions(),
                        rules.settings(),
                        SlotAllocator.allocate(rules, input.claims(), input.now())),
                admission.answeredIds(),
                events);
    }

    /** A named freeze stays on record, so that a file which is applied every day does not bring it back after it was lifted. */
    private static boolean isWorthKeeping(FleetFreeze freeze, Instant now) {
        return freeze.spec().name() != null
                || freeze.end()
                        .map(end -> end.plus(ENDED_FREEZE_RETENTION).isAfter(now))
                        .orElse(true);
    }
}
