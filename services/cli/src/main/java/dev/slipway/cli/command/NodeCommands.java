package dev.slipway.cli.command;

import dev.slipway.cli.connection.Connection;
import dev.slipway.cli.connection.Connector;
import dev.slipway.cli.connection.Place;
import dev.slipway.cli.exit.ExitCode;
import dev.slipway.cli.exit.Failure;
import dev.slipway.cli.terminal.Line;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.view.HoldView;
import dev.slipway.contracts.Limits;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.token.Hold;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "node",
        description = "Borrow a drained node under the cluster's budget, give it back, or free a stuck drain token.",
        footer = {HoldCommand.EXAMPLE, ReleaseCommand.EXAMPLE},
        subcommands = {
            HoldCommand.class,
            ReleaseCommand.class,
            NodeCommands.Holds.class,
            NodeCommands.FleetLockUrl.class
        })
public final class NodeCommands {
    private NodeCommands() {}

    /** Before anything is started, and before the name goes into a URL. */
    static void checkName(String node) {
        Failure.checked(() -> {
            Limits.objectName("a node's name", node);
            return node;
        });
    }

    @Command(
            name = "holds",
            description = "List the holds, in the order in which they were asked for.",
            footer = "  slipway node holds --cluster edge-1 --all")
    static final class Holds extends Subcommand {
        @Option(names = "--all", description = "Also list the latest that have ended.")
        private boolean all;

        @Mixin
        private ClusterFlags where = new ClusterFlags();

        @Override
        public ExitCode run(Shell shell) {
            try (Connection connection = new Connector(shell, where.target(), null).open(Place.Need.RECORDS)) {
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
                "Print the base URL at which a cluster's OS updaters, such as Zincati, ask before they reboot.",
                "It holds a secret that lets its bearer drain that cluster's nodes, within the budget, and do nothing else."
            },
            footer = "  slipway node fleetlock-url --cluster edge-1")
    static final class FleetLockUrl extends Subcommand {
        @Mixin
        private ClusterFlags where = new ClusterFlags();

        /** The result for programs. */
        record Result(String url) {}

        @Override
        public ExitCode run(Shell shell) {
            Place place = Place.of(where.target(), Place.Need.RECORDS, shell);
            if (place.isOneShot()) {
                throw Failure.badInput("FleetLock needs an installation that keeps running")
                        .withRemedy("start one with `slipway serve`, and give its --url");
            }
            try (Connection connection = new Connector(shell, where.target(), null).open(place)) {
                String url = connection
                        .gateway()
                        .fleetLockUrl(connection.theCluster().id())
                        .toString();
                print(shell, new Result(url), List.of(Line.of(url)));
                return ExitCode.DONE;
            }
        }
    }
}
