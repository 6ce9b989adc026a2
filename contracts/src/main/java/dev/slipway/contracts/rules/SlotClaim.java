package dev.slipway.contracts.rules;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import java.time.Instant;
import java.util.Map;

/**
 * A cluster's request for a {@link Slot}. It is never deleted, so a reader whose cache lags cannot mistake a claim that it has not seen yet for one that has ended.
 *
 * @param sequence grows with each change. A slot is valid only for the claim with its own sequence
 * @param labels the cluster's value of each limited label; empty once the cluster no longer needs a slot
 * @param since when the cluster began to wait, which is its place in the queue
 * @param started whether it already had a node out when it asked, as it may when a limit is new
 */
@MessageType(value = "slot.claim.v1", on = Topic.FLEET)
public record SlotClaim(
        String clusterId, String clusterName, long sequence, Map<String, String> labels, Instant since, boolean started)
        implements StateRecord {
    public SlotClaim {
        labels = Map.copyOf(labels);
    }

    @Override
    public String key() {
        return clusterId + "/claim";
    }

    public boolean isOpen() {
        return !labels.isEmpty();
    }
}
