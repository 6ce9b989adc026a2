package dev.slipway.gateway.web.model;

import dev.slipway.contracts.event.EventContext;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A URL on this gateway. Every path segment and query value is URL-encoded. */
public record Link(String href) {

    public static Link to(String base, String... segments) {
        return new Link(base
                + Stream.of(segments).map(segment -> "/" + encoded(segment)).collect(Collectors.joining()));
    }

    public static Link cluster(String nameOrId) {
        return to("/clusters", nameOrId);
    }

    public static Link rollout(String id) {
        return to("/rollouts", id);
    }

    public static Link policy(String name) {
        return to("/policies", name);
    }

    public static Link campaign(String id) {
        return to("/campaigns", id);
    }

    /** Returns the most specific page that an event belongs to. */
    public static Optional<Link> about(EventContext event) {
        return Optional.ofNullable(event.rolloutId())
                .map(Link::rollout)
                .or(() -> Optional.ofNullable(event.clusterId()).map(Link::cluster))
                .or(() -> Optional.ofNullable(event.campaignId()).map(Link::campaign));
    }

    public static Link history(String filter, String value) {
        return to("/history").with(filter, value);
    }

    /** Adds a query parameter, unless its value is null or empty. */
    public Link with(String name, @Nullable String value) {
        return value == null || value.isEmpty()
                ? this
                : new Link(href + (href.contains("?") ? "&" : "?") + name + "=" + encoded(value));
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
