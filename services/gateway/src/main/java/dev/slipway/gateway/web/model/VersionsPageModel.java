package dev.slipway.gateway.web.model;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.report.ClusterVersions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The version report, with the clusters that have findings first.
 *
 * @param tallies for each kind of finding, how many of the selected clusters have it
 */
public record VersionsPageModel(String selector, Map<ReasonCode, Long> tallies, Pagination<ClusterVersions> rows)
        implements PageModel {
    public static VersionsPageModel of(List<ClusterVersions> byName, String selector, int page) {
        return new VersionsPageModel(
                selector,
                byName.stream()
                        .flatMap(line ->
                                line.findings().stream().map(Reason::code).distinct())
                        .collect(Collectors.groupingBy(code -> code, TreeMap::new, Collectors.counting())),
                Pagination.of(
                        byName.stream()
                                .sorted(Comparator.comparing(
                                        line -> line.findings().isEmpty()))
                                .toList(),
                        page,
                        Link.to("/versions").with("selector", selector)));
    }

    @Override
    public String title() {
        return "Versions";
    }

    @Override
    public MenuSection section() {
        return MenuSection.VERSIONS;
    }
}
