package dev.slipway.contracts.fleet;

import dev.slipway.contracts.Limits;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.rollout.Freeze;
import dev.slipway.contracts.rollout.Schedule;
import dev.slipway.contracts.rollout.Window;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster's owner allows, whatever a rollout asks for.
 *
 * @param maxWorkersOut the most workers that may be out at once; absent leaves it to each rollout
 * @param runPlansIn the namespace whose Plans Slipway runs in place of system-upgrade-controller
 * @param windows nodes start only in one of these, if there are any, and only if the rollout's own schedule allows it too
 */
public record Policy(
        @Nullable Concurrency maxWorkersOut, @Nullable String runPlansIn, List<Window> windows, List<Freeze> freezes) {
    public static final Policy NONE = new Policy(null);

    public Policy {
        windows = Limits.atMost(50, "windows", windows);
        freezes = Limits.atMost(100, "freezes", freezes);
        if (runPlansIn != null && !runPlansIn.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
            throw new IllegalArgumentException(
                    "'" + Words.excerpt(runPlansIn, 80) + "' is not a namespace: expected one like system-upgrade");
        }
    }

    public Policy(@Nullable Concurrency maxWorkersOut) {
        this(maxWorkersOut, null);
    }

    public Policy(@Nullable Concurrency maxWorkersOut, @Nullable String runPlansIn) {
        this(maxWorkersOut, runPlansIn, List.of(), List.of());
    }

    /** How many of this many workers may be out, where some number was asked for. */
    public int workerLimit(int asked, int workers) {
        return maxWorkersOut == null ? asked : Math.min(asked, maxWorkersOut.outOf(workers));
    }

    /** Why the cluster lets no node start now, whatever the rollout. */
    public Optional<Schedule.Closure> closureAt(Instant now) {
        return Schedule.closureAt(windows, freezes, now).map(closure -> closure.by("the cluster's policy"));
    }
}
