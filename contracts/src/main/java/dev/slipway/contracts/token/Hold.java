package dev.slipway.contracts.token;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Topic;
import java.time.Instant;

/** Someone's claim to one node, from the request until the node is back in service. */
@MessageType(value = "hold.v1", on = Topic.TOKENS)
public record Hold(
        String id,
        String clusterId,
        String clusterName,
        String node,
        String reason,
        Requester requester,
        Instant requestedAt)
        implements Document {
    @Override
    public String key() {
        return clusterId + "/" + id;
    }
}
