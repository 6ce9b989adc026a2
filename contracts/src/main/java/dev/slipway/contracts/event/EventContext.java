package dev.slipway.contracts.event;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The field {@code about} of every event, which says when it happened, what it concerns and who asked for it.
 *
 * @param clusterId absent for an event of a whole campaign, and if a command names no known cluster
 * @param clusterName absent if there is no cluster and the request named none
 */
@GenerateBuilder
public record EventContext(
        Instant at,
        @Nullable String clusterId,
        @Nullable String clusterName,
        @Nullable String campaignId,
        @Nullable String rolloutId,
        @Nullable String holdId,
        @Nullable String node,
        Requester requester) {
    /** The context of an event that concerns no hold. */
    public EventContext(
            Instant at,
            @Nullable String clusterId,
            @Nullable String clusterName,
            @Nullable String campaignId,
            @Nullable String rolloutId,
            @Nullable String node,
            Requester requester) {
        this(at, clusterId, clusterName, campaignId, rolloutId, null, node, requester);
    }

    public static EventContext hold(Instant at, Hold hold) {
        return new EventContext(
                at, hold.clusterId(), hold.clusterName(), null, null, hold.id(), hold.node(), hold.requester());
    }

    public static EventContext cluster(
            Instant at, @Nullable String clusterId, @Nullable String clusterName, Requester requester) {
        return new EventContext(at, clusterId, clusterName, requester.campaignId(), null, null, requester);
    }

    /** The context of an event that concerns the whole installation. */
    public static EventContext installation(Instant at, Requester requester) {
        return cluster(at, null, null, requester);
    }

    public static EventContext campaign(Instant at, String campaignId, Requester requester) {
        return new EventContext(at, null, null, campaignId, null, null, requester);
    }

    public static EventContext member(Instant at, CampaignMember member, Requester requester) {
        return new EventContext(
                at, member.clusterId(), member.clusterName(), member.campaignId(), member.rolloutId(), null, requester);
    }

    public static EventContext token(Instant at, Token token) {
        return new EventContext(
                at,
                token.clusterId(),
                token.clusterName(),
                token.requester().campaignId(),
                token.loan() == null ? token.holder() : null,
                token.holdId().orElse(null),
                token.node(),
                token.requester());
    }

    public EventContext inRollout(String id) {
        return EventContextBuilder.builder(this).rolloutId(id).build();
    }

    public EventContext by(Requester other) {
        return EventContextBuilder.builder(this).requester(other).build();
    }

    public EventContext onNode(String name) {
        return EventContextBuilder.builder(this).node(name).build();
    }

    /** Returns the cluster's name, or else the campaign's id, or else an empty string. */
    public String subject() {
        return requireNonNullElse(clusterName, requireNonNullElse(campaignId, ""));
    }
}
