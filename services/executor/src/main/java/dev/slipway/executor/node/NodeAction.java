package dev.slipway.executor.node;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.token.Token;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The next thing to do for a token. Each action changes at most one object, or pods that do not depend on each other,
 * so a crash leaves nothing half done.
 */
public sealed interface NodeAction {

    enum Cordon {
        SET,
        LEAVE,
        LIFT
    }

    /** The Node's annotations that change together with its mark. */
    record Annotations(Map<String, String> set, Set<String> removed) {}

    /** A compare-and-set on the Node as it was last read. */
    record WriteMark(Mark mark, Cordon cordon, Annotations annotations) implements NodeAction {}

    /** Evicts the pods that can be evicted now, and waits for the others. */
    record Evict(DrainOptions options) implements NodeAction {}

    /** Takes the pods out of their ReplicaSets, which then create replacements. Each write is a compare-and-set. */
    record DetachPods(List<PodVersion> pods) implements NodeAction {}

    /** Puts the node's detached pods back into their ReplicaSets, and removes the annotation of every surge. */
    record ReattachPods() implements NodeAction {}

    /** Creates the Job, always suspended. */
    record CreateJob(Token.Work work) implements NodeAction {}

    /** Resumes the Job that was last read, identified by its UID. */
    record ResumeJob() implements NodeAction {}

    /** Deletes the Job that was last read. A suspended Job is deleted only if it has not changed since. */
    record DeleteJob() implements NodeAction {}

    /** Force-deletes the pods of a deleted Job, without waiting for a kubelet that may never stop them. */
    record DeletePods() implements NodeAction {}

    /** Creates the Job that disarms the revert guard. It need not be suspended, because it never restarts a node. */
    record CreateDisarmJob(boolean runsNewVersion) implements NodeAction {}

    /** Deletes the disarming Job that was last read. */
    record DeleteDisarmJob() implements NodeAction {}

    /** Reconciles again when something changes, or after {@code atMost} if nothing does. */
    record Await(@Nullable Reason reason, Duration atMost) implements NodeAction {}

    /** Reports a failure to the planner. Nothing more happens until the planner recalls the token. */
    record Fail(Reason reason, List<String> log) implements NodeAction {}

    /** The token is closed. */
    record Done() implements NodeAction {}

    /**
     * Whether the action may be based on a Node or Job that has changed since it was read. A stalled executor acts on
     * stale data too, and the token protocol allows for that. But a failure pauses the rollout, and deleting pods has
     * no precondition.
     */
    default boolean isSafeOnStaleCache() {
        return switch (this) {
            case WriteMark conditional -> true;
            case Evict guardedByPdbs -> true;
            case CreateJob suspended -> true;
            case ResumeJob afterFreshReads -> true;
            case DeleteJob conditional -> true;
            case CreateDisarmJob harmless -> true;
            case DeleteDisarmJob conditional -> true;
            case Await await -> true;
            case DetachPods onlyUnderAnOpenMark -> false;
            case ReattachPods mayUndoALaterDrain -> false;
            case DeletePods unconditional -> false;
            case Fail fail -> false;
            case Done done -> false;
        };
    }
}
