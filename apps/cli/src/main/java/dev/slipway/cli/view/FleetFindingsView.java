package dev.slipway.cli.view;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.ClusterStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Renders the findings of many clusters, in a line for each freeze and for each other kind of finding. */
final class FleetFindingsView {
    private FleetFindingsView() {}

    static List<StyledLine> freezes(List<ClusterStatus> statuses) {
        List<StyledLine> lines = new ArrayList<>();
        clustersBy(statuses, finding -> Optional.of(finding).filter(FleetFindingsView::isFreeze))
                .forEach((freeze, clusters) -> lines.addAll(CliText.explained(
                        StyledLine.of(MessageText.count(clusters.size(), "cluster") + " frozen:", Style.WARNING),
                        freeze)));
        return afterBlankLine(lines);
    }

    static List<StyledLine> others(List<ClusterStatus> statuses) {
        List<StyledLine> lines = new ArrayList<>();
        clustersBy(
                        statuses,
                        finding -> Optional.of(finding)
                                .filter(any -> !isFreeze(any))
                                .map(Reason::code))
                .forEach(
                        (code, clusters) -> lines.add(StyledLine.of("Finding (" + code.wireName() + "):", Style.WARNING)
                                .plus(" " + MessageText.list(List.copyOf(clusters)))));
        return afterBlankLine(lines);
    }

    private static boolean isFreeze(Reason finding) {
        return finding.code() == ReasonCode.FROZEN;
    }

    private static <K> Map<K, Set<String>> clustersBy(
            List<ClusterStatus> statuses, Function<Reason, Optional<K>> keyOf) {
        Map<K, Set<String>> clusters = new LinkedHashMap<>();
        for (ClusterStatus status : statuses) {
            status.findings()
                    .forEach(finding -> keyOf.apply(finding)
                            .ifPresent(key -> clusters.computeIfAbsent(key, unused -> new LinkedHashSet<>())
                                    .add(status.cluster().name())));
        }
        return clusters;
    }

    private static List<StyledLine> afterBlankLine(List<StyledLine> lines) {
        return lines.isEmpty()
                ? lines
                : Stream.concat(Stream.of(StyledLine.EMPTY), lines.stream()).toList();
    }
}
