package dev.slipway.cli.progress;

import dev.slipway.cli.terminal.Spinner;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.cli.view.CliText;
import dev.slipway.cli.view.RolloutView;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.token.Token;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Renders the live area, which has a progress bar for each rollout and a line for each node that is out of service. */
public final class ProgressBoard {
    private static final int BAR_WIDTH = 28;

    private ProgressBoard() {}

    public static List<StyledLine> of(List<RolloutDetail> details, Instant now) {
        int nameWidth = details.stream()
                .mapToInt(detail -> detail.rollout().clusterName().length())
                .max()
                .orElse(0);
        List<StyledLine> lines = new ArrayList<>();
        for (RolloutDetail detail : details) {
            lines.add(StyledLine.EMPTY);
            lines.add(progress(detail.rollout(), nameWidth, now));
            lines.addAll(activity(detail, now));
        }
        return lines;
    }

    private static StyledLine progress(Rollout rollout, int nameWidth, Instant now) {
        Rollout.Progress progress = rollout.progress();
        Instant from = Objects.requireNonNullElse(rollout.startedAt(), rollout.createdAt());
        return StyledLine.of(rollout.clusterName(), Style.BOLD)
                .paddedTo(nameWidth + 2)
                .plus(bar(progress))
                .plus("  " + CliText.fraction(rollout) + "  ")
                .plus(
                        CliText.target(rollout) + "  "
                                + CliText.elapsed(from, Objects.requireNonNullElse(rollout.finishedAt(), now)) + "  ",
                        Style.DIM)
                .plus(rollout.state() == Rollout.State.RUNNING ? StyledLine.EMPTY : CliText.state(rollout));
    }

    private static StyledLine bar(Rollout.Progress progress) {
        StyledLine bar = StyledLine.EMPTY;
        int nodes = 0;
        for (Map.Entry<Style, Integer> part : List.of(
                Map.entry(Style.GOOD, progress.done()),
                Map.entry(Style.WARNING, progress.skipped()),
                Map.entry(Style.BAD, progress.failed()))) {
            nodes += part.getValue();
            bar = filled(bar, nodes, progress, "━", part.getKey());
        }
        bar = filled(bar, nodes + progress.active(), progress, "─", Style.BUSY);
        return bar.plus("─".repeat(BAR_WIDTH - bar.width()), Style.DIM);
    }

    private static StyledLine filled(StyledLine bar, int nodes, Rollout.Progress progress, String glyph, Style style) {
        int end = Math.min(BAR_WIDTH, BAR_WIDTH * nodes / Math.max(1, progress.total()));
        return bar.plus(glyph.repeat(end - bar.width()), style);
    }

    private static List<StyledLine> activity(RolloutDetail detail, Instant now) {
        Table table = new Table();
        for (Token token : detail.tokens()) {
            Wait waiting = token.waiting();
            table.row(
                    Spinner.frameAt(now).plus(" " + token.node()),
                    StyledLine.of(token.currentActivity(), Style.BUSY)
                            .paddedTo(Math.max(
                                    "cordoning".length(),
                                    token.work() == null
                                            ? 0
                                            : token.jobActivity().length())),
                    StyledLine.of(CliText.elapsed(token.grantedAt(), now), Style.DIM)
                            .paddedTo("59s".length()),
                    waiting == null ? StyledLine.EMPTY : cause(waiting));
        }
        List<StyledLine> lines = new ArrayList<>(table.indentedLines());
        RolloutView.currentWait(detail.rollout())
                .ifPresent(wait -> lines.add(
                        StyledLine.of("· ", Style.DIM).plus(cause(wait)).indented()));
        return lines;
    }

    /** Highlights a wait that may need an operator, and dims one that ends by itself. */
    private static StyledLine cause(Wait wait) {
        return StyledLine.of(
                CliText.withLocalTime(wait.reason().message()),
                wait.reason().remedy() == null ? Style.DIM : Style.WARNING);
    }
}
