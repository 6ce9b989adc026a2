package dev.slipway.gateway.view;

import dev.slipway.contracts.Document;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A shelf's documents in another order than that of their keys. */
final class Ranking<T extends Document> {
    private final Order<T> order;
    private final NavigableMap<String, T> byPlace = new TreeMap<>();

    Ranking(Order<T> order) {
        this.order = order;
    }

    void put(T document) {
        byPlace.put(order.placeOf(document), document);
    }

    void remove(T document) {
        byPlace.remove(order.placeOf(document));
    }

    /** The empty place comes before all others. */
    Stream<T> after(String place) {
        return Shelf.lazily(byPlace.tailMap(place, false));
    }

    /** Those that have this name, or whatever else the order goes by. */
    Stream<T> at(String rank) {
        return Shelf.lazily(byPlace.subMap(rank + Order.SEPARATOR, rank + (char) (Order.SEPARATOR + 1)));
    }
}
