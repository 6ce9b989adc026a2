package dev.slipway.gateway.web.model;

import dev.slipway.contracts.MessageTypes;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One page of the history, newest first.
 *
 * @param search the raw values of the search form, by field name
 * @param refusal why the search was not made
 * @param suggestions other searches, for when this one has found nothing
 */
public record HistoryPageModel(
        Map<String, String> search,
        List<Line> lines,
        HistoryPage page,
        @Nullable Link older,
        @Nullable Reason refusal,
        List<Suggestion> suggestions,
        Instant readAt)
        implements PageModel {

    private static final List<String> FIELDS =
            List.of("q", "cluster", "node", "type", "rollout", "campaign", "since", "until", "zone");

    /** These fields match only a whole name, while the text search also finds a part of one. */
    private static final List<String> WHOLE_NAMES = List.of("cluster", "node", "rollout");

    public record Suggestion(String text, Link link) {}

    public record Line(String type, EventContext about, String message) {

        public @Nullable Link link() {
            return Link.about(about).orElse(null);
        }
    }

    public static HistoryPageModel of(
            Map<String, String> search, HistoryPage page, List<String> similarClusters, Instant now) {
        return new HistoryPageModel(
                search,
                page.items().stream()
                        .flatMap(item -> item
                                .commonFields()
                                .map(gist ->
                                        new Line(HistoryQuery.shortType(item.type()), gist.about(), gist.message()))
                                .stream())
                        .toList(),
                page,
                page.next() == null ? null : linkTo(search, Map.of()).with("after", page.next()),
                null,
                page.items().isEmpty() ? suggestions(search, similarClusters) : List.of(),
                now);
    }

    public static HistoryPageModel refused(Map<String, String> search, Reason refusal, Instant now) {
        return new HistoryPageModel(
                search, List.of(), new HistoryPage(List.of(), null, 0, null), null, refusal, List.of(), now);
    }

    /** Returns the types that the form offers. */
    public List<String> types() {
        return MessageTypes.all().entrySet().stream()
                .filter(type -> Event.class.isAssignableFrom(type.getValue()))
                .map(type -> HistoryQuery.shortType(type.getKey()))
                .sorted()
                .toList();
    }

    public String fieldValue(String field) {
        return search.getOrDefault(field, "");
    }

    @Override
    public String title() {
        return "History";
    }

    @Override
    public MenuSection section() {
        return MenuSection.HISTORY;
    }

    private static List<Suggestion> suggestions(Map<String, String> search, List<String> similarClusters) {
        List<Suggestion> suggestions = new ArrayList<>();
        similarClusters.forEach(name ->
                suggestions.add(new Suggestion("Show the cluster " + name, linkTo(search, Map.of("cluster", name)))));
        for (String field : WHOLE_NAMES) {
            String value = search.getOrDefault(field, "").strip();
            if (!value.isEmpty()) {
                String text = (search.getOrDefault("q", "") + " " + value).strip();
                suggestions.add(new Suggestion(
                        "Look for '" + value + "' in any text, and not as a whole " + field + " name",
                        linkTo(search, Map.of(field, "", "q", text))));
            }
        }
        return suggestions;
    }

    private static Link linkTo(Map<String, String> search, Map<String, String> changes) {
        Link link = Link.to("/history");
        for (String field : FIELDS) {
            link = link.with(field, changes.getOrDefault(field, search.get(field)));
        }
        return link;
    }
}
