package dev.slipway.gateway.web.model;

import dev.slipway.contracts.Reason;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A notice that says why something is waiting or has stopped, with the buttons that can resolve it.
 *
 * @param log the last lines of a failed Job's log
 * @param rolloutId is present if the rollout's page has more
 */
public record Callout(
        Badge badge,
        Reason reason,
        @Nullable Instant since,
        List<String> log,
        List<ActionButton> buttons,
        @Nullable String rolloutId) {

    static final Badge WAITING = new Badge("Waiting", Badge.Tone.WAITING);
    static final Badge STUCK = new Badge("Needs attention", Badge.Tone.WARNING);

    public static Callout of(Badge badge, Reason reason) {
        return of(badge, reason, null, List.of());
    }

    static Callout of(Badge badge, Reason reason, @Nullable Instant since, List<ActionButton> buttons) {
        return new Callout(badge, reason, since, List.of(), buttons, null);
    }
}
