package dev.slipway.protocol.task;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import org.jspecify.annotations.Nullable;

/**
 * A request of a campaign, or of the upgrade policies, that the executor resolve a release channel. Only the executor contacts channel servers.
 *
 * @param campaignId the key of the reconciler that asks
 * @param running the version of the clusters that the answer is for
 */
@MessageType(value = "internal.channel.query.v1", on = Topic.TASKS)
public record ChannelQuery(
        String campaignId,
        String id,
        Action action,
        @Nullable Version running) implements StateRecord {
    /** The result, which exists as long as its query does. Unless there is a problem, the action has its version. */
    @MessageType(value = "internal.channel.answer.v1", on = Topic.REPORTS)
    public record Answer(
            String campaignId,
            String id,
            Action action,
            @Nullable Reason problem) implements StateRecord {
        @Override
        public String key() {
            return campaignId + "/" + id;
        }
    }

    @Override
    public String key() {
        return campaignId + "/" + id;
    }
}
