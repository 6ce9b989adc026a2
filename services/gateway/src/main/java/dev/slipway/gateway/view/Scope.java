package dev.slipway.gateway.view;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Token;
import org.jspecify.annotations.Nullable;

/** Which changes a subscriber wants. */
public record Scope(@Nullable String clusterId, @Nullable String rolloutId) {

    boolean covers(Message message) {
        return (clusterId == null || clusterId.equals(message.partitionKey()))
                && (rolloutId == null || concernsRollout(message, rolloutId));
    }

    /** The cluster's own record is among them, because it tells when the cluster cannot be reached. */
    private static boolean concernsRollout(Message message, String id) {
        return switch (message) {
            case Rollout rollout -> id.equals(rollout.id());
            case RolloutNode node -> id.equals(node.rolloutId());
            case Token token -> id.equals(token.holder());
            case Event event -> id.equals(event.about().rolloutId());
            default -> message instanceof Cluster;
        };
    }
}
