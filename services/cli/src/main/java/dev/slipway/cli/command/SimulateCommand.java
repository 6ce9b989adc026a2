package dev.slipway.cli.command;

import dev.slipway.cli.client.Gateway;
import dev.slipway.cli.client.Trust;
import dev.slipway.cli.connection.Place;
import dev.slipway.cli.connection.Target;
import dev.slipway.cli.demo.DemoFleet;
import dev.slipway.cli.exit.ExitCode;
import dev.slipway.cli.exit.Failure;
import dev.slipway.cli.host.Profile;
import dev.slipway.cli.host.ServiceLog;
import dev.slipway.cli.host.Sockets;
import dev.slipway.cli.terminal.Line;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.view.ClusterView;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.formats.yaml.Source;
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
            "Add the demo's simulated clusters to an installation, until Ctrl-C.",
            "They run in this process, and start afresh each time. It replaces those that an earlier run left, and no other cluster."
        },
        footer = {
            "  slipway simulate --url http://127.0.0.1:8080",
            "  slipway simulate --address 0.0.0.0 --port 6443 --host fleet"
        })
public final class SimulateCommand extends Subcommand {

    @Option(names = "--url", paramLabel = "URL", description = "The installation. Default: $SLIPWAY_URL.")
    private @Nullable URI url;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Holds an admin's API token. Default: the token is $SLIPWAY_API_TOKEN.")
    private @Nullable Path tokenFile;

    @Option(names = "--address", paramLabel = "ADDRESS", description = "Where the clusters listen. Default: 127.0.0.1.")
    private String address = Profile.LOOPBACK;

    @Option(names = "--port", paramLabel = "PORT", description = "For the clusters' API. Default: any free one.")
    private Values.Port port = new Values.Port(0);

    @Option(
            names = "--host",
            paramLabel = "HOST",
            description = "The name by which the services reach this process. Default: 127.0.0.1.")
    private String host = Profile.LOOPBACK;

    @Override
    public ExitCode run(Shell shell) {
        if (!host.matches("[A-Za-z0-9.:-]{1,253}")) {
            throw Failure.badInput("--host takes a host's name or address");
        }
        Gateway gateway = new Gateway(
                installation(shell),
                token(shell),
                null,
                shell.variable(Trust.CA_VARIABLE).map(Trust::inAuthorities).orElse(null));
        Sockets.requireFree(address, port.number(), "--port");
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
                                    Line.of(cluster.name(), Style.BOLD).plus("  " + ClusterView.summary(cluster)))
                            .toList());
            shell.err().print(Line.of("The clusters are ready to be upgraded. Ctrl-C removes them."));
            shell.interruption().awaitRequest();
            added.forEach(cluster -> gateway.remove(cluster.id(), true));
        } catch (IOException e) {
            throw Failure.badInput("cannot listen on " + address + ":" + port.number() + ": " + Failure.causeOf(e));
        }
        return ExitCode.DONE;
    }

    /** Adding a cluster under a name that is in use replaces its credentials, which must never happen to a real one. */
    private static List<Cluster> leftOver(List<Cluster> known, List<AddClusterRequest> requests) {
        List<Cluster> namesakes = known.stream()
                .filter(cluster ->
                        requests.stream().anyMatch(request -> request.name().equals(cluster.name())))
                .toList();
        for (Cluster cluster : namesakes) {
            if (!"true".equals(cluster.labels().get("simulated"))) {
                throw Failure.badInput(
                                "the installation has a cluster named " + cluster.name() + " that is not simulated")
                        .withRemedy(
                                "nothing was changed; try Slipway out on another installation, or with `slipway demo`");
            }
        }
        return namesakes;
    }

    private URI installation(Shell shell) {
        if ((url != null || shell.variable(Place.URL_VARIABLE).isPresent())
                && Place.of(new Target(url, null, null, null, null), Place.Need.RECORDS, shell)
                        instanceof Place.Installation(URI found)) {
            return found;
        }
        throw Failure.badInput("the simulated clusters need an installation")
                .withRemedy("give --url or set " + Place.URL_VARIABLE + "; `slipway demo` brings its own");
    }

    private String token(Shell shell) {
        return Optional.ofNullable(tokenFile)
                .map(file -> Failure.checked(() -> Source.read(file).text().strip()))
                .or(() -> shell.variable(Place.TOKEN_VARIABLE))
                .orElseThrow(() -> Failure.badInput("give --token-file or set " + Place.TOKEN_VARIABLE));
    }
}
