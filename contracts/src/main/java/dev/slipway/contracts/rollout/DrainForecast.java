package dev.slipway.contracts.rollout;

import dev.slipway.contracts.ReasonCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one node's drain would do.
 *
 * @param pods the pods that would be evicted, each as {@code namespace/name}. Only a preview lists them, and a very
 *     large preview omits some
 * @param blockedBy the code of the check that would block or delay the drain
 * @param autoBatch with a worker concurrency of {@code auto}, the workers of a stage that have the same number would go
 *     together. It is forecast only for a rollout's first workers
 * @param outages how many workloads it would leave without a ready pod
 * @param down those workloads. A plan lists at most 100, over all of its nodes
 */
public record DrainForecast(
        int evictions,
        List<String> pods,
        @Nullable ReasonCode blockedBy,
        @Nullable Integer autoBatch,
        int outages,
        List<ExpectedOutage> down) {
    public DrainForecast {
        pods = List.copyOf(pods);
        down = List.copyOf(down);
    }
}
