package dev.slipway.cli.command;

import dev.slipway.cli.client.Gateway;
import dev.slipway.cli.connection.Connection;
import dev.slipway.cli.connection.Place;
import dev.slipway.cli.exit.ExitCode;
import dev.slipway.cli.exit.Failure;
import dev.slipway.cli.terminal.Line;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.view.StatusView;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.ReleaseRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "node",
        description = "Act on one node's drain token.",
        footer = NodeCommands.EXAMPLE,
        subcommands = NodeCommands.Release.class)
public final class NodeCommands {
    static final String EXAMPLE = "  slipway node release worker-3 --cluster edge-1 --override --reason 'dead disk'";

    private NodeCommands() {}

    @Command(
            name = "release",
            description = {
                "Free a stuck drain token, whatever state its node is in.",
                "Its Job is deleted, Slipway's cordon is lifted, and a running rollout pauses."
            },
            footer = EXAMPLE)
    static final class Release extends Subcommand {
        private static final Duration POLL = Duration.ofMillis(200);

        @Parameters(paramLabel = "NODE", description = "The node that holds the token.")
        private String node = "";

        @Option(names = "--override", description = "Do not wait for the Job to end or the node to be healthy.")
        private boolean override;

        @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the record.")
        private String reason = "";

        @Option(
                names = "--timeout",
                paramLabel = "DURATION",
                description = "Stop waiting for the token to close after this long, and exit 1. Default: 1m.")
        private Duration timeout = Duration.ofMinutes(1);

        @Mixin
        NeverAsks neverAsks = new NeverAsks();

        @Mixin
        private ReferenceFlag reference = new ReferenceFlag();

        @Mixin
        private ClusterFlags where = new ClusterFlags();

        @Override
        public ExitCode run(Shell shell) {
            if (!override) {
                throw Failure.badInput("a rollout's token closes by itself once its node is healthy")
                        .withRemedy("to free a stuck one, give --override and --reason");
            }
            ReleaseRequest request = Failure.checked(() -> new ReleaseRequest(override, reason, null));
            try (Connection connection =
                    reference.connector(shell, where.target()).open(Place.Need.CLUSTER)) {
                Gateway gateway = connection.gateway();
                String cluster = connection.theCluster().id();
                connection.requireNoOtherWork(cluster);
                gateway.release(cluster, node, request);
                connection.startWork(cluster);
                boolean closed =
                        shell.during("Closing the drain token of " + node, () -> awaitClosed(gateway, cluster));
                ClusterStatus status = gateway.status(cluster).getFirst();
                prose(shell)
                        .print(
                                closed
                                        ? Line.of("The drain token of " + node + " is released.", Style.GOOD)
                                        : Line.of(
                                                "The override is recorded, but the token has not closed within "
                                                        + Words.duration(timeout) + ".",
                                                Style.WARNING));
                print(shell, status, StatusView.of(List.of(status), null, connection::command, Instant.now()));
                return closed ? ExitCode.DONE : ExitCode.UNFINISHED;
            }
        }

        /** The mark is looked at first: a token that has yet to be inherited shows only there. */
        private boolean awaitClosed(Gateway gateway, String cluster) {
            Instant deadline = Instant.now().plus(timeout);
            while (gateway.nodes(cluster).stream().anyMatch(each -> each.name().equals(node) && each.hasOpenMark())
                    || gateway.status(cluster).getFirst().tokens().stream()
                            .anyMatch(token -> token.node().equals(node))) {
                if (Instant.now().isAfter(deadline)) {
                    return false;
                }
                LockSupport.parkNanos(POLL.toNanos());
            }
            return true;
        }
    }
}
