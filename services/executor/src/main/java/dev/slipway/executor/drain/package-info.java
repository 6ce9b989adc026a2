/** Drains a node through the Kubernetes API. */
@NullMarked
package dev.slipway.executor.drain;

import org.jspecify.annotations.NullMarked;
