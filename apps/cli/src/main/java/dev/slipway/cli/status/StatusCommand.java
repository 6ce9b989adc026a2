package dev.slipway.cli.status;

import dev.slipway.cli.connection.ClusterLease;
import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.connection.GatewayConnector;
import dev.slipway.cli.flags.ClusterFlags;
import dev.slipway.cli.flags.ClustersFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.view.FleetStatus;
import dev.slipway.cli.view.StatusView;
import dev.slipway.client.CampaignClient;
import dev.slipway.client.ExitCode;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.fleet.Selector;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = {
            "Show what is in progress or stuck, and why.",
            "Without --cluster it summarizes the whole fleet on one screen. A cluster is stuck if it is disconnected, paused or waiting for a person, or if a wait that should end by itself has lasted five minutes. A halted campaign is stuck too. With a kubeconfig it also shows the cluster's Lease and open drain tokens, whichever installation wrote them. It resumes nothing."
        },
        footer = {"  slipway status --kubeconfig edge.yaml", "  slipway status --clusters env=prod --check"})
public final class StatusCommand extends Subcommand {
    @Option(
            names = "--check",
            description = "Exit with 1 if anything is stuck, and with 2 if --clusters matches no cluster.")
    private boolean check;

    @Mixin
    private ClustersFlag clusters = new ClustersFlag();

    @Mixin
    private ClusterFlags targetFlags = new ClusterFlags();

    /** The JSON or YAML result. It lists the unfinished campaigns unless one cluster is named. */
    record Result(
            List<ClusterStatus> items,
            List<Campaign> campaigns,
            @Nullable ClusterLease lease) {}

    @Override
    public ExitCode run(Shell shell) {
        Selector selector = clusters.checked(targetFlags.target(), shell);
        ConnectionTarget connectionTarget =
                ConnectionTarget.of(targetFlags.target(), ConnectionTarget.Need.RECORDS, shell);
        FleetStatus fleet = FleetStatus.EMPTY;
        UnaryOperator<String> command = UnaryOperator.identity();
        // An uninitialized data folder has no records, so the services need not start.
        if (!(connectionTarget instanceof ConnectionTarget.Folder folder)
                || folder.folder().isInitialized()) {
            try (GatewayConnection connection =
                    new GatewayConnector(shell, targetFlags.target()).open(connectionTarget)) {
                fleet = read(connection, selector);
                command = connection::command;
            }
        }
        ClusterLease lease = connectionTarget instanceof ConnectionTarget.Folder folder && folder.cluster() != null
                ? folder.cluster().lease()
                : null;
        if (check && clusters.isGiven() && fleet.clusters().isEmpty()) {
            // A misspelled selector would otherwise pass the check forever.
            throw ClustersFlag.noMatch(selector);
        }
        print(
                shell,
                new Result(fleet.clusters(), fleet.campaigns(), lease),
                StatusView.of(fleet, lease, command, Instant.now()));
        return check && fleet.stuck() > 0 ? ExitCode.UNFINISHED : ExitCode.DONE;
    }

    private FleetStatus read(GatewayConnection connection, Selector selector) {
        GatewayClient gateway = connection.gateway();
        List<ClusterStatus> statuses = gateway.status(connection.cluster(), selector);
        if (connection.cluster() != null) {
            return new FleetStatus(statuses, List.of(), List.of());
        }
        boolean anyStuck = statuses.stream().anyMatch(status -> !status.stuck().isEmpty());
        return new FleetStatus(
                statuses,
                campaignsIn(statuses, new CampaignClient(gateway)),
                anyStuck ? gateway.cordonedServers() : List.of());
    }

    /** Returns the unfinished campaigns. With a selector, it leaves out those that have none of the selected clusters. */
    private List<Campaign> campaignsIn(List<ClusterStatus> statuses, CampaignClient client) {
        Set<String> selected =
                statuses.stream().map(status -> status.cluster().id()).collect(Collectors.toSet());
        return client.unfinished().stream()
                .filter(campaign -> !clusters.isGiven()
                        || client.detail(campaign.id()).members().stream()
                                .anyMatch(member -> selected.contains(member.clusterId())))
                .toList();
    }
}
