package dev.slipway.gateway.view;

import dev.slipway.contracts.Document;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The documents of one type, in the order of their keys. A key is a path, so what belongs together lies together. */
final class Shelf<T extends Document> {

    private final NavigableMap<String, T> byKey = new TreeMap<>();

    void put(T document) {
        byKey.put(document.key(), document);
    }

    Optional<T> get(String key) {
        return Optional.ofNullable(byKey.get(key));
    }

    Optional<Document> remove(String key) {
        return Optional.ofNullable(byKey.remove(key));
    }

    Stream<T> all() {
        return byKey.values().stream();
    }

    /** Those whose keys are this one, a slash and more. */
    Stream<T> under(String key) {
        return byKey.subMap(key + '/', key + (char) ('/' + 1)).values().stream();
    }
}
