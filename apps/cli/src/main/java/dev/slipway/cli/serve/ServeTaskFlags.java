package dev.slipway.cli.serve;

import dev.slipway.cli.flags.PolicyFlags;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.Failure;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.server.EmbeddedServer;
import dev.slipway.server.controller.ControllerSettings;
import dev.slipway.server.controller.GitOpsController;
import dev.slipway.server.tasks.OwnClusterRegistration;
import dev.slipway.server.tasks.ServeTask;
import dev.slipway.server.tasks.WatchedFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code serve} that turn on its periodic tasks. */
final class ServeTaskFlags {
    @Option(names = "--in-cluster", description = "Manage the cluster that this pod runs in, with its service account.")
    private boolean inCluster;

    @Option(
            names = "--cluster-name",
            paramLabel = "NAME",
            description = "Give the cluster of --in-cluster this name. Default: local.")
    private String clusterName = "local";

    @Mixin
    private ControllerFlags controller = new ControllerFlags();

    private @Nullable ControllerSettings watches;

    @Mixin
    private PolicyFlags policy = new PolicyFlags();

    @Option(
            names = "--watch",
            paramLabel = "DIR",
            description = "Apply the files in this folder, such as a mounted ConfigMap, and again when they change.")
    private @Nullable Path watched;

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "Give the placeholder NAME in the files of --watch this value. May be repeated.")
    private Map<String, String> values = new HashMap<>();

    Optional<Path> watchedFolder() {
        return Optional.ofNullable(watched).map(Path::toAbsolutePath);
    }

    /** Validates the flags before anything is started. */
    List<ServeTask> prepare(Shell shell) {
        if (policy.isAnyGiven() && !inCluster) {
            throw Failure.badInput("--run-plans and --max-workers-out are for the cluster of --in-cluster")
                    .withRemedy("for another, use `slipway cluster set`");
        }
        if (watched == null ? !values.isEmpty() : !Files.isDirectory(watched)) {
            throw Failure.badInput(
                    watched == null
                            ? "--set is for the files of --watch"
                            : "--watch needs a folder, and " + watched + " is none");
        }
        List<ServeTask> tasks = new ArrayList<>();
        if (inCluster) {
            tasks.add(new OwnClusterRegistration(
                    Failure.checked(() -> Cluster.checkName(clusterName)),
                    controller.serviceAccount(),
                    policy.patch(),
                    shell.environment()));
        }
        if (watched != null) {
            tasks.add(new WatchedFolder(watched, values, inCluster ? clusterName : null));
        }
        if (controller.watchesAnything()) {
            if (!inCluster) {
                throw Failure.badInput("watching a namespace needs --in-cluster");
            }
            watches = controller.settings(shell, clusterName);
        }
        return tasks;
    }

    /** Returns null unless a namespace is to be watched. */
    @Nullable
    GitOpsController startController(EmbeddedServer server, Shell shell) {
        return watches == null ? null : controller.start(watches, server.url(), server.apiToken(), shell);
    }
}
