package dev.slipway.cli.command;

import dev.slipway.cli.client.Gateway;
import dev.slipway.cli.connection.Connection;
import dev.slipway.cli.demo.DemoFleet;
import dev.slipway.cli.demo.ScratchFolder;
import dev.slipway.cli.exit.ExitCode;
import dev.slipway.cli.folder.Claim;
import dev.slipway.cli.folder.DataFolder;
import dev.slipway.cli.host.Host;
import dev.slipway.cli.host.Profile;
import dev.slipway.cli.host.ServiceLog;
import dev.slipway.cli.host.Sockets;
import dev.slipway.cli.progress.Followed;
import dev.slipway.cli.progress.Follower;
import dev.slipway.cli.terminal.Line;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.view.ClusterView;
import dev.slipway.cli.view.Farewell;
import dev.slipway.cli.view.Phrases;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.rollout.Rollout;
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
    @Option(names = "--keep", description = "Leave the web page, the API and the clusters up afterwards, until Ctrl-C.")
    private boolean keep;

    @Option(names = "--port", paramLabel = "PORT", description = "For the web page and the API. Default: any free one.")
    private Values.Port port = new Values.Port(0);

    @Override
    public ExitCode run(Shell shell) {
        Sockets.requireFree(Profile.LOOPBACK, port.number(), "--port");
        shell.interruption().defer();
        ServiceLog.discard();
        try (ScratchFolder scratch = ScratchFolder.create();
                DemoFleet fleet = new DemoFleet();
                Host host = shell.during("Starting Kafka and Slipway's services", () -> host(scratch.folder()))) {
            host.startWork(null);
            var connection = new Connection(host.gateway(null), null, "", new Connection.Driver.ThisCommand(host));
            List<DemoFleet.Member> members = shell.during("Starting three simulated clusters", fleet::populate);
            // The demo's token opens only simulated clusters, and ends with this process.
            Line page = Line.of("Watch it at ").plus(host.url() + "/sign-in#token=" + host.apiToken(), Style.BOLD);
            if (keep) {
                shell.err().print(page);
            }
            Followed followed = upgrade(shell, connection, members);
            print(
                    shell,
                    new Items<>(followed.details()),
                    followed.details().stream()
                            .map(detail -> Farewell.result(detail.rollout()))
                            .toList());
            if (shell.interruption().isRequested()) {
                shell.err().print(Line.of("Interrupted. The simulated clusters end with this command.", Style.WARNING));
            } else if (keep) {
                shell.err().print(Line.EMPTY);
                shell.err().print(Serving.of(host, true).lines());
                shell.err().print(Line.of("slipway rollout list", Style.BOLD).indented());
                shell.err().print(page);
                shell.err().print(Line.of("Ctrl-C ends the demo."));
                shell.interruption().awaitRequest();
            }
            return followed.allReached(Rollout.State.SUCCEEDED) ? ExitCode.DONE : ExitCode.UNFINISHED;
        }
    }

    private Host host(DataFolder folder) {
        Claim claim = folder.tryClaim().orElseThrow();
        return Host.start(claim, Profile.demo(claim, port.number()));
    }

    private Followed upgrade(Shell shell, Connection connection, List<DemoFleet.Member> members) {
        Gateway gateway = connection.gateway();
        for (DemoFleet.Member member : members) {
            Cluster cluster = gateway.add(member.cluster());
            shell.err()
                    .print(Line.of(cluster.name(), Style.BOLD)
                            .plus("  " + ClusterView.summary(cluster))
                            .plus(", going " + Phrases.purpose(member.spec()), Style.DIM)
                            .indented());
        }
        shell.err().print(Line.EMPTY);
        try (Follower follower = new Follower(connection, shell, null)) {
            List<Rollout> rollouts = members.stream()
                    .map(member -> Objects.requireNonNull(
                            gateway.start(member.cluster().name(), new RolloutRequest(member.spec()))
                                    .rollout()))
                    .toList();
            return follower.follow(rollouts, null, () -> {});
        }
    }
}
