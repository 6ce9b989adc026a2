package dev.slipway.cli.command;

import dev.slipway.cli.client.Gateway;
import dev.slipway.cli.exit.Failure;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Policy;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.rollout.Freeze;
import dev.slipway.formats.text.Times;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A cluster's policy. What no flag names stays as it is. */
final class PolicyFlags {
    private static final String NONE = "none";

    @Option(
            names = "--max-workers-out",
            paramLabel = "N|N%|none",
            description = "Cap every rollout's worker concurrency, or lift the cap.")
    private @Nullable String maxWorkersOut;

    @Option(
            names = "--run-plans",
            paramLabel = "NAMESPACE|none",
            description = "Run this namespace's Plans in place of system-upgrade-controller, or stop that.")
    private @Nullable String runPlans;

    @Option(
            names = "--window",
            paramLabel = "WINDOW|none",
            description =
                    "Let nodes start only then, such as 'mon-fri 22:00-04:00 Europe/Berlin'. May be repeated; replaces the cluster's windows.")
    private List<String> windows = new ArrayList<>();

    @Option(
            names = "--freeze",
            paramLabel = "DAYS|none",
            description =
                    "Let no node start then, such as '2026-12-20..2027-01-03 Europe/Berlin'. May be repeated; adds to the cluster's freezes, which none lifts.")
    private List<String> freezes = new ArrayList<>();

    /** Null if no flag is given. */
    @Nullable
    Policy appliedTo(Supplier<Policy> current) {
        if (maxWorkersOut == null && runPlans == null && windows.isEmpty() && freezes.isEmpty()) {
            return null;
        }
        Policy before = current.get();
        return Failure.checked(() -> new Policy(
                maxWorkersOut == null
                        ? before.maxWorkersOut()
                        : maxWorkersOut.equals(NONE) ? null : Concurrency.parse(maxWorkersOut),
                runPlans == null ? before.runPlansIn() : runPlans.equals(NONE) ? null : runPlans,
                windows.isEmpty()
                        ? before.windows()
                        : parsed(windows, Times::window).toList(),
                freezesAfter(before.freezes())));
    }

    /** Whoever adds one freeze must not lift another by it. */
    private List<Freeze> freezesAfter(List<Freeze> before) {
        Map<String, Freeze> byDays = new LinkedHashMap<>();
        Stream.concat(freezes.contains(NONE) ? Stream.empty() : before.stream(), parsed(freezes, Times::freeze))
                .forEach(freeze -> byDays.putIfAbsent(freeze.toString(), freeze));
        return List.copyOf(byDays.values());
    }

    private static <T> Stream<T> parsed(List<String> texts, Function<String, T> parser) {
        return texts.stream().filter(text -> !text.equals(NONE)).map(parser).distinct();
    }

    /** For a cluster that may be new. */
    @Nullable
    Policy appliedTo(Gateway gateway, String name) {
        return appliedTo(() -> gateway.clusters(Selector.EVERYTHING).stream()
                .filter(cluster -> cluster.name().equals(name))
                .map(Cluster::policy)
                .findFirst()
                .orElse(Policy.NONE));
    }

    /** Refuses bad values before anything is started, and returns whether there are any. */
    boolean check() {
        return appliedTo(() -> Policy.NONE) != null;
    }
}
