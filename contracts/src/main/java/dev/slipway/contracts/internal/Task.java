package dev.slipway.contracts.internal;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.rollout.DrainOptions;
import java.time.Duration;
import java.util.List;

/** Work for the executor that needs no token. The planner withdraws it with a tombstone. */
public sealed interface Task extends Document {

    String id();

    @Override
    default String key() {
        return clusterId() + "/" + id();
    }

    /** Gathers evidence for the checks before a rollout over these nodes. It writes nothing to the cluster. */
    @MessageType(value = "internal.task.survey.v1", on = Topic.TASKS)
    record Survey(String clusterId, String id, List<String> nodes, DrainOptions drain) implements Task {}

    /** Gets an image onto a node. */
    @MessageType(value = "internal.task.pull.v1", on = Topic.TASKS)
    record Pull(String clusterId, String id, String node, String image, Duration timeout) implements Task {}
}
