package dev.slipway.cli.identity;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.ClustersFlag;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.identity.Identities;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Roster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "list",
        description = "List the node identities of one cluster or several, and explain any problems with them.",
        footer = {"  slipway identity list --cluster edge-1", "  slipway identity list --clusters env=prod"})
final class IdentityListCommand extends IdentitySubcommand {
    @Mixin
    private ClustersFlag clusters = new ClustersFlag();

    /**
     * One item of the JSON or YAML result with {@code --clusters}.
     *
     * @param problem why the identities may be out of date
     */
    record OfCluster(
            String cluster,
            @Nullable Reason problem,
            @Nullable Roster roster,
            List<Identity> items) {}

    @Override
    public ExitCode run(Shell shell) {
        if (clusters.isGiven()) {
            listSeveral(shell);
        } else {
            listOne(shell);
        }
        return ExitCode.DONE;
    }

    private void listOne(Shell shell) {
        try (Session session = connect(shell)) {
            Identities identities =
                    session.gateway().identities(session.cluster().id());
            print(shell, identities, IdentityView.list(identities, Instant.now()));
            Optional.ofNullable(session.cluster().problem())
                    .ifPresent(problem -> shell.err().print(outOfDate(problem.reason())));
        }
    }

    private void listSeveral(Shell shell) {
        Selector selector = clusters.checked(targetFlags.target(), shell);
        try (GatewayConnection connection =
                reference.connector(shell, targetFlags.target()).open(ConnectionTarget.Need.RECORDS)) {
            List<OfCluster> all = connection.gateway().clusters(selector).stream()
                    .map(cluster -> read(connection, cluster))
                    .toList();
            List<StyledLine> lines = new ArrayList<>();
            for (OfCluster each : all) {
                lines.add(StyledLine.of(each.cluster(), Style.BOLD));
                Optional.ofNullable(each.problem())
                        .ifPresent(problem -> lines.add(outOfDate(problem).indented()));
                IdentityView.list(new Identities(each.roster(), each.items()), Instant.now())
                        .forEach(line -> lines.add(line.mapCommands(command -> command.inCluster(each.cluster()))
                                .indented()));
            }
            print(shell, new Items<>(all), all.isEmpty() ? List.of(StyledLine.of("No clusters.")) : lines);
        }
    }

    /** A cluster that cannot be read now shows its stored identities, so that it does not hide the other clusters. */
    private static OfCluster read(GatewayConnection connection, Cluster cluster) {
        Reason problem =
                Optional.ofNullable(cluster.problem()).map(Wait::reason).orElse(null);
        if (problem == null) {
            try {
                refreshIfNeeded(connection, cluster);
            } catch (Failure failure) {
                problem = failure.reason().orElseThrow(() -> failure);
            }
        }
        Identities identities = connection.gateway().identities(cluster.id());
        return new OfCluster(cluster.name(), problem, identities.roster(), identities.items());
    }

    private static StyledLine outOfDate(Reason problem) {
        return StyledLine.of("This may be out of date: " + problem.message(), Style.WARNING);
    }
}
