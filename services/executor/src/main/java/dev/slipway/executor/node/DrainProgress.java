package dev.slipway.executor.node;

import dev.slipway.contracts.Reason;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The progress of a drain. */
public sealed interface DrainProgress {
    /**
     * Pods are left on the node.
     *
     * @param reason absent until the pods have been listed
     * @param migrationTime how long KubeVirt may take to migrate the virtual machines that are left
     */
    record Waiting(@Nullable Reason reason, Duration migrationTime) implements DrainProgress {
        public Waiting(@Nullable Reason reason) {
            this(reason, Duration.ZERO);
        }
    }

    /** An eviction was refused for good, so the drain fails. */
    record PermanentlyRefused(Reason reason) implements DrainProgress {}

    /** These pods carry the annotation of a surge, and are to be taken out of their ReplicaSets next. */
    record ReadyToDetach(List<PodVersion> pods) implements DrainProgress {}

    /** The cluster has refused to put a detached pod back into its ReplicaSet. */
    record ReattachRefused(Reason reason) implements DrainProgress {}

    record Drained() implements DrainProgress {}
}
