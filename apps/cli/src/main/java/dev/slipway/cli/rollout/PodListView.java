package dev.slipway.cli.rollout;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.rollout.DrainForecast;
import dev.slipway.contracts.rollout.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Renders the pods that a plan's drains would evict. */
public enum PodListView {
    HIDDEN,
    /** A long list becomes a count for each namespace. */
    FOLDED,
    FULL;

    private static final int MAX_UNFOLDED = 12;

    List<StyledLine> of(Plan plan) {
        Map<String, DrainForecast> drains = new LinkedHashMap<>();
        plan.nodes()
                .forEach(node -> Optional.ofNullable(node.drain()).ifPresent(drain -> drains.put(node.name(), drain)));
        int total = drains.values().stream().mapToInt(DrainForecast::evictions).sum();
        if (this == HIDDEN || total == 0) {
            return List.of();
        }
        boolean folded = this == FOLDED && total > MAX_UNFOLDED;
        List<String> pods =
                drains.values().stream().flatMap(drain -> drain.pods().stream()).toList();
        List<StyledLine> lines = new ArrayList<>(List.of(
                StyledLine.EMPTY,
                StyledLine.of("The drains would evict " + MessageText.count(total, "pod")
                        + (folded ? "; --show-pods lists them:" : ", from where they are now:"))));
        lines.addAll(folded ? byNamespace(pods) : byNode(drains));
        if (total > pods.size()) {
            lines.add(
                    remark("and " + (total - pods.size()) + " more, too many for one plan; narrow it with --selector"));
        }
        return lines;
    }

    private static List<StyledLine> byNode(Map<String, DrainForecast> drains) {
        Table table = new Table();
        drains.forEach((node, drain) -> {
            for (int index = 0; index < drain.pods().size(); index++) {
                table.row(index == 0 ? node : "", drain.pods().get(index));
            }
        });
        return table.indentedLines();
    }

    private static List<StyledLine> byNamespace(List<String> pods) {
        Map<String, Long> counts = pods.stream()
                .collect(Collectors.groupingBy(
                        pod -> pod.substring(0, pod.indexOf('/')), TreeMap::new, Collectors.counting()));
        Table table = new Table();
        counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MAX_UNFOLDED)
                .forEach(namespace -> table.row(namespace.getKey(), MessageText.count(namespace.getValue(), "pod")));
        List<StyledLine> lines = new ArrayList<>(table.indentedLines());
        if (counts.size() > MAX_UNFOLDED) {
            lines.add(remark("and " + MessageText.count(counts.size() - MAX_UNFOLDED, "more namespace")));
        }
        return lines;
    }

    private static StyledLine remark(String text) {
        return StyledLine.of(text, Style.DIM).indented();
    }
}
