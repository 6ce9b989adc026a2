/** Measures what a rollout does to the workloads: their evictions, and their time without a ready pod. */
@NullMarked
package dev.slipway.executor.disruption;

import org.jspecify.annotations.NullMarked;
