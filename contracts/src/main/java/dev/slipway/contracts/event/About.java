package dev.slipway.contracts.event;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.token.Token;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What every event says of its circumstances.
 *
 * @param clusterId absent only when a cluster could not be added, and so was never identified
 */
public record About(
        Instant at,
        @Nullable String clusterId,
        String clusterName,
        @Nullable String rolloutId,
        @Nullable String node,
        Requester requester) {

    public static About cluster(Instant at, @Nullable String clusterId, String clusterName, Requester requester) {
        return new About(at, clusterId, clusterName, null, null, requester);
    }

    public static About token(Instant at, Token token) {
        return new About(at, token.clusterId(), token.clusterName(), token.holder(), token.node(), token.requester());
    }

    public About inRollout(String id) {
        return new About(at, clusterId, clusterName, id, node, requester);
    }

    public About by(Requester other) {
        return new About(at, clusterId, clusterName, rolloutId, node, other);
    }

    public About onNode(String name) {
        return new About(at, clusterId, clusterName, rolloutId, name, requester);
    }
}
