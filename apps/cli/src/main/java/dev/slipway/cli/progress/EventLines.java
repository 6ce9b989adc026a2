package dev.slipway.cli.progress;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.CliText;
import dev.slipway.contracts.event.Event;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Renders events as lines.
 *
 * @param namesClusters whether each line names its cluster, because several are being followed
 */
public record EventLines(boolean namesClusters, ZoneId zone) {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);

    /** Returns the line for a pipe, which gets every change. */
    public Optional<StyledLine> logged(Event event) {
        Optional<String> text = switch (event) {
            case Event.Answer answer -> Optional.empty();
            case Event.ClusterObserved observed -> Optional.empty();
            case Event.RolloutQueued queued -> Optional.empty();
            case Event.WaitEnded ended -> Optional.empty();
            case Event.PasswordChecked checked
            when checked.reason() != null -> Optional.of("warning: " + checked.message());
            case Event.HostWarning warning -> Optional.of("warning: " + warning.message());
            case Event.WaitStarted wait -> Optional.of(waiter(wait) + " " + CliText.withLocalTime(wait.message()));
            default -> Optional.of(event.message());
        };
        return text.map(words -> stamp(event).plus(words));
    }

    /**
     * Returns the lines for a terminal. The {@link ProgressBoard} shows the steps there, so only milestones are
     * printed.
     */
    public List<StyledLine> milestone(Event event) {
        return switch (event) {
            case Event.NodeDone done -> marked(event, "✓", Style.GOOD);
            case Event.NodeFailed failed -> marked(event, "✗", Style.BAD);
            case Event.PasswordChecked checked when checked.reason() != null -> marked(event, "!", Style.WARNING);
            case Event.HostWarning warning ->
                CliText.explained(stamp(event).plus("!", Style.WARNING), warning.reason());
            case Event.ClusterDisconnected lost -> marked(event, "!", Style.WARNING);
            case Event.NodeSkipped skipped -> marked(event, "!", Style.WARNING);
            case Event.NodeGone gone -> marked(event, "!", Style.WARNING);
            case Event.TokenInherited inherited -> marked(event, "!", Style.WARNING);
            case Event.HoldOverdue overdue -> marked(event, "!", Style.WARNING);
            case Event.HoldHandedOver handed -> marked(event, "·", Style.DIM);
            case Event.HoldFinished finished -> marked(event, "·", Style.DIM);
            case Event.TokenOverridden overridden -> marked(event, "!", Style.WARNING);
            case Event.RestoreDetected restored -> marked(event, "!", Style.WARNING);
            case Event.RolloutAborting aborting -> marked(event, "!", Style.WARNING);
            case Event.NodeDeferred deferred -> marked(event, "!", Style.WARNING);
            case Event.EvictionForced forced -> marked(event, "!", Style.WARNING);
            case Event.CheckWaived waived -> marked(event, "!", Style.WARNING);
            case Event.SnapshotTaken snapshot -> marked(event, "✓", Style.GOOD);
            case Event.RolloutAdvanced advanced -> marked(event, "✓", Style.GOOD);
            case Event.ClusterConnected back -> marked(event, "·", Style.DIM);
            case Event.NodeJoined joined -> marked(event, "·", Style.DIM);
            case Event.NodeApproved approved -> marked(event, "·", Style.DIM);
            case Event.HookAnswered answered -> marked(event, "·", Style.DIM);
            case Event.NodeRetried retried -> marked(event, "·", Style.DIM);
            case Event.RolloutResumed resumed -> marked(event, "·", Style.DIM);
            case Event.RolloutPaused paused ->
                List.of(stamp(event).plus("!", Style.WARNING).plus(" paused: no further node starts"));
            default -> List.of();
        };
    }

    /** Renders a wait in full, because the board has room for only one line of it. */
    public List<StyledLine> longWait(Event.WaitStarted wait) {
        return CliText.explained(stamp(wait).plus("!", Style.WARNING).plus(" " + waiter(wait)), wait.reason());
    }

    private List<StyledLine> marked(Event event, String mark, Style style) {
        return List.of(stamp(event).plus(mark, style).plus(" " + event.message()));
    }

    private static String waiter(Event.WaitStarted wait) {
        String node = wait.about().node();
        return node == null || wait.message().startsWith(node + " ") ? "waiting:" : node + " waits:";
    }

    private StyledLine stamp(Event event) {
        String time = TIME.format(LocalTime.ofInstant(event.about().at(), zone));
        return StyledLine.of(time + " " + (namesClusters ? event.about().subject() + " " : ""), Style.DIM);
    }
}
