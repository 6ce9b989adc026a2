package dev.slipway.executor.procedure;

import dev.slipway.contracts.Wait;
import dev.slipway.contracts.event.About;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.token.Step;
import dev.slipway.contracts.token.Token;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The events that tell of a token's progress from one report to the next. */
public final class Narration {
    private Narration() {}

    public static List<Event> of(Token token, Report.@Nullable Working before, Report.Working after, Instant now) {
        About about = About.token(now, token);
        Wait waited = before == null ? null : before.waiting();
        if (before != null && before.step() == after.step()) {
            return Event.ofWaitChange(about, waited, after.waiting());
        }
        List<Event> events = new ArrayList<>(Event.ofWaitChange(about, waited, null));
        doing(after.step())
                .ifPresent(what ->
                        events.add(new Event.StepStarted(about, token.node() + " " + what, token.id(), after.step())));
        events.addAll(Event.ofWaitChange(about, null, after.waiting()));
        return events;
    }

    /** The first step and the last are told by the planner, as the grant and the release. */
    private static Optional<String> doing(Step step) {
        return switch (step) {
            case DRAIN -> Optional.of("is cordoned and draining");
            case ACT -> Optional.of("is upgrading");
            case VERIFY -> Optional.of("is being verified");
            case CLOSING -> Optional.of("is returning to service");
            case CORDON, CLOSED, UNKNOWN -> Optional.empty();
        };
    }
}
