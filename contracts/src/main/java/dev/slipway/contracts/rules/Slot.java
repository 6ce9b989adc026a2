package dev.slipway.contracts.rules;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import java.time.Instant;
import java.util.Map;

/**
 * A cluster's place under the installation's limits for each label. Its rollouts get no drain token without one.
 *
 * @param sequence that of the {@link SlotClaim} which it answers
 */
@MessageType(value = "slot.v1", on = Topic.FLEET)
public record Slot(String clusterId, String clusterName, long sequence, Map<String, String> labels, Instant grantedAt)
        implements StateRecord {
    public Slot {
        labels = Map.copyOf(labels);
    }

    @Override
    public String key() {
        return FleetRules.OWNER + "/slots/" + clusterId;
    }
}
