package dev.slipway.gateway.web.model;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fleet page: every cluster, with those that need attention first.
 *
 * @param conditions how many clusters have each condition, given the other filters. {@code versions} is counted in the
 *     same way
 * @param campaigns the unfinished campaigns
 * @param freezes those that are in force
 * @param filterError why the filter is invalid, such as while a selector is half typed
 */
public record FleetPageModel(
        FleetFilter filter,
        int clusters,
        int nodes,
        int needingAttention,
        List<Facet<ClusterCondition>> conditions,
        List<Facet<String>> versions,
        List<Campaign> campaigns,
        List<Callout> freezes,
        Pagination<ClusterRow> rows,
        @Nullable String filterError)
        implements PageModel {

    private static final Comparator<ClusterRow> URGENT_FIRST = Comparator.comparing(ClusterRow::condition)
            // Sort only failing clusters by age. Rows with work in progress would keep changing places.
            .thenComparing(row -> row.condition().badge().tone() == Badge.Tone.BAD
                    ? Objects.requireNonNullElse(row.since(), Instant.MIN)
                    : Instant.MIN)
            .thenComparing(row -> row.cluster().name());

    /** A value and its number of clusters. The link turns the value's filter on, or off if it is already chosen. */
    public record Facet<T>(T value, long count, boolean chosen, Link link) {}

    public static FleetPageModel of(
            List<ClusterRow> all, List<Campaign> campaigns, List<FleetFreeze> freezes, FleetFilter filter, int page) {
        List<ClusterRow> found = List.of();
        String filterError = null;
        try {
            found = filter.searched(all);
        } catch (IllegalArgumentException | ApiRefusal e) {
            filterError = e.getMessage();
        }
        return new FleetPageModel(
                filter,
                all.size(),
                all.stream().mapToInt(row -> row.cluster().nodes().total()).sum(),
                (int) all.stream()
                        .filter(row -> row.condition() == ClusterCondition.ATTENTION)
                        .count(),
                byCondition(found, filter),
                byVersion(found, filter),
                campaigns.stream()
                        .filter(campaign -> !campaign.state().isFinished())
                        .toList(),
                freezes.stream().map(FleetPageModel::calloutOf).toList(),
                Pagination.of(
                        found.stream()
                                .filter(filter::hasCondition)
                                .filter(filter::hasVersion)
                                .sorted(URGENT_FIRST)
                                .toList(),
                        page,
                        filter.link()),
                filterError);
    }

    @Override
    public String title() {
        return (needingAttention == 0 ? "" : "(" + needingAttention + ") ") + "Fleet";
    }

    @Override
    public MenuSection section() {
        return MenuSection.FLEET;
    }

    public long largestVersion() {
        return versions.stream().mapToLong(Facet::count).max().orElse(0);
    }

    private static Callout calloutOf(FleetFreeze freeze) {
        Reason reason = freeze.waitReason(null).withRemedy("see the freeze " + freeze.id() + " on the Rules page");
        return Callout.of(Badge.of(reason), reason, freeze.createdAt(), List.of());
    }

    private static List<Facet<ClusterCondition>> byCondition(List<ClusterRow> found, FleetFilter filter) {
        Map<ClusterCondition, Long> counts = found.stream()
                .filter(filter::hasVersion)
                .collect(Collectors.groupingBy(ClusterRow::condition, Collectors.counting()));
        return Stream.of(ClusterCondition.values())
                .map(each -> {
                    boolean chosen = each == filter.condition();
                    return new Facet<>(
                            each,
                            counts.getOrDefault(each, 0L),
                            chosen,
                            new FleetFilter(filter.text(), filter.selector(), chosen ? null : each, filter.version())
                                    .link());
                })
                .toList();
    }

    private static List<Facet<String>> byVersion(List<ClusterRow> found, FleetFilter filter) {
        Map<String, Long> counts = found.stream()
                .filter(filter::hasCondition)
                .filter(row -> !row.version().isEmpty())
                .collect(Collectors.groupingBy(ClusterRow::version, Collectors.counting()));
        return counts.keySet().stream()
                .sorted(Version.TEXT_ORDER.reversed())
                .map(each -> {
                    boolean chosen = each.equals(filter.version());
                    return new Facet<>(
                            each,
                            counts.getOrDefault(each, 0L),
                            chosen,
                            new FleetFilter(filter.text(), filter.selector(), filter.condition(), chosen ? "" : each)
                                    .link());
                })
                .toList();
    }
}
