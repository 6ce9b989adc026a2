package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Token;
import org.jspecify.annotations.Nullable;

/** Selects the changes that a subscriber wants. */
public record SubscriptionScope(
        @Nullable String clusterId,
        @Nullable String rolloutId,
        @Nullable String campaignId) {
    public SubscriptionScope(@Nullable String clusterId, @Nullable String rolloutId) {
        this(clusterId, rolloutId, null);
    }

    public static SubscriptionScope of(Campaign campaign) {
        return new SubscriptionScope(null, null, campaign.id());
    }

    boolean covers(Message message) {
        return (clusterId == null || clusterId.equals(message.partitionKey()))
                && (rolloutId == null || concernsRollout(message, rolloutId))
                && (campaignId == null || concernsCampaign(message, campaignId));
    }

    /** Includes the cluster's own record, which reports when the cluster is unreachable. */
    private static boolean concernsRollout(Message message, String id) {
        return switch (message) {
            case Rollout rollout -> id.equals(rollout.id());
            case RolloutNode node -> id.equals(node.rolloutId());
            case Token token -> id.equals(token.holder());
            case Event event -> id.equals(event.about().rolloutId());
            default -> message instanceof Cluster;
        };
    }

    /** Excludes the events of the campaign's rollouts, which could be the events of the whole fleet. */
    private static boolean concernsCampaign(Message message, String id) {
        return switch (message) {
            case Event.MemberChanged changed -> id.equals(changed.about().campaignId());
            case Event event ->
                event.about().clusterId() == null && id.equals(event.about().campaignId());
            default -> id.equals(message.partitionKey());
        };
    }
}
