package dev.slipway.registry.identity;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Roster;
import dev.slipway.contracts.internal.CheckOrder;
import dev.slipway.contracts.internal.KeptPassword;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the registry stores for a cluster. */
public record State(
        @Nullable Roster roster, List<Identity> identities, List<KeptPassword> passwords, List<CheckOrder> orders) {
    public static final State BLANK = new State(null, List.of(), List.of(), List.of());

    /** In the order to write them: whoever reads a roster has its identities already. */
    public List<Document> documents() {
        return Stream.of(
                        passwords, orders, identities, Stream.ofNullable(roster).toList())
                .<Document>flatMap(List::stream)
                .toList();
    }
}
