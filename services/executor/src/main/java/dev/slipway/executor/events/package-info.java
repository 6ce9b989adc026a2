/** Leaves Kubernetes Events on the Nodes and workloads that Slipway disturbs. */
@NullMarked
package dev.slipway.executor.events;

import org.jspecify.annotations.NullMarked;
