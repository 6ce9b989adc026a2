package dev.slipway.cli.serve;

import dev.slipway.cli.admin.KeyCommands;
import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.flags.ChannelsFlag;
import dev.slipway.cli.flags.FlagConverters;
import dev.slipway.cli.flags.ServeFolderFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.flags.VersionRulesFlag;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.api.RestoreReview;
import dev.slipway.gateway.webhooks.WebhookConfiguration;
import dev.slipway.runtime.ServiceName;
import dev.slipway.runtime.settings.UnknownSetting;
import dev.slipway.server.EarlySettings;
import dev.slipway.server.EmbeddedServer;
import dev.slipway.server.PortCheck;
import dev.slipway.server.ServerProfile;
import dev.slipway.server.controller.GitOpsController;
import dev.slipway.server.datafolder.DataFolder;
import dev.slipway.server.datafolder.DataFolderLock;
import dev.slipway.server.datafolder.EncryptionKey;
import dev.slipway.server.datafolder.KeyRotation;
import dev.slipway.server.datafolder.Keyring;
import dev.slipway.server.tasks.ServeTask;
import dev.slipway.server.tasks.ServeTaskRunner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = {
            "Run Slipway as a server: every service and a Kafka broker in one process.",
            "The API token is $SLIPWAY_API_TOKEN, and the key for stored credentials $SLIPWAY_ENCRYPTION_KEY. If one is not set, it is generated on the first start and stored in the data folder."
        },
        footer = {
            "  slipway serve --port 8080 --data-dir /var/lib/slipway",
            "  slipway serve --in-cluster --run-plans system-upgrade --watch /rollouts"
        })
public final class ServeCommand extends Subcommand {

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The port of the HTTP API and the web UI; 0 takes any free one. Default: 8080.")
    private FlagConverters.Port port = new FlagConverters.Port(8080);

    @Option(
            names = "--address",
            paramLabel = "ADDRESS",
            description = "Let the HTTP API and the web UI listen on this address. Default: 127.0.0.1.")
    private String address = ServerProfile.LOOPBACK;

    @Mixin
    private ServeFolderFlag dataDir = new ServeFolderFlag();

    @Option(
            names = "--kafka-port",
            paramLabel = "PORT",
            description = "The port of the embedded broker, on loopback. Default: any free one.")
    private FlagConverters.@Nullable Port kafkaPort;

    @Option(
            names = "--bootstrap-servers",
            paramLabel = "HOST:PORT,...",
            description = "Use this Kafka, and start no broker.")
    private @Nullable String bootstrapServers;

    @Option(
            names = "--allow-image",
            paramLabel = "PATTERN",
            description =
                    "Let requests run these images as root on nodes, beside the stock upgrade images. * is any text. May be repeated.")
    private List<String> trustedImages = new ArrayList<>();

    @Option(
            names = "--allow-channel-host",
            paramLabel = "HOST",
            description = "Ask this host for channels too, beside RKE2's and K3s's own. May be repeated.")
    private List<String> channelHosts = new ArrayList<>();

    @Mixin
    private ChannelsFlag channels = new ChannelsFlag();

    @Option(
            names = "--allow-alert-host",
            paramLabel = "HOST:PORT",
            description = "Let rollouts name this Prometheus in their alert gate. May be repeated.")
    private List<String> alertHosts = new ArrayList<>();

    @Mixin
    private VersionRulesFlag versions = new VersionRulesFlag();

    @Option(
            names = "--webhooks",
            paramLabel = "FILE",
            description = "Post chosen events to the receivers in this YAML file.")
    private @Nullable Path webhooks;

    @Option(
            names = "--standby",
            description =
                    "Open the data folder for inspection, such as a restored copy. No cluster is changed and no webhook is sent.")
    private boolean standby;

    @Mixin
    private ServeTaskFlags taskFlags = new ServeTaskFlags();

    @Override
    public ExitCode run(Shell shell) {
        List<ServeTask> tasks = taskFlags.prepare(shell);
        Map<String, String> settings = settings();
        if (bootstrapServers != null && kafkaPort != null) {
            throw Failure.badInput("--kafka-port is for the embedded broker, which --bootstrap-servers replaces");
        }
        // The services warn of these too, but only in their log.
        UnknownSetting.ofVariables(ServiceName.GATEWAY, shell.environment()).stream()
                .filter(UnknownSetting::isUnknown)
                .forEach(unknown -> shell.err().warn(unknown.toString()));
        DataFolder folder = dataDir.folder(shell);
        EarlySettings.filesIn(Path.of("").toAbsolutePath()).stream()
                .filter(file -> !folder.path().equals(file.getParent()))
                .forEach(file -> shell.err().warn(file + " is not read. Settings files belong in " + folder.path()));
        Map<String, String> given = EarlySettings.withSecrets(shell.environment(), folder);
        standby |= EarlySettings.asksForStandby(shell.environment(), folder);
        if (standby && (bootstrapServers != null || !tasks.isEmpty())) {
            // On a shared Kafka, a standby would take partitions from the live services and not process them.
            throw Failure.badInput(
                    "standby is for a data folder with its own topics, and not for --bootstrap-servers, --in-cluster or --watch");
        }
        DataFolderLock lock = folder.tryLock()
                .orElseThrow(() ->
                        folder.lockedFailure().withRemedy("stop that one, or name another folder with --data-dir"));

        ServerProfile profile = lock.releaseOnFailure(() -> profile(given, lock, settings));
        try (EmbeddedServer server =
                shell.during("Starting Slipway on " + folder.path(), () -> EmbeddedServer.start(lock, profile))) {
            shell.interruption().defer();
            server.onDiskWarning(shell.err()::warn);
            if (standby) {
                shell.err()
                        .print(StyledLine.of(
                                "On standby: no cluster is changed and no webhook is sent.", Style.WARNING));
            }
            if (server.isRestoreUnconfirmed()) {
                shell.err()
                        .print(StyledLine.of(
                                RestoreReview.UNCONFIRMED.message() + ": " + RestoreReview.UNCONFIRMED.remedy(),
                                Style.WARNING));
            }
            server.startWork(null);
            ServerEndpoints endpoints =
                    ServerEndpoints.of(server, tokenIn(given).isEmpty());
            print(shell, endpoints, endpoints.lines());
            KeyRotation rotation = new KeyRotation(lock);
            if (rotation.isInProgress()) {
                shell.err().print(KeyCommands.finish(rotation, server));
            }
            GitOpsController controller = taskFlags.startController(server, shell);
            try (controller) {
                runUntilInterrupted(tasks, server, shell);
            }
            shell.err().print(StyledLine.of("Stopping. Unfinished rollouts go on at the next start."));
        }
        return ExitCode.DONE;
    }

    private static void runUntilInterrupted(List<ServeTask> tasks, EmbeddedServer server, Shell shell) {
        if (tasks.isEmpty()) {
            shell.interruption().awaitRequest();
            return;
        }
        var runner = new ServeTaskRunner(tasks, server.gateway(null));
        do {
            runner.runOnce(message -> ControllerFlags.print(message, shell));
        } while (!shell.interruption().awaitRequest(ServeTaskRunner.INTERVAL));
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>(Map.of(
                "slipway.jobs.trusted-images",
                String.join(",", trustedImages),
                "slipway.channels.allowed-hosts",
                String.join(",", channelHosts),
                "slipway.alerts.allowed-hosts",
                String.join(",", alertHosts),
                "slipway.versions.file",
                versions.path().map(Path::toString).orElse(""),
                "slipway.webhooks.file",
                webhooks == null ? "" : checked(webhooks),
                "slipway.channels.file",
                channels.path().map(Path::toString).orElse("")));
        taskFlags
                .watchedFolder()
                .ifPresent(folder -> settings.put("slipway.restore.watched-folder", folder.toString()));
        settings.values().removeIf(String::isEmpty);
        return settings;
    }

    private ServerProfile profile(Map<String, String> given, DataFolderLock lock, Map<String, String> settings) {
        int brokerPort = kafkaPort == null ? 0 : kafkaPort.number();
        if (brokerPort != 0 && brokerPort == port.number()) {
            throw Failure.badInput("--port and --kafka-port are both " + brokerPort);
        }
        PortCheck.requireFree(address, port.number(), "--port");
        if (bootstrapServers == null) {
            PortCheck.requireFree(ServerProfile.LOOPBACK, brokerPort, "--kafka-port");
        } else {
            PortCheck.requireKafka(bootstrapServers);
            lock.useExternalKafka();
        }
        return new ServerProfile(
                false,
                standby,
                address,
                port.number(),
                brokerPort,
                bootstrapServers,
                tokenIn(given).orElseGet(lock::apiToken),
                EncryptionKey.inEnvironment(given)
                        // The data folder cannot know which key encrypted the records in an external Kafka.
                        .map(key -> bootstrapServers == null ? lock.use(key, given) : Keyring.of(key, given))
                        .orElseGet(() -> lock.keys(given)),
                settings);
    }

    private static Optional<String> tokenIn(Map<String, String> given) {
        return Optional.ofNullable(given.get(ConnectionTarget.TOKEN_VARIABLE))
                .map(String::strip)
                .filter(token -> !token.isEmpty());
    }

    private static String checked(Path webhookFile) {
        return Failure.checked(() -> {
            WebhookConfiguration.check(webhookFile);
            return webhookFile.toAbsolutePath().toString();
        });
    }
}
