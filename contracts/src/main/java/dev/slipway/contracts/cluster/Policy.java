package dev.slipway.contracts.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.contracts.schedule.Schedule;
import dev.slipway.contracts.schedule.Window;
import dev.slipway.contracts.spec.AlertGate;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.spec.Waiver;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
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
 * @param timeZone the zone of the windows that are in local time, whether the policy's or a rollout's
 * @param registry the prefix for {@code rancher/} images, unless a rollout names its own
 * @param pullSecrets are added to those of each rollout
 * @param drainRules go ahead of the rules of each rollout and hold
 * @param waivers are added to those of each rollout
 * @param alerts the alert gate of each rollout that has none of its own
 */
@GenerateBuilder
public record Policy(
        @Nullable Concurrency maxWorkersOut,
        @Nullable String runPlansIn,
        List<Window> windows,
        List<Freeze> freezes,
        @Nullable Map<String, List<Freeze>> fleetFreezes,
        @Nullable ZoneId timeZone,
        @Nullable String registry,
        List<String> pullSecrets,
        List<DrainRule> drainRules,
        List<Waiver> waivers,
        @Nullable AlertGate alerts) {
    public static final Policy NONE = new Policy(null);

    static final int MAX_WINDOWS = 50;
    static final int MAX_FREEZES = 100;

    public Policy {
        Concurrency.checkFixed("the limit on workers out", maxWorkersOut);
        windows = Validation.atMost(MAX_WINDOWS, "windows", windows);
        freezes = Validation.atMost(MAX_FREEZES, "freezes", freezes);
        fleetFreezes = fleetFreezes == null || fleetFreezes.isEmpty() ? null : Map.copyOf(fleetFreezes);
        checkNamespace(runPlansIn);
        if (timeZone != null) {
            windows = windows.stream()
                    .map(window -> window.inClusterZone(timeZone))
                    .toList();
        } else if (windows.stream().anyMatch(Window::isLocal)) {
            throw new IllegalArgumentException(
                    "a window in local time needs the cluster's time zone: give it with --time-zone, or as timeZone");
        }
        pullSecrets = new JobOptions(null, registry, pullSecrets, List.of(), false).pullSecrets();
        drainRules = Validation.atMost(DrainOptions.MAX_RULES, "drain rules", drainRules);
        waivers = Validation.atMost(Waiver.WAIVABLE.size(), "waivers", waivers);
    }

    public static void checkNamespace(@Nullable String runPlansIn) {
        if (runPlansIn != null && !runPlansIn.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
            throw new IllegalArgumentException("'" + MessageText.excerpt(runPlansIn, 80)
                    + "' is not a namespace: expected one like system-upgrade");
        }
    }

    public Policy(@Nullable Concurrency maxWorkersOut) {
        this(maxWorkersOut, null, List.of(), List.of(), null, null, null, List.of(), List.of(), List.of(), null);
    }

    /** Describes each difference with its old and new value, such as {@code changes maxWorkersOut from 2 to 25%}. */
    public List<String> changesTo(Policy after) {
        return Stream.of(
                        change("maxWorkersOut", maxWorkersOut, after.maxWorkersOut),
                        change("runPlansIn", runPlansIn, after.runPlansIn),
                        change("windows", windows, after.windows),
                        change("timeZone", timeZone, after.timeZone),
                        change("registry", registry, after.registry),
                        change("pullSecrets", pullSecrets, after.pullSecrets),
                        change(
                                "drainRules",
                                drainRules.stream().map(DrainRule::summary).toList(),
                                after.drainRules.stream()
                                        .map(DrainRule::summary)
                                        .toList()),
                        change("waivers", waivedChecks(), after.waivedChecks()),
                        change("alerts", alerts, after.alerts),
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

    public List<String> waivedChecks() {
        return waivers.stream().map(waiver -> waiver.check().wireName()).toList();
    }

    private static Stream<String> change(String field, @Nullable Object before, @Nullable Object after) {
        return textOf(before).equals(textOf(after))
                ? Stream.empty()
                : Stream.of("changes " + field + " from " + textOf(before) + " to " + textOf(after));
    }

    private static String textOf(@Nullable Object value) {
        return value == null || value.equals(List.of()) ? "none" : value.toString();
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
