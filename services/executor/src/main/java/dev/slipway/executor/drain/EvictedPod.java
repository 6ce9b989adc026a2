package dev.slipway.executor.drain;

import dev.slipway.executor.eviction.PodFacts;
import io.fabric8.kubernetes.api.model.Pod;

/**
 * A pod that a drain has removed, as it was before the request.
 *
 * @param deleted whether it was deleted without the Eviction API
 */
public record EvictedPod(PodFacts facts, Pod pod, boolean deleted) {}
