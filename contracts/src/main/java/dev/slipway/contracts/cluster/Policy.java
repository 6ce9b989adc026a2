package dev.slipway.contracts.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.contracts.schedule.Schedule;
import dev.slipway.contracts.schedule.Window;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The limits that a cluster's owner sets, whatever a rollout asks for.
 *
 * @param maxWorkersOut the most workers that may be out of service at once; absent leaves it to each rollout
 * @param runPlansIn the namespace whose Plans Slipway runs in place of system-upgrade-controller
 * @param windows maintenance windows. If there are any, nodes start only within one, and only if the rollout's own
 *     schedule allows it too
 * @param fleetFreezes for each fleet file's name, the freezes that the file set and may lift
 */
public record Policy(
        @Nullable Concurrency maxWorkersOut,
        @Nullable String runPlansIn,
        List<Window> windows,
        List<Freeze> freezes,
        @Nullable Map<String, List<Freeze>> fleetFreezes) {
    public static final Policy NONE = new Policy(null);

    static final int MAX_WINDOWS = 50;
    static final int MAX_FREEZES = 100;

    public Policy {
        Concurrency.checkFixed("the limit on workers out", maxWorkersOut);
        windows = Validation.atMost(MAX_WINDOWS, "windows", windows);
        freezes = Validation.atMost(MAX_FREEZES, "freezes", freezes);
        fleetFreezes = fleetFreezes == null || fleetFreezes.isEmpty() ? null : Map.copyOf(fleetFreezes);
        checkNamespace(runPlansIn);
    }

    public static void checkNamespace(@Nullable String runPlansIn) {
        if (runPlansIn != null && !runPlansIn.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
            throw new IllegalArgumentException("'" + MessageText.excerpt(runPlansIn, 80)
                    + "' is not a namespace: expected one like system-upgrade");
        }
    }

    public Policy(@Nullable Concurrency maxWorkersOut) {
        this(maxWorkersOut, null, List.of(), List.of(), null);
    }

    /** Describes each difference with its old and new value, such as {@code changes maxWorkersOut from 2 to 25%}. */
    public List<String> changesTo(Policy after) {
        return Stream.of(
                        change("maxWorkersOut", maxWorkersOut, after.maxWorkersOut),
                        change("runPlansIn", runPlansIn, after.runPlansIn),
                        change(
                                "windows",
                                windows.isEmpty() ? null : windows,
                                after.windows.isEmpty() ? null : after.windows),
                        freezes.stream()
                                .filter(old -> !old.isAmong(after.freezes))
                                .map(old -> "lifts the freeze " + old),
                        after.freezes.stream()
                                .filter(next -> !freezes.contains(next))
                                .map(next -> (next.isAmong(freezes) ? "changes the reason of" : "adds") + " the freeze "
                                        + next))
                .flatMap(Function.identity())
                .toList();
    }

    private static Stream<String> change(String field, @Nullable Object before, @Nullable Object after) {
        return Objects.equals(before, after)
                ? Stream.empty()
                : Stream.of("changes " + field + " from " + Objects.toString(before, "none") + " to "
                        + Objects.toString(after, "none"));
    }

    /** Caps the requested number of workers out of service, for a cluster with this many workers. */
    public int workerLimit(int requested, int workers) {
        return maxWorkersOut == null ? requested : Math.min(requested, maxWorkersOut.outOf(workers));
    }

    /** Returns the closed maintenance window or the freeze that keeps every node from starting now. */
    public Optional<Schedule.Closure> closureAt(Instant now) {
        return Schedule.closureAt(windows, freezes, now).map(closure -> closure.attributedTo("the cluster's policy"));
    }

    /** The worker limit for holds while no rollout sets one. */
    public Concurrency workersOutWithoutRollout() {
        return requireNonNullElse(maxWorkersOut, Concurrency.ONE);
    }
}
