package dev.slipway.contracts.internal;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.event.About;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.rollout.DrainOptions;
import dev.slipway.contracts.rollout.JobOptions;
import dev.slipway.contracts.rollout.Recipe;
import dev.slipway.contracts.rollout.RolloutSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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
    record Survey(
            String clusterId,
            String id,
            List<String> nodes,
            DrainOptions drain,
            String namespace,
            boolean createsSecrets)
            implements Task {}

    /**
     * Resolves a spec's channel, and looks for the objects that its Jobs name. It writes nothing to the cluster.
     *
     * @param running the cluster's version, which decides what a channel's name stands for
     */
    @MessageType(value = "internal.task.lookup.v1", on = Topic.TASKS)
    record Lookup(
            String clusterId,
            String id,
            RolloutSpec spec,
            @Nullable Version running) implements Task {}

    /** Runs a user's prepare container. It is reported as a pull is. */
    @MessageType(value = "internal.task.prepare.v1", on = Topic.TASKS)
    record Prepare(
            String clusterId, String id, String rolloutId, String node, Action action, Recipe recipe, Duration timeout)
            implements Task {}

    /** Keeps these labels on a Node. It is reported as a pull that never ends: the planner withdraws it once it sees them. */
    @MessageType(value = "internal.task.label.v1", on = Topic.TASKS)
    record Label(String clusterId, String id, String node, String nodeUid, Map<String, String> labels)
            implements Task {}

    /** Gets the image that is to act onto a node, and the others that it will need. */
    @MessageType(value = "internal.task.pull.v1", on = Topic.TASKS)
    record Pull(
            String clusterId,
            String id,
            String node,
            String image,
            List<String> others,
            JobOptions jobs,
            Duration timeout)
            implements Task {}

    /** Shows that a node's service can be restarted, and restarts nothing. It is reported as a pull is.
     *
     * @param image absent means one that is on the node already
     */
    @MessageType(value = "internal.task.probe.v1", on = Topic.TASKS)
    record Probe(
            String clusterId,
            String id,
            String node,
            @Nullable String image,
            List<String> others,
            JobOptions jobs,
            Duration timeout)
            implements Task {}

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
            JobOptions jobs,
            boolean offer)
            implements Task {}
}
