package dev.slipway.executor.eviction;

import org.jspecify.annotations.Nullable;

/**
 * One pod of a workload, on any node, as the API server has just returned it.
 *
 * @param available whether it is Ready, has been so for its workload's minReadySeconds, and is in its EndpointSlices
 * @param surge its annotation, if a drain has detached it or is about to
 * @param state says why it is not available, and completes a sentence that begins with its name
 */
public record Replica(
        PodFacts pod, boolean available, @Nullable SurgeRecord surge, String state) {

    /** Whether its ReplicaSet no longer selects it, and so creates a replacement. */
    public boolean isDetached() {
        return surge != null && !pod.labels().containsKey(SurgeFacts.HASH_LABEL);
    }

    boolean isActive() {
        return !pod.terminating() && !pod.isFinished();
    }
}
