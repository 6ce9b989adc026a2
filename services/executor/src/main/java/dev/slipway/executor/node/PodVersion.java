package dev.slipway.executor.node;

import dev.slipway.contracts.ObjectRef;

/** A pod as it was read. A write that names the resource version fails if the pod has changed since. */
public record PodVersion(ObjectRef ref, String resourceVersion) {}
