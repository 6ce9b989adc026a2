package dev.slipway.cli.command;

import dev.slipway.cli.client.Gateway;
import dev.slipway.cli.exit.Failure;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Policy;
import dev.slipway.contracts.fleet.Selector;
import java.util.function.Supplier;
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

    /** Null if no flag is given. */
    @Nullable
    Policy appliedTo(Supplier<Policy> current) {
        if (maxWorkersOut == null && runPlans == null) {
            return null;
        }
        Policy before = current.get();
        return Failure.checked(() -> new Policy(
                maxWorkersOut == null
                        ? before.maxWorkersOut()
                        : maxWorkersOut.equals(NONE) ? null : Concurrency.parse(maxWorkersOut),
                runPlans == null ? before.runPlansIn() : runPlans.equals(NONE) ? null : runPlans));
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
