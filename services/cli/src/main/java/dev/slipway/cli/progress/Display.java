package dev.slipway.cli.progress;

import dev.slipway.cli.terminal.Line;
import dev.slipway.cli.terminal.Screen;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.view.Board;
import dev.slipway.cli.view.Narration;
import dev.slipway.cli.view.RolloutView;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.event.Event;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Shows progress on standard error: a board and milestones on a terminal, and one line for each change in a pipe. */
final class Display {
    /** A wait that may need someone is written out in full once it has lasted this long. Most are over sooner. */
    private static final Duration LASTING = Duration.ofSeconds(15);

    private final Screen screen;
    private final Narration narration;
    /** By cluster and node. */
    private final Map<String, Event.WaitStarted> untoldWaits = new LinkedHashMap<>();

    Display(Screen screen, boolean manyClusters) {
        this.screen = screen;
        this.narration = new Narration(manyClusters, ZoneId.systemDefault());
    }

    void tell(Event event) {
        // Standby is how this very command starts, and is over by now.
        if (event instanceof Event.WaitStarted wait && wait.reason().code() == ReasonCode.STANDBY) {
            return;
        }
        if (!screen.abilities().live()) {
            narration.logged(event).ifPresent(screen::print);
            return;
        }
        String waiter = event.about().clusterId() + "/" + event.about().node();
        switch (event) {
            case Event.WaitStarted wait when wait.reason().remedy() != null -> untoldWaits.put(waiter, wait);
            case Event.WaitEnded ended -> untoldWaits.remove(waiter);
            case Event.TokenReleased released -> untoldWaits.remove(waiter);
            default -> narration.milestone(event).forEach(screen::print);
        }
    }

    /** Where things stand when following begins, which a pipe would otherwise learn only with the next change. */
    void introduce(List<RolloutDetail> details, Instant now) {
        if (!screen.abilities().live()) {
            details.forEach(detail -> screen.print(RolloutView.underWay(detail, now)));
        }
    }

    void show(List<RolloutDetail> details, Instant now) {
        if (!screen.abilities().live()) {
            return;
        }
        List<Event.WaitStarted> lasting = untoldWaits.values().stream()
                .filter(wait -> wait.about().at().plus(LASTING).isBefore(now))
                .toList();
        untoldWaits.values().removeAll(lasting);
        lasting.forEach(wait -> screen.print(narration.lastingWait(wait)));
        screen.show(Board.of(details, now));
    }

    void warn(String message) {
        screen.print(Line.of(message, Style.WARNING));
    }

    /** Takes the board away, and leaves a gap before the result. */
    void clear() {
        screen.show(List.of());
        if (screen.abilities().live()) {
            screen.print(Line.EMPTY);
        }
    }
}
