package dev.slipway.cli.demo;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.FlagConverters;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.progress.FollowResult;
import dev.slipway.cli.progress.RolloutFollower;
import dev.slipway.cli.serve.ServerEndpoints;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.CliText;
import dev.slipway.cli.view.ClusterView;
import dev.slipway.cli.view.RolloutSummary;
import dev.slipway.client.ExitCode;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.server.EmbeddedServer;
import dev.slipway.server.PortCheck;
import dev.slipway.server.ServerProfile;
import dev.slipway.server.ServiceLog;
import dev.slipway.server.datafolder.DataFolder;
import dev.slipway.server.datafolder.DataFolderLock;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = {
            "Upgrade a small simulated fleet, with live progress.",
            "The clusters are simulated in this process; the services and the Kafka broker are the real ones. It needs no Docker and no Kubernetes, and leaves nothing behind."
        },
        footer = "  slipway demo --keep")
public final class DemoCommand extends Subcommand {
    @Option(
            names = "--keep",
            description = "Print a link to the web UI, and keep it, the API and the clusters running until Ctrl-C.")
    private boolean keep;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "Serve the web UI and the API on this port. Default: any free port.")
    private FlagConverters.Port port = new FlagConverters.Port(0);

    @Override
    public ExitCode run(Shell shell) {
        PortCheck.requireFree(ServerProfile.LOOPBACK, port.number(), "--port");
        shell.interruption().defer();
        ServiceLog.discard();
        try (ScratchFolder scratch = ScratchFolder.create();
                DemoFleet fleet = new DemoFleet();
                EmbeddedServer host =
                        shell.during("Starting Kafka and Slipway's services", () -> host(scratch.folder()))) {
            host.startWork(null);
            var connection =
                    new GatewayConnection(host.gateway(null), null, "", new GatewayConnection.Driver.ThisCommand(host));
            List<DemoFleet.Member> members = shell.during("Starting three simulated clusters", fleet::populate);
            // The token can be printed because it reaches only simulated clusters and expires with this process.
            StyledLine page =
                    StyledLine.of("Watch it at ").plus(host.url() + "/sign-in#token=" + host.apiToken(), Style.BOLD);
            if (keep) {
                shell.err().print(page);
            }
            FollowResult followed = upgrade(shell, connection, members);
            print(
                    shell,
                    new Items<>(followed.details()),
                    followed.details().stream()
                            .map(detail -> RolloutSummary.result(detail.rollout()))
                            .toList());
            if (shell.interruption().isRequested()) {
                shell.err()
                        .print(StyledLine.of(
                                "Interrupted. The simulated clusters end with this command.", Style.WARNING));
            } else if (keep) {
                shell.err().print(StyledLine.EMPTY);
                shell.err().print(ServerEndpoints.of(host, true).lines());
                shell.err()
                        .print(StyledLine.of("slipway rollout list", Style.BOLD).indented());
                shell.err().print(page);
                shell.err().print(StyledLine.of("Ctrl-C ends the demo."));
                shell.interruption().awaitRequest();
            }
            return followed.allReached(Rollout.State.SUCCEEDED) ? ExitCode.DONE : ExitCode.UNFINISHED;
        }
    }

    private EmbeddedServer host(DataFolder folder) {
        DataFolderLock lock = folder.tryLock().orElseThrow();
        return EmbeddedServer.start(lock, ServerProfile.demo(lock, port.number()));
    }

    private FollowResult upgrade(Shell shell, GatewayConnection connection, List<DemoFleet.Member> members) {
        GatewayClient gateway = connection.gateway();
        for (DemoFleet.Member member : members) {
            Cluster cluster = gateway.add(member.cluster());
            shell.err()
                    .print(StyledLine.of(cluster.name(), Style.BOLD)
                            .plus("  " + ClusterView.summary(cluster))
                            .plus(", going " + CliText.purpose(member.spec()), Style.DIM)
                            .indented());
        }
        shell.err().print(StyledLine.EMPTY);
        try (RolloutFollower follower = new RolloutFollower(connection, shell, null)) {
            List<Rollout> rollouts = members.stream()
                    .map(member -> Objects.requireNonNull(
                            gateway.start(member.cluster().name(), new RolloutRequest(member.spec()))
                                    .rollout()))
                    .toList();
            return follower.follow(rollouts, null, () -> {});
        }
    }
}
