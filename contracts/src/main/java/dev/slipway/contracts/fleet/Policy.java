package dev.slipway.contracts.fleet;

import dev.slipway.contracts.Words;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster's owner allows, whatever a rollout asks for.
 *
 * @param maxWorkersOut the most workers that may be out at once; absent leaves it to each rollout
 * @param runPlansIn the namespace whose Plans Slipway runs in place of system-upgrade-controller
 */
public record Policy(
        @Nullable Concurrency maxWorkersOut, @Nullable String runPlansIn) {
    public static final Policy NONE = new Policy(null);

    public Policy {
        if (runPlansIn != null && !runPlansIn.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
            throw new IllegalArgumentException(
                    "'" + Words.excerpt(runPlansIn, 80) + "' is not a namespace: expected one like system-upgrade");
        }
    }

    public Policy(@Nullable Concurrency maxWorkersOut) {
        this(maxWorkersOut, null);
    }
}
