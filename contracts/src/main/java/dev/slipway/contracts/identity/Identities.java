package dev.slipway.contracts.identity;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's identities, by name.
 *
 * @param roster absent until the registry has looked at the cluster
 * @param next in a page of them, what to send as {@code after}; absent on the last
 */
public record Identities(
        @Nullable Roster roster,
        List<Identity> items,
        @Nullable String next) {
    public static final Identities NONE = new Identities(null, List.of());

    public Identities {
        items = List.copyOf(items);
    }

    public Identities(@Nullable Roster roster, List<Identity> items) {
        this(roster, items, null);
    }
}
