package dev.slipway.cli.connection;

import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.client.TlsTrust;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.remedy.SuggestedCommand;
import dev.slipway.server.EmbeddedServer;
import dev.slipway.server.ServerProfile;
import dev.slipway.server.datafolder.DataFolder;
import dev.slipway.server.datafolder.DataFolderLock;
import dev.slipway.server.datafolder.RunningProcess;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Opens a {@link GatewayConnection} to a {@link ConnectionTarget}. */
public final class GatewayConnector {
    /** This is long enough for another command to start, read and stop. */
    private static final Duration FOLDER_LOCK_TIMEOUT = Duration.ofSeconds(90);

    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

    /** A busy gateway may lag behind Kafka by less than this without anything being wrong. */
    private static final Duration STALE_WARNING_AGE = Duration.ofSeconds(15);

    private final Shell shell;
    private final TargetOptions target;
    private final @Nullable String externalRef;
    private final @Nullable String reason;

    /** Creates the connector of a command that only reads. */
    public GatewayConnector(Shell shell, TargetOptions target) {
        this(shell, target, null, null);
    }

    public GatewayConnector(Shell shell, TargetOptions target, @Nullable String externalRef, @Nullable String reason) {
        this.reason = reason;
        this.shell = shell;
        this.target = target;
        this.externalRef = externalRef;
    }

    public GatewayConnection open(ConnectionTarget.Need need) {
        return open(ConnectionTarget.of(target, need, shell));
    }

    /**
     * Connects to the target. If that starts the services, they stay on standby and the kubeconfig's cluster is
     * registered again.
     */
    public GatewayConnection open(ConnectionTarget connectionTarget) {
        GatewayConnection connection = openWithoutRegistering(connectionTarget);
        if (connection.isEmbedded()
                && connectionTarget instanceof ConnectionTarget.Folder folder
                && folder.cluster() != null) {
            try {
                register(connection.gateway(), folder.cluster());
            } catch (RuntimeException e) {
                connection.close();
                throw e;
            }
        }
        return connection;
    }

    /** Connects to the target without registering the kubeconfig's cluster. */
    public GatewayConnection openWithoutRegistering(ConnectionTarget connectionTarget) {
        GatewayConnection connection = connect(connectionTarget);
        String cluster = target.cluster();
        UnaryOperator<SuggestedCommand> completion =
                command -> connection.complete(cluster == null ? command : command.inCluster(cluster));
        shell.out().completeCommandsWith(completion);
        shell.err().completeCommandsWith(completion);
        return connection;
    }

    private GatewayConnection connect(ConnectionTarget connectionTarget) {
        return switch (connectionTarget) {
            case ConnectionTarget.Server server -> {
                String token = shell.variable(ConnectionTarget.TOKEN_VARIABLE)
                        .orElseThrow(() -> Failure.badInput(
                                ConnectionTarget.TOKEN_VARIABLE + " is not set, and server mode needs it"));
                yield new GatewayConnection(
                        gatewayAt(server.url(), token),
                        target.cluster(),
                        target.flags(),
                        new GatewayConnection.Driver.Server());
            }
            case ConnectionTarget.Folder folder -> attachOrStart(folder);
        };
    }

    /**
     * Attaches to the process that has the folder, or starts the services here. A process publishes its address only
     * once it works on nodes. One that only reads will end soon, so this waits for it.
     */
    private GatewayConnection attachOrStart(ConnectionTarget.Folder connectionTarget) {
        DataFolder folder = connectionTarget.folder();
        Instant deadline = Instant.now().plus(FOLDER_LOCK_TIMEOUT);
        for (boolean first = true; Instant.now().isBefore(deadline); first = false) {
            Optional<DataFolderLock> lock = folder.tryLock();
            if (lock.isPresent()) {
                return host(lock.get(), connectionTarget);
            }
            Optional<RunningProcess> process = folder.runningProcess();
            if (process.isPresent()) {
                return attach(process.get(), connectionTarget);
            }
            if (first) {
                shell.err()
                        .print(StyledLine.of(
                                "Waiting for another slipway command that has " + folder.path() + " open", Style.DIM));
            }
            LockSupport.parkNanos(POLL_INTERVAL.toNanos());
        }
        throw Failure.badInput("another slipway command keeps the data folder " + folder.path() + " open")
                .withRemedy("it may be waiting for an answer: give it one, or end it");
    }

    private GatewayConnection attach(RunningProcess process, ConnectionTarget.Folder connectionTarget) {
        RunningProcess.StandaloneCluster standalone = process.oneShot();
        Optional<String> given =
                standalone == null ? shell.variable(ConnectionTarget.TOKEN_VARIABLE) : Optional.empty();
        String token = given.or(connectionTarget.folder()::apiToken)
                .orElseThrow(() -> Failure.badInput(
                                "process " + process.pid() + " serves this folder with a token of its own")
                        .withRemedy("set " + ConnectionTarget.TOKEN_VARIABLE + " to that token"));
        GatewayClient gateway = gatewayAt(process.url(), token);
        if (standalone == null) {
            return new GatewayConnection(
                    gateway, clusterOf(connectionTarget), target.flags(), new GatewayConnection.Driver.Server());
        }
        String cluster = Objects.requireNonNullElse(clusterOf(connectionTarget), standalone.clusterId());
        if (connectionTarget.cluster() != null && !cluster.equals(standalone.clusterId())) {
            throw Failure.badInput("process " + process.pid() + " uses "
                            + connectionTarget.folder().path() + " for another cluster")
                    .withRemedy("give each cluster a --data-dir of its own, or leave the flag out");
        }
        return new GatewayConnection(
                gateway, cluster, target.flags(), new GatewayConnection.Driver.OtherCommand(process.pid()));
    }

    private GatewayConnection host(DataFolderLock lock, ConnectionTarget.Folder connectionTarget) {

        ServerProfile profile = lock.releaseOnFailure(() -> ServerProfile.standalone(lock, shell.environment()));
        EmbeddedServer host = shell.during(
                "Starting Slipway on " + connectionTarget.folder().path(), () -> EmbeddedServer.start(lock, profile));
        host.onDiskWarning(shell.err()::warn);
        return new GatewayConnection(
                host.gateway(externalRef).withReason(reason),
                clusterOf(connectionTarget),
                target.flags(),
                new GatewayConnection.Driver.ThisCommand(host));
    }

    private GatewayClient gatewayAt(URI url, String token) {
        SSLContext trust = shell.variable(TlsTrust.CA_VARIABLE)
                .map(TlsTrust::inAuthorities)
                .orElse(null);
        var warned = new AtomicBoolean();
        return new GatewayClient(url, token, externalRef, trust, since -> {
                    Duration age = Duration.between(since, Instant.now()).truncatedTo(ChronoUnit.SECONDS);
                    if (age.compareTo(STALE_WARNING_AGE) > 0 && !warned.getAndSet(true)) {
                        shell.err()
                                .print(StyledLine.of(
                                        "The gateway has lost contact with Kafka, and shows the state of "
                                                + MessageText.duration(age) + " ago",
                                        Style.WARNING));
                    }
                })
                .withReason(reason);
    }

    private @Nullable String clusterOf(ConnectionTarget.Folder connectionTarget) {
        return connectionTarget.cluster() != null ? connectionTarget.cluster().id() : target.cluster();
    }

    /** Registers the cluster on every run, because its credentials and nodes may have changed. */
    private void register(GatewayClient gateway, DirectCluster cluster) {
        List<Cluster> known = gateway.clusters(Selector.EVERYTHING);
        String name = known.stream()
                .filter(each -> each.id().equals(cluster.id()))
                .map(Cluster::name)
                .findFirst()
                .orElseGet(
                        () -> freeName(Objects.requireNonNullElseGet(target.cluster(), cluster::suggestedName), known));
        gateway.add(Failure.checked(
                () -> new AddClusterRequest(name, cluster.kubeconfig().toJson(), Map.of(), null)));
    }

    /** Numbers a name that is taken, since every RKE2 and K3s kubeconfig calls its context {@code default}. */
    private static String freeName(String wanted, List<Cluster> known) {
        Set<String> taken = known.stream().map(Cluster::name).collect(Collectors.toSet());
        String name = wanted;
        for (int number = 2; taken.contains(name); number++) {
            name = wanted + "-" + number;
        }
        return name;
    }
}
