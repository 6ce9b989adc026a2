package dev.slipway.gateway.web.model;

import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.readmodel.TextSearch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The filter of the fleet page, which a new campaign takes over. An empty string matches every cluster. */
public record FleetFilter(
        String text, String selector, @Nullable ClusterCondition condition, String version) {
    public boolean isEmpty() {
        return link().href().equals("/");
    }

    public Link newCampaign() {
        return on("/campaigns/new");
    }

    Link link() {
        return on("/");
    }

    boolean isOnlyLabels() {
        return text.isBlank() && condition == null && version.isEmpty();
    }

    /** Applies the text and the selector, and throws if one of them is invalid. */
    List<ClusterRow> searched(List<ClusterRow> all) {
        Selector labels = Selector.parse(selector);
        TextSearch search = TextSearch.of(text);
        return all.stream()
                .filter(row -> labels.matches(row.cluster().labels()) && search.matches(row::searchTexts))
                .toList();
    }

    boolean hasCondition(ClusterRow row) {
        return condition == null || condition == row.condition();
    }

    boolean hasVersion(ClusterRow row) {
        return version.isEmpty() || version.equals(row.version());
    }

    private Link on(String page) {
        return Link.to(page)
                .with("q", text)
                .with("selector", selector)
                .with("state", condition == null ? null : condition.wireName())
                .with("version", version);
    }
}
