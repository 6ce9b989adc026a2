package dev.slipway.contracts.fleet;

import org.jspecify.annotations.Nullable;

/**
 * What a cluster's owner allows, whatever a rollout asks for.
 *
 * @param maxWorkersOut the most workers that may be out at once; absent leaves it to each rollout
 */
public record Policy(@Nullable Concurrency maxWorkersOut) {

    public static final Policy NONE = new Policy(null);
}
