package dev.slipway.gateway.web.model;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.rollout.Finding;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A notice that says why something is waiting or has stopped, with the buttons that can resolve it.
 *
 * @param node the node that waits, for a reason that may not name it
 * @param log the last lines of a failed Job's log
 * @param rolloutId is present if the rollout's page has more
 */
public record Callout(
        Badge badge,
        @Nullable String node,
        Reason reason,
        @Nullable Instant since,
        List<String> log,
        List<ActionButton> buttons,
        @Nullable String rolloutId) {

    static final Badge WAITING = new Badge("Waiting", Badge.Tone.WAITING);
    static final Badge STUCK = new Badge("Needs attention", Badge.Tone.WARNING);

    /** The blockers come first, beside the button that they take away. */
    public static List<Callout> of(List<Finding> findings) {
        return findings.stream()
                .sorted(Comparator.comparing(Finding::severity))
                .map(finding -> of(Badge.of(finding.severity()), finding.reason()))
                .toList();
    }

    public static Callout of(Badge badge, Reason reason) {
        return of(badge, reason, null, List.of());
    }

    static Callout of(Badge badge, Reason reason, @Nullable Instant since, List<ActionButton> buttons) {
        return new Callout(badge, null, reason, since, List.of(), buttons, null);
    }

    Callout onNode(String name) {
        return new Callout(badge, name, reason, since, log, buttons, rolloutId);
    }
}
