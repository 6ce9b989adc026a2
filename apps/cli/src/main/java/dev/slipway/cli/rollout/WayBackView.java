package dev.slipway.cli.rollout;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.contracts.rollout.Plan;
import java.util.ArrayList;
import java.util.List;

/** Renders what undoes each stage of a plan, and its point of no return. */
final class WayBackView {
    private WayBackView() {}

    static List<StyledLine> of(Plan plan) {
        if (plan.wayBack().isEmpty()) {
            return List.of();
        }
        Table table = new Table();
        plan.wayBack().forEach(stage -> table.row(StyledLine.of(stage.stageText(), Style.DIM), stage.methodText()));
        List<StyledLine> lines = new ArrayList<>(List.of(StyledLine.EMPTY, StyledLine.of("The way back:")));
        lines.addAll(table.indentedLines());
        String hint = plan.spec().gates().waitsAtPointOfNoReturn() ? "" : "; --approve-irreversible waits there";
        plan.pointOfNoReturnText()
                .ifPresent(point -> lines.add(StyledLine.of("Point of no return:", Style.WARNING)
                        .plus(" " + point + hint)
                        .indented()));
        return lines;
    }
}
