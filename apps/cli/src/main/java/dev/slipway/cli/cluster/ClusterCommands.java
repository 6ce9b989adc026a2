package dev.slipway.cli.cluster;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.DirectCluster;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.connection.GatewayConnector;
import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.cli.flags.ClusterPolicyFlags;
import dev.slipway.cli.flags.ReasonFlag;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.flags.TargetFlags;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.ClusterView;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Selector;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cluster",
        description = "Manage the inventory of clusters, with their labels and policy.",
        footer = {"  slipway cluster add edge-1 --kubeconfig edge-1.yaml --label region=eu", "  slipway cluster list"},
        subcommands = {
            ClusterCommands.Add.class,
            ImportCommand.class,
            ExportCommand.class,
            ClusterCommands.ListAll.class,
            ClusterCommands.Show.class,
            SetCommand.class,
            ClusterCommands.Remove.class,
            AccountCommands.PrintManifest.class,
            AccountCommands.PrintKubeconfig.class
        })
public final class ClusterCommands {
    private ClusterCommands() {}

    @Command(
            name = "add",
            description = {
                "Add a cluster, or give it new credentials.",
                "A Slipway server receives one context of the kubeconfig, with the content of the files that it names. It runs no exec plugins. Standalone mode needs no such step, as it adds its cluster under the context's name."
            },
            footer = "  slipway cluster add edge-1 --kubeconfig edge-1.yaml --label region=eu")
    static final class Add extends Subcommand {
        @Parameters(
                paramLabel = "NAME",
                description = "The name for the cluster, of up to 63 letters, digits, '.', '_' and '-'.")
        private String name = "";

        @Option(
                names = "--label",
                paramLabel = "KEY=VALUE",
                description = "Give the cluster this label. May be repeated.")
        private Map<String, String> labels = new HashMap<>();

        @Mixin
        private ClusterPolicyFlags policy = new ClusterPolicyFlags();

        @Mixin
        private ReferenceFlag reference = new ReferenceFlag();

        @Mixin
        private TargetFlags targetFlags = new TargetFlags();

        @Override
        public ExitCode run(Shell shell) {
            TargetOptions target = targetFlags.targetFor(name);
            ConnectionTarget connectionTarget = ConnectionTarget.of(target, ConnectionTarget.Need.CREDENTIALS, shell);
            String kubeconfig =
                    DirectCluster.textFor(connectionTarget, DirectCluster.find(target, shell.environment()));
            AddClusterRequest request =
                    Failure.checked(() -> new AddClusterRequest(name, kubeconfig, labels, policy.patch()));
            try (GatewayConnection connection = reference
                    .because(policy.reason())
                    .connector(shell, target)
                    .openWithoutRegistering(connectionTarget)) {
                Cluster cluster = connection.gateway().add(request);
                print(
                        shell,
                        cluster,
                        List.of(StyledLine.of("Added " + cluster.name() + ": " + ClusterView.summary(cluster) + ".")));
            }
            return ExitCode.DONE;
        }
    }

    @Command(name = "list", description = "List the clusters.", footer = "  slipway cluster list --selector region=eu")
    static final class ListAll extends Subcommand {
        @Option(
                names = {"-l", "--selector"},
                paramLabel = "SELECTOR",
                description = "List only the clusters that match this label selector, in kubectl's syntax.")
        private Selector selector = Selector.EVERYTHING;

        @Mixin
        private TargetFlags targetFlags = new TargetFlags();

        @Override
        public ExitCode run(Shell shell) {
            try (GatewayConnection connection =
                    new GatewayConnector(shell, targetFlags.targetFor(null)).open(ConnectionTarget.Need.RECORDS)) {
                List<Cluster> clusters = connection.gateway().clusters(selector);
                print(shell, new Items<>(clusters), ClusterView.list(clusters));
            }
            return ExitCode.DONE;
        }
    }

    @Command(name = "show", description = "Show a cluster and its nodes.", footer = "  slipway cluster show edge-1")
    static final class Show extends Subcommand {
        @Parameters(
                paramLabel = "NAME",
                arity = "0..1",
                description = "The name of the cluster. Default: the only cluster, if there is just one.")
        private @Nullable String name;

        @Mixin
        private TargetFlags targetFlags = new TargetFlags();

        /** The JSON or YAML result. */
        record Result(Cluster cluster, List<Node> nodes) {}

        @Override
        public ExitCode run(Shell shell) {
            try (GatewayConnection connection =
                    new GatewayConnector(shell, targetFlags.targetFor(name)).open(ConnectionTarget.Need.RECORDS)) {
                Cluster cluster = name == null
                        ? connection.requireCluster()
                        : connection.gateway().cluster(name);
                List<Node> nodes = connection.gateway().nodes(cluster.id());
                print(shell, new Result(cluster, nodes), ClusterView.show(cluster, nodes, Instant.now()));
            }
            return ExitCode.DONE;
        }
    }

    @Command(
            name = "remove",
            description = {
                "Remove a cluster and its credentials from the inventory.",
                "No node is touched. The cluster's rollouts reappear if it is added again."
            },
            footer = "  slipway cluster remove edge-1")
    static final class Remove extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The name of the cluster.")
        private String name = "";

        @Option(
                names = "--force",
                description =
                        "Remove it even if a rollout or a hold is unfinished. Nodes that are out of service stay out.")
        private boolean force;

        @Mixin
        private ReferenceFlag reference = new ReferenceFlag();

        @Mixin
        private ReasonFlag reason = new ReasonFlag();

        @Mixin
        private TargetFlags targetFlags = new TargetFlags();

        @Override
        public ExitCode run(Shell shell) {
            TargetOptions target = targetFlags.targetFor(name);
            try (GatewayConnection connection = reference
                    .because(reason.text())
                    .connector(shell, target)
                    .openWithoutRegistering(ConnectionTarget.of(target, ConnectionTarget.Need.RECORDS, shell))) {
                Cluster cluster = connection.gateway().cluster(name);
                connection.gateway().remove(cluster.id(), force);
                print(shell, cluster, List.of(StyledLine.of("Removed " + cluster.name() + ". No node was touched.")));
            }
            return ExitCode.DONE;
        }
    }
}
