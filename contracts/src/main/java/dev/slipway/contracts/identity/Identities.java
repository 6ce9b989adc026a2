package dev.slipway.contracts.identity;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's identities, by name.
 *
 * @param roster absent until the registry has looked at the cluster
 */
public record Identities(@Nullable Roster roster, List<Identity> items) {
    public static final Identities NONE = new Identities(null, List.of());

    public Identities {
        items = List.copyOf(items);
    }
}
