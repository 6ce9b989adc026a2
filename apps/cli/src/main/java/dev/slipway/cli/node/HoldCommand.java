package dev.slipway.cli.node;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.ClusterFlags;
import dev.slipway.cli.flags.DrainFlags;
import dev.slipway.cli.flags.IgnoredYesFlag;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.cli.view.HoldView;
import dev.slipway.cli.view.StatusView;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.HoldRequest;
import dev.slipway.contracts.api.ReleaseRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.token.Hold;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "hold",
        description = {
            "Take a node out of service for your own maintenance, until you release it.",
            "It waits for room in the node budget, drains the node, and exits with 0 once the node is yours. Running it again changes nothing."
        },
        footer = HoldCommand.EXAMPLE)
final class HoldCommand extends Subcommand {
    static final String EXAMPLE = "  slipway node hold worker-3 --cluster edge-1 --reason 'new disk' --expected 2h";

    @Parameters(paramLabel = "NODE", description = "The node to hold.")
    private String node = "";

    @Option(
            names = "--reason",
            required = true,
            paramLabel = "TEXT",
            description = "Record why you need the node. It is shown to those who wait for the node budget.")
    private String reason = "";

    @Option(
            names = "--expected",
            paramLabel = "DURATION",
            description =
                    "Say how long you expect to hold the node. A longer hold raises an alert, but is not ended. Default: 1h.")
    private Duration expected = HoldRequest.DEFAULT_EXPECTED;

    @Option(
            names = "--holder",
            paramLabel = "NAME",
            description =
                    "Name the holder, when several people or jobs share one API token. Give the same name to release the hold.")
    private @Nullable String holder;

    @Option(
            names = "--settle",
            paramLabel = "DURATION",
            description =
                    "Require the node to stay healthy for this long after its release before it returns to service. Default: 60s for a server, 10s for a worker.")
    private @Nullable Duration settle;

    @Option(
            names = "--dry-run",
            description = "Show which nodes are out of service and which holds are waiting, and request nothing.")
    private boolean dryRun;

    @Mixin
    private DrainFlags drain = new DrainFlags();

    @Mixin
    private HoldWaiter waiting = new HoldWaiter();

    @Mixin
    IgnoredYesFlag ignoredYes = new IgnoredYesFlag();

    @Mixin
    private ReferenceFlag reference = new ReferenceFlag();

    @Mixin
    private ClusterFlags targetFlags = new ClusterFlags();

    @Override
    public ExitCode run(Shell shell) {
        NodeCommands.checkName(node);
        HoldRequest request = Failure.checked(
                () -> new HoldRequest(reason, holder, expected, drain.appliedTo(DrainOptions.DEFAULT), settle));
        return waiting.run(
                shell,
                reference.connector(shell, targetFlags.target()),
                targetFlags.target(),
                connection -> dryRun ? preview(shell, connection) : hold(shell, connection, request));
    }

    private ExitCode preview(Shell shell, GatewayConnection connection) {
        Cluster cluster = connection.requireCluster();
        if (connection.gateway().nodes(cluster.id()).stream()
                .noneMatch(each -> each.name().equals(node))) {
            throw Failure.badInput(cluster.name() + " has no node '" + MessageText.excerpt(node, 80) + "'");
        }
        ClusterStatus status = connection.gateway().status(cluster.id()).getFirst();
        textConsole(shell)
                .print(StyledLine.of("Nothing was requested. A hold on " + node
                        + " would share the node budget with the following:"));
        print(shell, status, StatusView.of(List.of(status), null, connection::command, Instant.now()));
        return ExitCode.DONE;
    }

    private ExitCode hold(Shell shell, GatewayConnection connection, HoldRequest request) {
        GatewayClient gateway = connection.gateway();
        String cluster = connection.requireCluster().id();
        connection.requireNoOtherWork(cluster);
        Predicate<Hold> isMarked = hold -> hold.state() == Hold.State.HELD
                && gateway.nodes(cluster).stream().anyMatch(hold::isHandedOverOn);
        Hold hold = waiting.await(
                shell,
                connection,
                gateway.hold(cluster, node, request),
                latest -> latest.state().isFinished() || isMarked.test(latest));
        // A queued hold that stayed in the data folder would be granted by whichever command ran there next.
        if (hold.state() == Hold.State.QUEUED && connection.isStandalone()) {
            hold = requireNonNullElse(
                    gateway.release(cluster, node, new ReleaseRequest(false, "its command stopped waiting", holder))
                            .hold(),
                    hold);
        }
        List<Node> nodes = gateway.nodes(cluster);
        if (nodes.stream().anyMatch(hold::isHeldButUncordonedOn)) {
            print(shell, hold, HoldView.withoutItsCordon(hold, HoldWaiter.releaseOf(hold, connection)));
            return ExitCode.UNFINISHED;
        }
        boolean handedOver = hold.state() == Hold.State.HELD && nodes.stream().anyMatch(hold::isHandedOverOn);
        print(shell, hold, HoldView.result(hold));
        if (!hold.state().isFinished()) {
            Table ways = new Table();
            if (hold.state().isWanted() && !handedOver) {
                ways.row(
                        connection.isEmbedded() ? "To carry on:" : "It goes on. To wait for it:",
                        "run this command again");
            }
            ways.row(
                    handedOver ? "To give it back:" : "To give up:",
                    StyledLine.of(HoldWaiter.releaseOf(hold, connection), Style.BOLD));
            shell.err().print(ways.lines());
        }
        return handedOver || !waiting.isWanted() ? ExitCode.DONE : ExitCode.UNFINISHED;
    }
}
