package dev.slipway.cli.demo;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.cli.flags.FlagConverters;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.ClusterView;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.client.TlsTrust;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.formats.yaml.SourceText;
import dev.slipway.server.PortCheck;
import dev.slipway.server.ServerProfile;
import dev.slipway.server.ServiceLog;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "simulate",
        description = {
            "Add the demo's simulated clusters to a Slipway server, until Ctrl-C.",
            "They run in this process, and start afresh each time. It replaces those that an earlier run left, and no other cluster."
        },
        footer = {
            "  slipway simulate --url http://127.0.0.1:8080",
            "  slipway simulate --address 0.0.0.0 --port 6443 --host fleet"
        })
public final class SimulateCommand extends Subcommand {

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "Add the clusters to the Slipway server at this URL. Default: $SLIPWAY_URL.")
    private @Nullable URI url;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Read an admin's API token from this file. Default: the token in $SLIPWAY_API_TOKEN.")
    private @Nullable Path tokenFile;

    @Option(
            names = "--address",
            paramLabel = "ADDRESS",
            description = "Let the simulated API servers listen on this address. Default: 127.0.0.1.")
    private String address = ServerProfile.LOOPBACK;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "Let the simulated API servers listen on this port. Default: any free port.")
    private FlagConverters.Port port = new FlagConverters.Port(0);

    @Option(
            names = "--host",
            paramLabel = "HOST",
            description =
                    "Give Slipway's services this host name for reaching the simulated clusters. Default: 127.0.0.1.")
    private String host = ServerProfile.LOOPBACK;

    @Override
    public ExitCode run(Shell shell) {
        if (!host.matches("[A-Za-z0-9.:-]{1,253}")) {
            throw Failure.badInput("--host takes a host's name or address");
        }
        GatewayClient gateway = new GatewayClient(
                serverUrl(shell),
                token(shell),
                null,
                shell.variable(TlsTrust.CA_VARIABLE)
                        .map(TlsTrust::inAuthorities)
                        .orElse(null));
        PortCheck.requireFree(address, port.number(), "--port");
        List<Cluster> known = gateway.clusters(Selector.EVERYTHING);
        ServiceLog.discard();
        try (DemoFleet fleet = new DemoFleet()) {
            fleet.publish(new InetSocketAddress(address, port.number()), host);
            List<AddClusterRequest> requests = shell.during("Starting the simulated clusters", fleet::populate).stream()
                    .map(DemoFleet.Member::cluster)
                    .toList();
            leftOver(known, requests).forEach(cluster -> gateway.remove(cluster.id(), true));
            shell.interruption().defer();
            List<Cluster> added = requests.stream().map(gateway::add).toList();
            print(
                    shell,
                    new Items<>(added),
                    added.stream()
                            .map(cluster ->
                                    StyledLine.of(cluster.name(), Style.BOLD).plus("  " + ClusterView.summary(cluster)))
                            .toList());
            shell.err().print(StyledLine.of("The clusters are ready to be upgraded. Ctrl-C removes them."));
            shell.interruption().awaitRequest();
            added.forEach(cluster -> gateway.remove(cluster.id(), true));
        } catch (IOException e) {
            throw Failure.badInput("cannot listen on " + address + ":" + port.number() + ": " + Failure.causeOf(e));
        }
        return ExitCode.DONE;
    }

    /** Adding a cluster under a name that is in use replaces its credentials, which must never happen to a real one. */
    private static List<Cluster> leftOver(List<Cluster> known, List<AddClusterRequest> requests) {
        List<Cluster> sameName = known.stream()
                .filter(cluster ->
                        requests.stream().anyMatch(request -> request.name().equals(cluster.name())))
                .toList();
        for (Cluster cluster : sameName) {
            if (!"true".equals(cluster.labels().get("simulated"))) {
                throw Failure.badInput(
                                "the Slipway server has a cluster named " + cluster.name() + " that is not simulated")
                        .withRemedy("nothing was changed; use another Slipway server, or run `slipway demo`");
            }
        }
        return sameName;
    }

    private URI serverUrl(Shell shell) {
        if ((url != null || shell.variable(ConnectionTarget.URL_VARIABLE).isPresent())
                && ConnectionTarget.of(
                                new TargetOptions(url, null, null, null, null), ConnectionTarget.Need.RECORDS, shell)
                        instanceof ConnectionTarget.Server(URI found)) {
            return found;
        }
        throw Failure.badInput("the simulated clusters need a Slipway server")
                .withRemedy("give --url or set " + ConnectionTarget.URL_VARIABLE + "; `slipway demo` brings its own");
    }

    private String token(Shell shell) {
        return Optional.ofNullable(tokenFile)
                .map(file -> Failure.checked(() -> SourceText.read(file).text().strip()))
                .or(() -> shell.variable(ConnectionTarget.TOKEN_VARIABLE))
                .orElseThrow(() -> Failure.badInput("give --token-file or set " + ConnectionTarget.TOKEN_VARIABLE));
    }
}
