package dev.slipway.contracts.internal;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.identity.Enrollment;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An enrolled node's password.
 *
 * @param password sealed for this record's key. A revoked one is kept so that it can be refused
 * @param outdatedHash the fingerprint of a Secret that is known to be out of step: it does not take this password, or
 *     takes it though it is revoked
 * @param tickets the expiry of each one that has not been redeemed, by its id
 */
@MessageType(value = "internal.password.v1", on = Topic.PASSWORDS)
public record KeptPassword(
        String clusterId,
        String node,
        Sealed password,
        Enrollment enrollment,
        @Nullable String outdatedHash,
        Map<String, Instant> tickets)
        implements Document {
    public KeptPassword {
        tickets = Map.copyOf(tickets);
    }

    public static String keyOf(String clusterId, String node) {
        return clusterId + "/" + node;
    }

    @Override
    public String key() {
        return keyOf(clusterId, node);
    }

    public KeptPassword withPassword(Sealed sealed) {
        return new KeptPassword(clusterId, node, sealed, enrollment, outdatedHash, tickets);
    }

    public KeptPassword withTickets(Map<String, Instant> open) {
        return new KeptPassword(clusterId, node, password, enrollment, outdatedHash, open);
    }

    public KeptPassword withOutdatedHash(@Nullable String fingerprint) {
        return new KeptPassword(clusterId, node, password, enrollment, fingerprint, tickets);
    }

    public KeptPassword revoked(Instant now) {
        return new KeptPassword(
                clusterId, node, password, new Enrollment(now, true, enrollment.nodeId()), null, Map.of());
    }
}
