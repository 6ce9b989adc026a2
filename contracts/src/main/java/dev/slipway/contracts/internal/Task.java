package dev.slipway.contracts.internal;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.event.About;
import dev.slipway.contracts.rollout.DrainOptions;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

    /**
     * Shows that a node's service can be restarted, and restarts nothing. It is reported as a pull is.
     *
     * @param image absent means one that is on the node already
     */
    @MessageType(value = "internal.task.probe.v1", on = Topic.TASKS)
    record Probe(
            String clusterId,
            String id,
            String node,
            @Nullable String image,
            Duration timeout) implements Task {}

    /**
     * Compares a node's password file with its Secret.
     *
     * @param about who asked, when, and for which rollout
     * @param image absent means one that is on the node already
     * @param offer whether a node whose password does not match is to tell the hash that would
     */
    @MessageType(value = "internal.task.check.v1", on = Topic.TASKS)
    record Check(
            String clusterId,
            String id,
            String node,
            String nodeUid,
            About about,
            @Nullable String image,
            boolean offer)
            implements Task {}
}
