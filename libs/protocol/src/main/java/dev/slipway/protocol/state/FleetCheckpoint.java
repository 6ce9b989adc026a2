package dev.slipway.protocol.state;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import java.util.List;

/**
 * The planner's private state for the fleet's rules or its policies.
 *
 * @param owner the partition key of one of the two
 * @param answered the ids of the latest answered commands, to recognise duplicates
 */
@MessageType(value = "internal.fleet.checkpoint.v1", on = Topic.CHECKPOINTS)
public record FleetCheckpoint(String owner, List<String> answered) implements StateRecord {
    public FleetCheckpoint {
        answered = List.copyOf(answered);
    }

    @Override
    public String key() {
        return owner;
    }
}
