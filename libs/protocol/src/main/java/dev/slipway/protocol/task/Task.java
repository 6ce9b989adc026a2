package dev.slipway.protocol.task;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Workload;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.Gates;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.spec.JobTemplate;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Work for the executor that needs no drain token. The planner withdraws a task with a tombstone. */
public sealed interface Task extends StateRecord {

    String clusterId();

    String id();

    @Override
    default String key() {
        return clusterId() + "/" + id();
    }

    /**
     * Some nodes, and how they are drained.
     *
     * @param together asks which of the nodes can be out together, up to this many; 0 does not ask
     */
    record Drains(List<String> nodes, DrainOptions options, int together) {}

    /**
     * Gathers evidence for a rollout's preflight. It writes nothing to the cluster.
     *
     * @param drains the drains of all nodes in the rollout
     * @param trial the first node's Job, which is sent to admission as a dry run
     * @param readsMetrics whether to look for deprecated APIs that are in use
     * @param namesBytes how much room the report has for the names of the pods that would be evicted
     */
    @MessageType(value = "internal.task.survey.v1", on = Topic.TASKS)
    record Preflight(
            String clusterId,
            String id,
            RolloutSpec spec,
            List<Drains> drains,
            @Nullable AdmissionSample trial,
            boolean readsMetrics,
            int namesBytes)
            implements Task {}

    record AdmissionSample(String node, JobTemplate recipe) {}

    /**
     * Evaluates the gates, other controllers' locks and the next nodes' pods, repeatedly until the task is withdrawn.
     *
     * @param question what the result depends on
     * @param drains the drains of the nodes that may be next
     * @param after a token whose mark must close before the first evaluation
     */
    @MessageType(value = "internal.task.inspect.v1", on = Topic.TASKS)
    record EvaluateGates(
            String clusterId,
            String id,
            GateQuery question,
            List<Drains> drains,
            @Nullable String after,
            Instant orderedAt)
            implements Task {}

    /**
     * What the gates are evaluated against.
     *
     * @param ledger identifies the state of the ledger for which the result is valid
     * @param out the nodes whose pods are not expected to be ready
     * @param next absent in a preview
     */
    record GateQuery(
            String ledger,
            Gates gates,
            List<ReasonCode> waived,
            List<Workload> awaited,
            List<String> out,
            @Nullable NextStep next) {}

    /**
     * Has an etcd member save a snapshot and waits for the cluster's record of it, or has a server copy its SQLite
     * database.
     *
     * @param before the version that the servers are about to get. It is absent for other actions
     * @param image if absent, an image that is already on the node is used
     */
    @MessageType(value = "internal.task.snapshot.v1", on = Topic.TASKS)
    record SaveSnapshot(
            String clusterId,
            String id,
            String rolloutId,
            String node,
            @Nullable Version before,
            @Nullable String image,
            JobOptions jobs,
            Duration timeout,
            Instant orderedAt,
            boolean sqlite)
            implements Task {}

    /**
     * Resolves a spec's channel, and looks up the objects that its Jobs name. It writes nothing to the cluster.
     *
     * @param running the cluster's version, which decides what a channel's name stands for
     */
    @MessageType(value = "internal.task.lookup.v1", on = Topic.TASKS)
    record ResolveSpec(
            String clusterId,
            String id,
            RolloutSpec spec,
            @Nullable Version running) implements Task {}

    /** Runs a user's prepare container. It is reported like an image pull. */
    @MessageType(value = "internal.task.prepare.v1", on = Topic.TASKS)
    record Prepare(
            String clusterId,
            String id,
            String rolloutId,
            String node,
            Action action,
            JobTemplate recipe,
            Duration timeout)
            implements Task {}

    /**
     * Keeps these labels on a Node. It is reported like an image pull that never ends, and the planner withdraws it
     * once it sees the labels.
     */
    @MessageType(value = "internal.task.label.v1", on = Topic.TASKS)
    record LabelNode(String clusterId, String id, String node, String nodeUid, Map<String, String> labels)
            implements Task {}

    /**
     * Sets or removes the taint that steers pods off a worker. Only a failure is reported, like an image pull's wait,
     * and the planner withdraws the task once it sees the result.
     *
     * @param installation the taint's value; absent to remove the taint
     */
    @MessageType(value = "internal.task.due-taint.v1", on = Topic.TASKS)
    record SetDueTaint(
            String clusterId,
            String id,
            String node,
            String nodeUid,
            @Nullable String installation) implements Task {}

    /**
     * Pulls the action's image onto a node, along with the other images that it will need.
     *
     * @param upgrade absent unless the image installs RKE2 or K3s
     */
    @MessageType(value = "internal.task.pull.v1", on = Topic.TASKS)
    record PullImage(
            String clusterId,
            String id,
            String node,
            String image,
            List<String> others,
            JobOptions jobs,
            Duration timeout,
            @Nullable Upgrade upgrade)
            implements Task {

        public PullImage(
                String clusterId,
                String id,
                String node,
                String image,
                List<String> others,
                JobOptions jobs,
                Duration timeout) {
            this(clusterId, id, node, image, others, jobs, timeout, null);
        }
    }

    /**
     * What an image pull must check and prepare for an upgrade.
     *
     * @param runtimeImage absent if the node is left to pull the images that RKE2 starts with
     */
    record Upgrade(Version target, Checks checks, @Nullable String runtimeImage) {
        /** How far the image is assumed to work like Rancher's, if it has its binary in the same place. */
        public enum Checks implements WireName {
            ALL,
            /** The image may have its own way to find and replace the binary. */
            BINARY,
            /** The image runs a user's command. */
            NONE
        }
    }

    /**
     * Checks that a node's service can be restarted, without restarting it. It is reported like an image pull.
     *
     * @param image if absent, an image that is already on the node is used
     */
    @MessageType(value = "internal.task.probe.v1", on = Topic.TASKS)
    record CheckRestart(
            String clusterId,
            String id,
            String node,
            @Nullable String image,
            List<String> others,
            JobOptions jobs,
            Duration timeout)
            implements Task {}

    /**
     * Reads the facts of a node's host, because an operator asked. It is reported like an image pull.
     *
     * @param image if absent, an image that is already on the node is used
     */
    @MessageType(value = "internal.task.host.v1", on = Topic.TASKS)
    record CheckHost(
            String clusterId,
            String id,
            String node,
            String nodeUid,
            @Nullable String image,
            JobOptions jobs,
            Instant orderedAt)
            implements Task {}

    /**
     * Compares a node's password file with its Secret.
     *
     * @param about who asked, when, and for which rollout
     * @param image if absent, an image that is already on the node is used
     * @param offer whether a node whose password does not match should report the hash that would
     */
    @MessageType(value = "internal.task.check.v1", on = Topic.TASKS)
    record CheckPassword(
            String clusterId,
            String id,
            String node,
            String nodeUid,
            EventContext about,
            @Nullable String image,
            JobOptions jobs,
            boolean offer)
            implements Task {}

    /**
     * Measures what a rollout does to the workloads, from its start to its end.
     *
     * @param missed how long the rollout had been disturbing nodes before there was such a task
     * @param idle whether no node can start for now, so that the pods need no watching once all nodes are back
     * @param finishingSince present while the rollout's end waits for a report that is up to date
     */
    @MessageType(value = "internal.task.disruption.v1", on = Topic.TASKS)
    record MeasureDisruption(
            String clusterId,
            String id,
            String rolloutId,
            Duration missed,
            boolean idle,
            @Nullable Instant finishingSince)
            implements Task {}

    /** Asks the API server whether Slipway may delete pods in a namespace. It writes nothing to the cluster. */
    @MessageType(value = "internal.task.pod-deletion.v1", on = Topic.TASKS)
    record ReviewPodDeletion(String clusterId, String id, String namespace) implements Task {}
}
