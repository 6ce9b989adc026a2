package dev.slipway.contracts.internal;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.WireName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the planner stores for a campaign beside its public records.
 *
 * @param undecided starts that wait for their channels
 * @param orders by cluster id, what has yet to be carried out or seen there
 * @param accepted the ids of the failed clusters that an operator has gone on without
 * @param sent how many commands it has sent, from which each gets its id
 * @param answered the latest commands, to tell a duplicate
 */
@MessageType(value = "internal.campaign.checkpoint.v1", on = Topic.CHECKPOINTS)
public record CampaignCheckpoint(
        String campaignId,
        List<CampaignCommand.StartCampaign> undecided,
        Map<String, Order> orders,
        List<String> accepted,
        long sent,
        List<String> answered)
        implements Document {
    /** One command's way from its sending until the rollout shows its effect. */
    public record Order(
            Kind kind,
            String commandId,
            Instant expiresAt,
            @Nullable Long revision) {
        public enum Kind implements WireName {
            START,
            PAUSE,
            RESUME,
            RETRY,
            ABORT
        }

        public Order answeredAt(long rolloutRevision) {
            return new Order(kind, commandId, expiresAt, rolloutRevision);
        }
    }

    public CampaignCheckpoint {
        undecided = List.copyOf(undecided);
        orders = Map.copyOf(orders);
        accepted = List.copyOf(accepted);
        answered = List.copyOf(answered);
    }

    public static CampaignCheckpoint blank(String campaignId) {
        return new CampaignCheckpoint(campaignId, List.of(), Map.of(), List.of(), 0, List.of());
    }

    @Override
    public String key() {
        return campaignId;
    }
}
