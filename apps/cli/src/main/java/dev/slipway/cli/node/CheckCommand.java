package dev.slipway.cli.node;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.ClusterFlags;
import dev.slipway.cli.flags.IgnoredYesFlag;
import dev.slipway.cli.flags.ImageFlag;
import dev.slipway.cli.flags.ReasonFlag;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.progress.Polling;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.rollout.HostCheck;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = {
            "Check the nodes' hosts for what would stop an upgrade, and keep their facts for previews.",
            "A Job on each node reads its disks, cgroups, install and configuration, and disrupts nothing. It exits with 3 if a host has a blocker, and otherwise with 1 if one could not be checked."
        },
        footer = {
            "  slipway node check --kubeconfig edge.yaml",
            "  slipway node check worker-3 worker-4 --cluster edge-1"
        })
final class CheckCommand extends Subcommand {
    @Parameters(paramLabel = "NODE", description = "The nodes to check. Default: every node.")
    private List<String> nodes = new ArrayList<>();

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "Stop waiting after this long, and exit 1. Default: 10m.")
    private Duration timeout = Duration.ofMinutes(10);

    @Mixin
    private ImageFlag image = new ImageFlag();

    @Mixin
    IgnoredYesFlag ignoredYes = new IgnoredYesFlag();

    @Mixin
    private ReferenceFlag reference = new ReferenceFlag();

    @Mixin
    private ReasonFlag reason = new ReasonFlag();

    @Mixin
    private ClusterFlags targetFlags = new ClusterFlags();

    @Override
    public ExitCode run(Shell shell) {
        CheckRequest request = Failure.checked(() -> new CheckRequest(nodes, image.image()));
        try (GatewayConnection connection = reference
                .because(reason.text())
                .connector(shell, targetFlags.target())
                .open(ConnectionTarget.Need.CLUSTER)) {
            GatewayClient gateway = connection.gateway();
            String cluster = connection.requireCluster().id();
            Map<String, HostCheck> started = gateway.checkHosts(cluster, request).stream()
                    .collect(Collectors.toMap(HostCheck::node, check -> check));
            List<HostCheck> checks = shell.during(
                    "Checking " + MessageText.count(started.size(), "host"),
                    () -> Polling.poll(
                            () -> latest(started, gateway.hosts(cluster)),
                            latest -> latest.stream().noneMatch(HostCheck::pending),
                            timeout));
            HostCheckView view = new HostCheckView(checks);
            print(shell, new Items<>(checks), view.lines());
            return view.exitCode();
        }
    }

    /** Another replica of the gateway may still show the check before the one that was started. */
    private static List<HostCheck> latest(Map<String, HostCheck> started, List<HostCheck> listed) {
        return listed.stream()
                .filter(check -> started.containsKey(check.node()))
                .map(check -> {
                    HostCheck first = Objects.requireNonNull(started.get(check.node()));
                    return endOf(check).isAfter(endOf(first)) ? check : first;
                })
                .toList();
    }

    private static Instant endOf(HostCheck check) {
        return Objects.requireNonNullElse(check.checkedAt(), Instant.MIN);
    }
}
