package dev.slipway.cli.node;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.connection.GatewayConnector;
import dev.slipway.cli.flags.ClusterFlags;
import dev.slipway.cli.flags.ClustersFlag;
import dev.slipway.cli.flags.ExpiryFlag;
import dev.slipway.cli.flags.ReasonFlag;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.AccessView;
import dev.slipway.cli.view.HoldView;
import dev.slipway.cli.view.NodeRow;
import dev.slipway.client.AccessClient;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.access.ApiToken;
import dev.slipway.contracts.access.ApiTokenRequest;
import dev.slipway.contracts.access.IssuedApiToken;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.token.Hold;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "node",
        description =
                "List nodes, check their hosts, hold a drained node for maintenance, release it, or free a stuck drain token.",
        footer = {HoldCommand.EXAMPLE, ReleaseCommand.EXAMPLE},
        subcommands = {
            NodeCommands.ListAll.class,
            CheckCommand.class,
            HoldCommand.class,
            ReleaseCommand.class,
            NodeCommands.Holds.class,
            NodeCommands.FleetLockUrl.class
        })
public final class NodeCommands {
    private NodeCommands() {}

    /** Validates the name before anything is started, and before the name goes into a URL. */
    static void checkName(String node) {
        Failure.checked(() -> {
            Validation.objectName("a node's name", node);
            return node;
        });
    }

    @Command(
            name = "list",
            description = {
                "List nodes with their version, roles and state, and who holds them.",
                "Without --cluster or --clusters it lists the whole fleet."
            },
            footer = {"  slipway node list --cluster edge-1", "  slipway node list --clusters env=prod -o json"})
    static final class ListAll extends Subcommand {
        @Mixin
        private ClustersFlag clusters = new ClustersFlag();

        @Mixin
        private ClusterFlags targetFlags = new ClusterFlags();

        @Override
        public ExitCode run(Shell shell) {
            Selector selector = clusters.checked(targetFlags.target(), shell);
            try (GatewayConnection connection =
                    new GatewayConnector(shell, targetFlags.target()).open(ConnectionTarget.Need.RECORDS)) {
                GatewayClient gateway = connection.gateway();
                List<ClusterStatus> statuses = gateway.status(connection.cluster(), selector);
                List<NodeRow> rows = NodeRow.of(
                        statuses,
                        statuses.size() == 1
                                ? gateway.nodes(statuses.getFirst().cluster().id())
                                : gateway.nodes());
                print(shell, new Items<>(rows), NodeRow.table(rows));
                return ExitCode.DONE;
            }
        }
    }

    @Command(
            name = "holds",
            description = "List the holds, oldest first.",
            footer = "  slipway node holds --cluster edge-1 --all")
    static final class Holds extends Subcommand {
        @Option(names = "--all", description = "Also list the holds that ended recently.")
        private boolean all;

        @Mixin
        private ClusterFlags targetFlags = new ClusterFlags();

        @Override
        public ExitCode run(Shell shell) {
            try (GatewayConnection connection =
                    new GatewayConnector(shell, targetFlags.target()).open(ConnectionTarget.Need.RECORDS)) {
                List<Hold> holds = connection.gateway().holds(connection.cluster()).stream()
                        .filter(hold -> all || !hold.state().isFinished())
                        .toList();
                print(shell, new Items<>(holds), HoldView.list(holds, Instant.now()));
                return ExitCode.DONE;
            }
        }
    }

    @Command(
            name = "fleetlock-url",
            description = {
                "Create a FleetLock URL, which OS updaters such as Zincati ask before they reboot a node.",
                "The URL contains a new API token and is shown only once. The token can drain that cluster's nodes within the node budget, and do nothing else."
            },
            footer = "  slipway node fleetlock-url --cluster edge-1")
    static final class FleetLockUrl extends Subcommand {
        @Option(
                names = "--name",
                paramLabel = "NAME",
                description =
                        "Give the API token this name. Default: fleetlock-CLUSTER, with a number if that is taken.")
        private @Nullable String name;

        @Mixin
        private ExpiryFlag expiry = new ExpiryFlag();

        @Mixin
        private ReferenceFlag reference = new ReferenceFlag();

        @Mixin
        private ReasonFlag reason = new ReasonFlag();

        @Mixin
        private ClusterFlags targetFlags = new ClusterFlags();

        /** The JSON or YAML result. */
        record Result(String url, ApiToken apiToken) {}

        @Override
        public ExitCode run(Shell shell) {
            ConnectionTarget connectionTarget =
                    ConnectionTarget.of(targetFlags.target(), ConnectionTarget.Need.RECORDS, shell);
            if (connectionTarget.isStandalone()) {
                throw Failure.badInput("FleetLock needs a Slipway server that keeps running")
                        .withRemedy("start one with `slipway serve`, and give its --url");
            }
            try (GatewayConnection connection = reference
                    .because(reason.text())
                    .connector(shell, targetFlags.target())
                    .open(connectionTarget)) {
                AccessClient access = new AccessClient(connection.gateway());
                Cluster cluster = connection.requireCluster();
                IssuedApiToken issued = access.create(Failure.checked(() -> new ApiTokenRequest(
                        name != null ? name : freeName(cluster, access.tokens()),
                        ApiRole.AGENT,
                        null,
                        cluster.id(),
                        expiry.value())));
                String url = connection.gateway().fleetLockUrl(issued.secret()).toString();
                shell.err().print(AccessView.created(issued.apiToken()));
                print(shell, new Result(url, issued.apiToken()), List.of(StyledLine.of(url)));
                return ExitCode.DONE;
            }
        }

        private static String freeName(Cluster cluster, List<ApiToken> tokens) {
            Set<String> taken = tokens.stream().map(ApiToken::name).collect(Collectors.toSet());
            String wanted =
                    "fleetlock-" + cluster.name().toLowerCase(Locale.ROOT).replace('_', '-');
            String free = wanted;
            for (int number = 2; taken.contains(free); number++) {
                free = wanted + "-" + number;
            }
            return free;
        }
    }
}
