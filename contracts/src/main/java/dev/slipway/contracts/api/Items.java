package dev.slipway.contracts.api;

import java.util.List;

/** Any list. It is wrapped in an object so that it can gain fields. */
public record Items<T>(List<T> items) {

    public Items {
        items = List.copyOf(items);
    }
}
