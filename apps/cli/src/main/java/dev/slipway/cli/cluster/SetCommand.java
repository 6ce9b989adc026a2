package dev.slipway.cli.cluster;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.cli.flags.ClusterPolicyFlags;
import dev.slipway.cli.flags.ClustersFlag;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.flags.TargetFlags;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.UpdateClusterRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.contracts.fleet.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "set",
        description = {
            "Change a cluster's name, labels or policy.",
            "With --clusters or --all it changes many clusters, says what changed in each, and exits with 1 if only some could be changed."
        },
        footer = {
            "  slipway cluster set edge-1 --label tier=canary --max-workers-out 25%%",
            "  slipway cluster set --clusters env=prod --freeze 2026-12-20..2027-01-03"
        })
final class SetCommand extends Subcommand {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "The name of the cluster.")
    private @Nullable String name;

    @Mixin
    private ClustersFlag clusters = new ClustersFlag();

    @Option(names = "--all", description = "Change every cluster.")
    private boolean all;

    @Option(names = "--name", paramLabel = "NAME", description = "Rename the cluster to this.")
    private @Nullable String newName;

    @Option(names = "--label", paramLabel = "KEY=VALUE", description = "Add or replace a label. May be repeated.")
    private Map<String, String> labels = new HashMap<>();

    @Option(
            names = "--remove-label",
            paramLabel = "KEY",
            description = "Remove the label with this key. May be repeated.")
    private List<String> removedLabels = new ArrayList<>();

    @Mixin
    private ClusterPolicyFlags policy = new ClusterPolicyFlags();

    @Mixin
    private ReferenceFlag reference = new ReferenceFlag();

    @Mixin
    private TargetFlags targetFlags = new TargetFlags();

    /** One item of the JSON or YAML result for many clusters. */
    record Outcome(
            String cluster, List<String> changes, @Nullable String error) {
        StyledLine summary() {
            return error != null
                    ? StyledLine.of("failed: " + error, Style.BAD)
                    : changes.isEmpty()
                            ? StyledLine.of("unchanged", Style.DIM)
                            : StyledLine.of(String.join("; ", changes));
        }
    }

    @Override
    public ExitCode run(Shell shell) {
        if (Stream.of(name != null, clusters.isGiven(), all)
                        .filter(given -> given)
                        .count()
                != 1) {
            throw Failure.badInput("give exactly one of a cluster's NAME, --clusters and --all");
        }
        boolean dependent = policy.dependsOnCurrentPolicy();
        if (request(dependent ? null : policy.patch()).equals(new UpdateClusterRequest(null, Map.of(), List.of(), null))
                && !dependent) {
            throw Failure.badInput("nothing to change")
                    .withRemedy(
                            "give --name, --label, --remove-label, or a policy option such as --window; --help lists them all");
        }
        TargetOptions target = targetFlags.targetFor(name);
        Selector selector = name == null ? selector(target, shell) : Selector.EVERYTHING;
        try (GatewayConnection connection =
                reference.because(policy.reason()).connector(shell, target).open(ConnectionTarget.Need.RECORDS)) {
            if (name == null) {
                return updateEach(shell, connection.gateway(), selector);
            }
            Policy current = dependent ? connection.gateway().cluster(name).policy() : Policy.NONE;
            Cluster cluster = connection.gateway().update(name, request(policy.patchFor(current)));
            print(shell, cluster, List.of(StyledLine.of("Updated " + cluster.name() + ".")));
            return ExitCode.DONE;
        }
    }

    private UpdateClusterRequest request(@Nullable PolicyPatch patch) {
        return Failure.checked(() -> new UpdateClusterRequest(newName, labels, removedLabels, patch));
    }

    /** An empty selector is refused because it is what an unset shell variable gives. */
    private Selector selector(TargetOptions target, Shell shell) {
        if (newName != null) {
            throw Failure.badInput("--name renames one cluster, so it needs that cluster's NAME");
        }
        Selector selector = clusters.checked(target, shell);
        if (all) {
            ClustersFlag.requireInventory("--all", target, shell);
        } else if (selector.equals(Selector.EVERYTHING)) {
            throw Failure.badInput("the selector of --clusters is empty; nothing was changed")
                    .withRemedy("to change every cluster, give --all instead");
        }
        return selector;
    }

    private ExitCode updateEach(Shell shell, GatewayClient gateway, Selector selector) {
        List<Cluster> selected = gateway.clusters(selector);
        if (selected.isEmpty()) {
            throw ClustersFlag.noMatch(selector);
        }
        List<Outcome> outcomes = new ArrayList<>();
        List<Failure> failures = new ArrayList<>();
        for (Cluster before : selected) {
            if (!failures.isEmpty() && failures.getLast().exitCode() == ExitCode.UNAVAILABLE) {
                // Every further request would wait for the same timeout, or be refused for the same credentials.
                outcomes.add(new Outcome(before.name(), List.of(), "not tried after the previous failure"));
                continue;
            }
            try {
                UpdateClusterRequest request = request(policy.patchFor(before.policy()));
                outcomes.add(new Outcome(before.name(), changes(before, gateway.update(before.id(), request)), null));
            } catch (Failure failure) {
                failures.add(failure);
                outcomes.add(new Outcome(before.name(), List.of(), failure.message()));
            }
        }
        Table table = new Table();
        outcomes.forEach(outcome -> table.row(outcome.cluster(), outcome.summary()));
        long changed = outcomes.stream()
                .filter(outcome -> !outcome.changes().isEmpty())
                .count();
        StyledLine total =
                StyledLine.of("Changed " + changed + " of " + MessageText.count(outcomes.size(), "cluster") + ".");
        print(
                shell,
                new Items<>(outcomes),
                Stream.concat(table.lines().stream(), Stream.of(total)).toList());
        if (outcomes.stream().allMatch(outcome -> outcome.error() != null)) {
            throw failures.getFirst();
        }
        return failures.isEmpty() ? ExitCode.DONE : ExitCode.UNFINISHED;
    }

    private static List<String> changes(Cluster before, Cluster after) {
        Stream<String> ofLabels = Stream.concat(before.labels().keySet().stream(), after.labels().keySet().stream())
                .distinct()
                .sorted()
                .filter(key ->
                        !Objects.equals(before.labels().get(key), after.labels().get(key)))
                .map(key -> !after.labels().containsKey(key)
                        ? "removes the label " + key + "=" + before.labels().get(key)
                        : !before.labels().containsKey(key)
                                ? "adds the label " + key + "=" + after.labels().get(key)
                                : "changes the label " + key + " from "
                                        + before.labels().get(key) + " to "
                                        + after.labels().get(key));
        return Stream.concat(ofLabels, before.policy().changesTo(after.policy()).stream())
                .toList();
    }
}
