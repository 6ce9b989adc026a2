package dev.slipway.gateway.api;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.readmodel.TextSearch;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Filters that the list routes share. A filter that was not given matches everything. */
public final class ListFilters {
    private ListFilters() {}

    public static <T> boolean matches(@Nullable T wanted, @Nullable T value) {
        return wanted == null || wanted.equals(value);
    }

    public static <T> boolean matchesAny(Set<T> wanted, T value) {
        return wanted.isEmpty() || wanted.contains(value);
    }

    static Predicate<Cluster> clusters(Selector selector, @Nullable String text, @Nullable String version) {
        TextSearch search = TextSearch.of(text);
        Predicate<String> versions = versions(version);
        return cluster -> selector.matches(cluster.labels())
                && (version == null
                        || cluster.nodes().versions().keySet().stream().anyMatch(versions))
                && search.matches(() -> Stream.of(cluster.name(), cluster.id(), cluster.server(), cluster.labels()));
    }

    /**
     * Matches versions by prefix: {@code 1.33} matches {@code v1.33.7+k3s1}, and {@code 1.3} does not. A plus sign that
     * the client did not escape arrives as a space.
     */
    static Predicate<String> versions(@Nullable String prefix) {
        if (prefix == null) {
            return version -> true;
        }
        if (!prefix.matches("v?\\d[\\w.+ -]{0,63}")) {
            throw ApiRefusal.invalid("version: expected one like v1.33.7+rke2r3, or its start, like v1.33");
        }
        return Pattern.compile(
                        "v?" + Pattern.quote(prefix.replaceFirst("^v", "").replace(' ', '+')) + "([.+-].*)?")
                .asMatchPredicate();
    }
}
