package dev.slipway.cli.view;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.token.Hold;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Renders holds, and what each is waiting for. */
public final class HoldView {
    private static final int MAX_HOLDS_IN_STATUS = 10;

    private HoldView() {}

    public static List<StyledLine> list(List<Hold> holds, Instant now) {
        if (holds.isEmpty()) {
            return List.of(StyledLine.of("No holds."));
        }
        Table table = new Table("ID", "CLUSTER", "NODE", "STATE", "FOR", "HOLDER", "REASON");
        for (Hold hold : holds) {
            table.row(
                    hold.id(),
                    hold.clusterName(),
                    hold.node(),
                    state(hold, now),
                    time(hold, now),
                    hold.holder(),
                    StyledLine.of(MessageText.excerpt(hold.reason(), 60))
                            .plus(
                                    hold.cause() == null
                                            ? ""
                                            : "  " + hold.cause().message(),
                                    Style.DIM));
        }
        return table.lines();
    }

    /** Renders a row for each hold, followed by what it waits for. Holds with a drain token come first. */
    static List<StyledLine> inStatus(List<Hold> holds, String listCommand, Instant now) {
        Table table = new Table();
        holds.stream()
                .sorted(Comparator.comparing(hold -> hold.tokenId() == null))
                .limit(MAX_HOLDS_IN_STATUS)
                .forEach(hold -> {
                    table.row(
                            hold.node(),
                            state(hold, now),
                            time(hold, now),
                            hold.holder() + ": " + MessageText.excerpt(hold.reason(), 100));
                    Optional<Reason> why = isOverdue(hold, now)
                            ? Optional.of(hold.overdueReason())
                            : Optional.ofNullable(hold.waiting()).map(Wait::reason);
                    why.stream()
                            .flatMap(reason -> Stream.concat(
                                    Stream.of(StyledLine.of(CliText.withLocalTime(reason.message()), Style.DIM)),
                                    Stream.ofNullable(reason.remedy())
                                            .map(remedy -> StyledLine.of(remedy, Style.REMEDY))))
                            .forEach(line -> table.row("", "", "", line));
                });
        List<StyledLine> lines = new ArrayList<>(table.indentedLines());
        if (holds.size() > MAX_HOLDS_IN_STATUS) {
            lines.add(StyledLine.of(
                            "and " + (holds.size() - MAX_HOLDS_IN_STATUS) + " more; `" + listCommand
                                    + "` lists them all",
                            Style.DIM)
                    .indented());
        }
        return lines;
    }

    /** Renders the current state for a command that is waiting. */
    public static List<StyledLine> progress(Hold hold) {
        StyledLine line = StyledLine.of(hold.node() + " "
                + switch (hold.state()) {
                    case QUEUED -> "is queued";
                    case DRAINING -> "has its token, and is being drained";
                    case HELD -> "is handed over";
                    case RETURNING -> "is returning to service";
                    case RELEASED, CANCELLED, FAILED -> "is not held";
                });
        Wait waiting = hold.waiting();
        // The embedded services always start on standby, so that wait is not worth showing.
        return waiting == null || waiting.reason().code() == ReasonCode.STANDBY
                ? List.of(line)
                : CliText.explained(line.plus(":"), waiting.reason());
    }

    /** Renders the state as the result of a command. */
    public static List<StyledLine> result(Hold hold) {
        String node = hold.node();
        StyledLine line = switch (hold.state()) {
            case QUEUED -> StyledLine.of("The hold on " + node + " is queued", Style.WARNING);
            case DRAINING -> StyledLine.of(node + " is being drained, and is not yet handed over", Style.WARNING);
            case HELD ->
                StyledLine.of(node + " is handed over to " + hold.holder(), Style.GOOD)
                        .plus(", and expected back within " + MessageText.duration(hold.expected()));
            case RETURNING -> StyledLine.of(node + " is still out of service, on its way back", Style.WARNING);
            case RELEASED -> StyledLine.of("The hold on " + node + " is released", Style.GOOD);
            case CANCELLED -> StyledLine.of("The hold on " + node + " is cancelled");
            case FAILED -> StyledLine.of("The hold on " + node + " failed", Style.BAD);
        };
        StyledLine titled = line.plus(" (" + hold.id() + ")");
        Reason cause = hold.cause();
        return cause == null ? List.of(titled.plus(".")) : CliText.explained(titled.plus(":"), cause);
    }

    /** Renders the warning that replaces the result if the held node is no longer cordoned. */
    public static List<StyledLine> withoutItsCordon(Hold hold, String release) {
        return CliText.explained(
                StyledLine.of(hold.node() + " is not safe to work on", Style.BAD)
                        .plus(" (" + hold.id() + "):"),
                hold.cordonLiftedReason().withRemedy("end the hold with `" + release + "`, and ask again"));
    }

    private static boolean isOverdue(Hold hold, Instant now) {
        return hold.state() == Hold.State.HELD
                && hold.dueAt().filter(now::isAfter).isPresent();
    }

    private static StyledLine state(Hold hold, Instant now) {
        String name = hold.state().wireName();
        return switch (hold.state()) {
            case QUEUED, RELEASED, CANCELLED -> StyledLine.of(name, Style.DIM);
            case DRAINING, RETURNING -> StyledLine.of(name, Style.BUSY);
            case HELD ->
                isOverdue(hold, now) ? StyledLine.of(name + ", overdue", Style.BAD) : StyledLine.of(name, Style.BUSY);
            case FAILED -> StyledLine.of(name, Style.BAD);
        };
    }

    private static String time(Hold hold, Instant now) {
        return CliText.elapsed(
                        requireNonNullElse(hold.heldAt(), hold.requestedAt()),
                        requireNonNullElse(hold.finishedAt(), now))
                + (hold.state() == Hold.State.HELD ? " of " + MessageText.duration(hold.expected()) : "");
    }
}
