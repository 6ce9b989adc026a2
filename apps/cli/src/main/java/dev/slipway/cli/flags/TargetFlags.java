package dev.slipway.cli.flags;

import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.client.Failure;
import dev.slipway.contracts.cluster.Cluster;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose between a Slipway server and standalone mode on a kubeconfig's cluster. */
@HelpSection(HelpSection.Subject.CONNECTION)
public final class TargetFlags {
    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "Reach the cluster with this kubeconfig file. Default: $KUBECONFIG, or else ~/.kube/config.")
    private @Nullable Path kubeconfig;

    @Option(
            names = "--context",
            paramLabel = "NAME",
            description = "Use this context of the kubeconfig. Default: its current context.")
    private @Nullable String context;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description =
                    "Store the state of standalone mode in this data folder. Default: a folder for each cluster under $XDG_STATE_HOME/slipway/clusters.")
    private @Nullable Path dataDir;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "Work through the Slipway server at this URL, with the API token in $SLIPWAY_API_TOKEN. Default: $SLIPWAY_URL, or else standalone mode.")
    private @Nullable URI url;

    /** Returns the options together with the cluster that {@code --cluster} names. */
    public TargetOptions target(@Nullable String cluster) {
        return new TargetOptions(url, checked(cluster), kubeconfig, context, dataDir);
    }

    /**
     * Validates the name but leaves it out of the options, for a command that looks the cluster up once it is
     * connected.
     */
    public TargetOptions targetFor(@Nullable String name) {
        checked(name);
        return target(null);
    }

    private static @Nullable String checked(@Nullable String name) {
        return name == null ? null : Failure.checked(() -> Cluster.checkName(name));
    }
}
