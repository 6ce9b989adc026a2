package dev.slipway.gateway.page.sheet;

import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.contracts.event.About;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Some of the history, newest first.
 *
 * @param search the form's fields by name, as they were typed
 */
public record HistorySheet(
        Map<String, String> search,
        List<Line> lines,
        HistoryPage page,
        @Nullable Link older,
        Instant readAt) implements Sheet {

    private static final List<String> FIELDS = List.of("q", "cluster", "node", "type", "rollout", "campaign", "until");

    public record Line(String type, About about, String message) {

        /** The narrowest page that it belongs to. */
        public @Nullable Link place() {
            return Optional.ofNullable(about.rolloutId())
                    .map(Link::rollout)
                    .or(() -> Optional.ofNullable(about.clusterId()).map(Link::cluster))
                    .or(() -> Optional.ofNullable(about.campaignId()).map(Link::campaign))
                    .orElse(null);
        }
    }

    public static HistorySheet of(Map<String, String> search, HistoryPage page, Instant now) {
        Link same = Link.to("/history");
        for (String field : FIELDS) {
            same = same.with(field, search.get(field));
        }
        return new HistorySheet(
                search,
                page.items().stream()
                        .flatMap(item -> item
                                .gist()
                                .map(gist ->
                                        new Line(HistoryQuery.shortType(item.type()), gist.about(), gist.message()))
                                .stream())
                        .toList(),
                page,
                page.next() == null ? null : same.with("after", page.next()),
                now);
    }

    public String typed(String field) {
        return search.getOrDefault(field, "");
    }

    @Override
    public String title() {
        return "History";
    }

    @Override
    public Section section() {
        return Section.HISTORY;
    }
}
