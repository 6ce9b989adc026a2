package dev.slipway.cli.view;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Renders the results of preflight checks. */
public final class FindingsView {

    private FindingsView() {}

    public static List<StyledLine> passed(Plan plan) {
        if (plan.passed().isEmpty()) {
            return List.of();
        }
        Table table = new Table();
        plan.passed().forEach(check -> table.row(StyledLine.of(check.name(), Style.DIM), check.summary()));
        List<StyledLine> lines =
                new ArrayList<>(List.of(StyledLine.EMPTY, StyledLine.of("Checks passed:", Style.GOOD)));
        lines.addAll(table.indentedLines());
        return lines;
    }

    public static List<StyledLine> of(Plan plan) {
        // Without nodes there is no plan to keep, and the refusal is printed as the command's error.
        return of(
                plan.findings().stream()
                        .filter(finding ->
                                !plan.nodes().isEmpty() || !plan.refusal().equals(Optional.of(finding.reason())))
                        .toList(),
                !plan.nodes().isEmpty());
    }

    /** Renders the warnings, the waived findings and then the blockers. Neighbours share a remedy that is the same. */
    public static List<StyledLine> of(List<Finding> unsorted, boolean belowTable) {
        List<Finding> findings = unsorted.stream()
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .toList();
        List<StyledLine> lines = new ArrayList<>();
        for (int index = 0; index < findings.size(); index++) {
            Finding finding = findings.get(index);
            if (belowTable && (index == 0 || isBlocker(finding) != isBlocker(findings.get(index - 1)))) {
                lines.add(StyledLine.EMPTY);
            }
            List<StyledLine> explained = CliText.explained(label(finding), finding.reason());
            boolean remedyFollows = index + 1 < findings.size() && haveOneRemedy(finding, findings.get(index + 1));
            lines.addAll(remedyFollows ? explained.subList(0, 1) : explained);
        }
        return lines;
    }

    private static boolean isBlocker(Finding finding) {
        return finding.severity() == Finding.Severity.BLOCKER;
    }

    private static boolean haveOneRemedy(Finding one, Finding other) {
        return one.severity() == other.severity()
                && one.reason().code() == other.reason().code()
                && Objects.equals(one.reason().remedy(), other.reason().remedy());
    }

    private static StyledLine label(Finding finding) {
        String check = " (" + finding.reason().code().wireName() + "):";
        return switch (finding.severity()) {
            case BLOCKER -> StyledLine.of("Blocker" + check, Style.BAD);
            case WAIVED -> StyledLine.of("Waived" + check, Style.WARNING);
            case WARNING -> StyledLine.of("Warning" + check, Style.WARNING);
        };
    }
}
