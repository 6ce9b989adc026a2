package dev.slipway.contracts.internal;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import java.util.List;

/**
 * What the planner stores for a cluster beside its public rollouts and tokens.
 *
 * @param sequence the ledger's, as last seen
 * @param sequenceOwed whether a pause or abort has yet to advance that sequence
 * @param undecided requests that wait for their survey
 * @param answered the latest commands, to tell a duplicate
 */
@MessageType(value = "internal.checkpoint.v1", on = Topic.CHECKPOINTS)
public record Checkpoint(
        String clusterId,
        long sequence,
        boolean sequenceOwed,
        List<PlannerCommand.StartRollout> undecided,
        List<String> answered)
        implements Document {

    public Checkpoint {
        undecided = List.copyOf(undecided);
        answered = List.copyOf(answered);
    }

    @Override
    public String key() {
        return clusterId;
    }
}
