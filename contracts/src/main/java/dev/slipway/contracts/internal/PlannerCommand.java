package dev.slipway.contracts.internal;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.rollout.RolloutSpec;
import org.jspecify.annotations.Nullable;

/** What the planner can be asked. */
public sealed interface PlannerCommand extends Command {

    String clusterId();

    @Override
    default String partitionKey() {
        return clusterId();
    }

    /**
     * Checks the spec against the cluster and, unless it is a dry run, starts or queues a rollout. A dry run is accepted
     * with its plan even if that has blockers, unless the cluster could not be examined. A spec that equals an unfinished
     * rollout's is answered with that rollout.
     *
     * @param clusterRevision the revision that the caller saw; the planner does not judge by an older one
     */
    @MessageType(value = "internal.rollout.start.v1", on = Topic.PLANNER_COMMANDS)
    record StartRollout(Header header, String clusterId, long clusterRevision, RolloutSpec spec, boolean dryRun)
            implements PlannerCommand {}

    /**
     * Steers an unfinished rollout.
     *
     * @param node the one to skip, or to retry; a retry with none takes every failed node
     * @param reason the operator's words, for the record
     * @param dryRun whether only to answer, with the plan of what would be left
     */
    @MessageType(value = "internal.rollout.control.v1", on = Topic.PLANNER_COMMANDS)
    record ControlRollout(
            Header header,
            String clusterId,
            String rolloutId,
            Verb verb,
            @Nullable String node,
            @Nullable String reason,
            boolean dryRun)
            implements PlannerCommand {}

    /** Has a node's tokens closed without waiting for their Jobs or for its health, and pauses the running rollout. */
    @MessageType(value = "internal.token.override.v1", on = Topic.PLANNER_COMMANDS)
    record OverrideToken(Header header, String clusterId, String node, String reason) implements PlannerCommand {}

    enum Verb implements WireName {
        PAUSE,
        /** Refused while a node is failed: that takes a retry or a skip. */
        RESUME,
        ABORT,
        /** Gives failed or skipped nodes another attempt, and resumes once none is failed. */
        RETRY,
        /** Leaves a node out, and resumes if that was the last failed one. */
        SKIP
    }
}
