package dev.slipway.cli.flags;

import dev.slipway.client.Failure;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.AlertGate;
import dev.slipway.contracts.spec.ConditionGate;
import dev.slipway.contracts.spec.Gates;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for the optional gates, the datastore snapshot and the revert guard. */
@HelpSection(HelpSection.Subject.GATES)
final class HealthFlags {
    @Option(
            names = "--prometheus",
            paramLabel = "URL",
            description = "Start no node while this Prometheus has an alert firing.")
    private @Nullable String prometheus;

    @Option(
            names = "--alerts",
            paramLabel = "SELECTOR",
            description =
                    "Count only the alerts with these labels, such as severity=critical. Needs --prometheus. Default: all but Watchdog and InfoInhibitor.")
    private @Nullable Selector alerts;

    @Option(
            names = "--alerts-cluster-label",
            paramLabel = "LABEL",
            description =
                    "Count only the alerts in which this label has the cluster's name, for a Prometheus that watches many clusters. Needs --prometheus.")
    private @Nullable String clusterLabel;

    @Option(
            names = "--condition",
            paramLabel = "CONDITION",
            description =
                    "Start no node unless this object has this status condition, such as deployments.apps/shop/web=Available. May be repeated.")
    private List<ConditionGate> conditions = new ArrayList<>();

    @Option(
            names = "--gate-timeout",
            paramLabel = "DURATION",
            description = "Pause the rollout if a gate stays closed for longer than this. Default: no limit.")
    private @Nullable Duration timeout;

    @Option(
            names = "--approve-irreversible",
            description = "Wait for `slipway rollout approve` at each point of no return, which the plan names.")
    private boolean approveIrreversible;

    @Option(
            names = "--snapshot",
            negatable = true,
            description =
                    "Take a snapshot of etcd or SQLite before the first server, and refuse the rollout if that is impossible; --no-snapshot takes none. Default: take one if the cluster can.")
    private @Nullable Boolean snapshot;

    @Option(
            names = "--revert",
            negatable = true,
            description =
                    "Have a node put its old version back if the new one does not come up; --no-revert leaves it down. Default: wherever the binary alone is a safe way back.")
    private @Nullable Boolean revert;

    @Option(
            names = "--revert-after",
            paramLabel = "DURATION",
            description =
                    "How long the new version has to come up. Default: two thirds of --node-timeout, and at least 5m.")
    private @Nullable Duration revertAfter;

    /** Applies the flags to a spec's gates. Conditions are added to those of the file. */
    Gates appliedTo(Gates gates) {
        Optional<AlertGate> inTheFile = Optional.ofNullable(gates.alerts());
        Optional<String> url = Optional.ofNullable(prometheus).or(() -> inTheFile.map(AlertGate::url));
        if ((alerts != null || clusterLabel != null) && url.isEmpty()) {
            throw Failure.badInput((alerts != null ? "--alerts" : "--alerts-cluster-label") + " needs --prometheus");
        }
        String label = clusterLabel != null
                ? clusterLabel
                : inTheFile.map(AlertGate::clusterLabel).orElse(null);
        Selector selector =
                alerts != null ? alerts : inTheFile.map(AlertGate::selector).orElse(null);
        return new Gates(
                url.map(given -> new AlertGate(given, selector, label)).orElse(null),
                Stream.concat(gates.conditions().stream(), conditions.stream())
                        .distinct()
                        .toList(),
                timeout == null ? gates.timeout() : timeout,
                approveIrreversible || gates.waitsAtPointOfNoReturn());
    }

    @Nullable
    Boolean snapshotOr(@Nullable Boolean inTheFile) {
        return snapshot == null ? inTheFile : snapshot;
    }

    @Nullable
    Boolean revertOr(@Nullable Boolean inTheFile) {
        return revert == null ? inTheFile : revert;
    }

    @Nullable
    Duration revertAfterOr(@Nullable Duration inTheFile) {
        return revertAfter == null ? inTheFile : revertAfter;
    }
}
