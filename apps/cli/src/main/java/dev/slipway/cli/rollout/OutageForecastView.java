package dev.slipway.cli.rollout;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.contracts.rollout.ExpectedOutage;
import dev.slipway.contracts.rollout.OutageForecast;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Renders the outages that a plan expects, with each remedy once. */
final class OutageForecastView {
    private static final int MAX_ROWS_PER_REMEDY = 5;

    private OutageForecastView() {}

    static List<StyledLine> of(OutageForecast forecast) {
        List<StyledLine> lines = new ArrayList<>(List.of(
                StyledLine.EMPTY,
                StyledLine.of("Outages: ", Style.BOLD)
                        .plus(forecast.summary(), forecast.count() == 0 ? Style.GOOD : Style.WARNING)));
        int hidden = forecast.count();
        for (var group : forecast.listed().stream()
                .collect(Collectors.groupingBy(ExpectedOutage::remedy, LinkedHashMap::new, Collectors.toList()))
                .entrySet()) {
            for (ExpectedOutage outage :
                    group.getValue().stream().limit(MAX_ROWS_PER_REMEDY).toList()) {
                lines.add(StyledLine.of(outage.workload().title() + ": " + outage.why())
                        .indented());
                hidden--;
            }
            lines.add(StyledLine.of(group.getKey(), Style.DIM).indented().indented());
        }
        if (hidden > 0) {
            String inJson = forecast.count() == forecast.listed().size()
                    ? "them all"
                    : "the first " + forecast.listed().size();
            lines.add(StyledLine.of("and " + hidden + " more; -o json lists " + inJson, Style.DIM)
                    .indented());
        }
        return lines;
    }
}
