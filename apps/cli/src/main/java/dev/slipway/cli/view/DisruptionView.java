package dev.slipway.cli.view;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.rollout.Disruption;
import dev.slipway.contracts.rollout.DisruptionTotals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Renders what rollouts did to the workloads. */
public final class DisruptionView {
    /** The worst come first, and the JSON has the rest. */
    private static final int MAX_ROWS = 20;

    private DisruptionView() {}

    static List<StyledLine> show(@Nullable Disruption disruption) {
        if (disruption == null) {
            return List.of();
        }
        List<StyledLine> lines = new ArrayList<>(List.of(StyledLine.EMPTY, line(disruption.totals())));
        Table table = new Table("WORKLOAD", "PODS MOVED", "EVICTIONS", "OUTAGES", "NO READY POD");
        disruption.workloads().stream()
                .limit(MAX_ROWS)
                .forEach(each -> table.row(
                        each.workload().title(),
                        each.pods(),
                        each.evictions(),
                        each.outages(),
                        StyledLine.of(each.downtimeText(), Style.WARNING)));
        if (!disruption.workloads().isEmpty()) {
            lines.addAll(table.indentedLines());
        }
        int more = disruption.workloads().size() - MAX_ROWS;
        if (more > 0) {
            lines.add(
                    StyledLine.of("and " + more + " more in -o json", Style.DIM).indented());
        }
        if (disruption.truncated()) {
            lines.add(StyledLine.of("The totals include further workloads that are not listed.", Style.DIM)
                    .indented());
        }
        return lines;
    }

    /** Returns the campaign's total, or no line before any of its rollouts has reported. */
    public static List<StyledLine> of(Campaign campaign) {
        DisruptionTotals totals = campaign.disruption();
        return totals == null ? List.of() : List.of(line(totals));
    }

    /** Returns a sentence to follow a rollout's result on the same line. */
    static StyledLine suffix(@Nullable Disruption disruption) {
        return disruption == null
                ? StyledLine.EMPTY
                : StyledLine.of(" " + disruption.summary() + ".", style(disruption.totals()));
    }

    private static StyledLine line(DisruptionTotals totals) {
        return StyledLine.of("Disruption: ", Style.BOLD).plus(totals.summary(), style(totals));
    }

    private static Style style(DisruptionTotals totals) {
        return totals.outages() > 0 || totals.hasGap() ? Style.WARNING : Style.GOOD;
    }
}
