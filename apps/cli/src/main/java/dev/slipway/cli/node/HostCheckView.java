package dev.slipway.cli.node;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.cli.view.CliText;
import dev.slipway.cli.view.FindingsView;
import dev.slipway.client.ExitCode;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.fleet.HostFacts;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.HostCheck;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Renders the results of {@code node check}. */
record HostCheckView(List<HostCheck> checks) {
    private enum Result {
        OK("ok", Style.GOOD),
        WARNING("warning", Style.WARNING),
        BLOCKED("blocked", Style.BAD),
        UNCHECKED("not checked", Style.WARNING),
        PENDING("no result yet", Style.WARNING);

        private final String text;
        private final Style style;

        Result(String text, Style style) {
            this.text = text;
            this.style = style;
        }
    }

    List<StyledLine> lines() {
        Table table = new Table("NODE", "RESULT", "BINARY", "CGROUP", "FREE: BINARY", "DATA", "IMAGES");
        checks.forEach(check -> addRow(table, check));
        List<StyledLine> lines = new ArrayList<>(table.lines());
        List<Finding> findings = checks.stream()
                .filter(check -> !check.pending())
                .flatMap(check -> check.findings().stream())
                .sorted(Comparator.comparing(finding -> finding.reason().code()))
                .toList();
        lines.addAll(FindingsView.of(findings, true));
        lines.add(StyledLine.EMPTY);
        long blocked = count(Result.BLOCKED);
        long unknown = count(Result.UNCHECKED) + count(Result.PENDING);
        lines.add(StyledLine.of(
                (checks.size() - blocked - unknown) + " of " + MessageText.count(checks.size(), "host")
                        + " can be upgraded"
                        + (blocked == 0 ? "" : "; " + blocked + " cannot")
                        + (unknown == 0 ? "" : "; " + unknown + " could not be checked") + ".",
                blocked > 0 ? Style.BAD : unknown > 0 ? Style.WARNING : Style.GOOD));
        lines.add(StyledLine.of(
                "A preview with `slipway upgrade --dry-run` adds the checks that depend on the target.", Style.DIM));
        return lines;
    }

    ExitCode exitCode() {
        if (count(Result.BLOCKED) > 0) {
            return ExitCode.UNSAFE;
        }
        return count(Result.UNCHECKED) + count(Result.PENDING) > 0 ? ExitCode.UNFINISHED : ExitCode.DONE;
    }

    private long count(Result result) {
        return checks.stream().filter(check -> resultOf(check) == result).count();
    }

    private static void addRow(Table table, HostCheck check) {
        Result result = resultOf(check);
        StyledLine verdict = StyledLine.of(result.text, result.style);
        HostFacts facts = check.facts();
        if (facts == null || check.pending()) {
            table.row(check.node(), verdict);
        } else {
            table.row(
                    check.node(),
                    verdict,
                    CliText.orNone(facts.binary()),
                    facts.cgroupVersion() == null ? CliText.NONE : "v" + facts.cgroupVersion(),
                    free(facts.binaryFolder()),
                    free(facts.dataFolder()),
                    free(facts.imageFolder()));
        }
    }

    private static String free(HostFacts.@Nullable Folder folder) {
        return folder == null ? CliText.NONE : MessageText.size(folder.freeBytes());
    }

    private static Result resultOf(HostCheck check) {
        if (check.pending()) {
            return Result.PENDING;
        } else if (check.facts() == null) {
            return Result.UNCHECKED;
        } else if (Finding.firstBlocker(check.findings()).isPresent()) {
            return Result.BLOCKED;
        }
        return check.findings().isEmpty() ? Result.OK : Result.WARNING;
    }
}
