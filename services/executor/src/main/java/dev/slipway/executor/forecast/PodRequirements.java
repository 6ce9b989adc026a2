package dev.slipway.executor.forecast;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.executor.eviction.PodFacts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A pod and what it requires of a node.
 *
 * @param requests by resource, in thousandths; the pod also takes one of the node's pod slots
 * @param claims its PersistentVolumeClaims
 * @param runsToCompletion whether its containers may end for good, as those of a Job or a VM do
 */
public record PodRequirements(
        PodFacts pod,
        SchedulingConstraints constraints,
        Map<String, Long> requests,
        List<ObjectRef> claims,
        boolean runsToCompletion) {
    private static final Set<String> REPLICATED =
            Set.of("Deployment", "ReplicaSet", "StatefulSet", "ReplicationController");

    /** Whether its workload has no outage while this pod stays as it is. */
    boolean serves() {
        return pod.ready() && !pod.terminating() && !runsToCompletion;
    }

    /** Returns the pod's workload, if that would recreate the pod on another node. */
    public Optional<ObjectRef> replicaOf() {
        return Optional.ofNullable(pod.workload())
                .filter(workload -> pod.owner() == PodFacts.Owner.OTHER_CONTROLLER
                        && !workload.kind().equals("Job")
                        && !pod.isFinished()
                        && !pod.terminating());
    }

    /**
     * Whether the workload's status has a standard replica count. For a custom resource, only its pods show its health.
     */
    public static boolean hasReplicaCount(ObjectRef workload) {
        return REPLICATED.contains(workload.kind());
    }
}
