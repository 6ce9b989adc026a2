package dev.slipway.cli.flags;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.Failure;
import dev.slipway.server.datafolder.DataFolder;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose a Slipway server, for commands that have no standalone mode. */
@HelpSection(HelpSection.Subject.CONNECTION)
public final class ServerFlags {
    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "Work through the Slipway server at this URL, with the API token in $SLIPWAY_API_TOKEN. Default: $SLIPWAY_URL.")
    private @Nullable URI url;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description =
                    "Work through the `slipway serve` that runs on this data folder on this machine, instead of giving --url.")
    private @Nullable Path dataDir;

    public GatewayConnection connect(Shell shell, ReferenceFlag reference) {
        return connect(shell, new TargetOptions(url, null, null, null, dataDir), reference);
    }

    public GatewayConnection connect(Shell shell, ReferenceFlag reference, String subject) {
        return connect(shell, new TargetOptions(url, null, null, null, dataDir), reference, subject);
    }

    public static GatewayConnection connect(Shell shell, TargetOptions target, ReferenceFlag reference) {
        return connect(shell, target, reference, "a campaign");
    }

    /** Refuses standalone mode, which has only one cluster and ends when its command does. */
    public static GatewayConnection connect(
            Shell shell, TargetOptions target, ReferenceFlag reference, String subject) {
        boolean served = target.dataDir() != null && new DataFolder(target.dataDir()).isInitialized();
        boolean given = served
                || target.url() != null
                || shell.variable(ConnectionTarget.URL_VARIABLE).isPresent();
        ConnectionTarget connectionTarget =
                given ? ConnectionTarget.of(target, ConnectionTarget.Need.RECORDS, shell) : null;
        if (connectionTarget == null || connectionTarget.isStandalone()) {
            throw Failure.badInput(subject + " needs a Slipway server")
                    .withRemedy("give --url or set " + ConnectionTarget.URL_VARIABLE + "; `slipway serve` runs one");
        }
        return reference.connector(shell, target).open(connectionTarget);
    }
}
