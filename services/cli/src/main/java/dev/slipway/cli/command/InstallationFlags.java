package dev.slipway.cli.command;

import dev.slipway.cli.connection.Connection;
import dev.slipway.cli.connection.Place;
import dev.slipway.cli.connection.Target;
import dev.slipway.cli.exit.Failure;
import dev.slipway.cli.folder.DataFolder;
import dev.slipway.cli.terminal.Shell;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where to work, for a command that has no one-shot form. */
final class InstallationFlags {
    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The installation, with the token in $SLIPWAY_API_TOKEN. Default: $SLIPWAY_URL.")
    private @Nullable URI url;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Or the folder of a `slipway serve` that runs on this machine.")
    private @Nullable Path dataDir;

    Connection connect(Shell shell, ReferenceFlag reference) {
        return connect(shell, new Target(url, null, null, null, dataDir), reference);
    }

    Connection connect(Shell shell, ReferenceFlag reference, String subject) {
        return connect(shell, new Target(url, null, null, null, dataDir), reference, subject);
    }

    static Connection connect(Shell shell, Target target, ReferenceFlag reference) {
        return connect(shell, target, reference, "a campaign");
    }

    /** A one-shot run has one cluster, and ends when its command does. */
    private static Connection connect(Shell shell, Target target, ReferenceFlag reference, String subject) {
        boolean served = target.dataDir() != null && new DataFolder(target.dataDir()).isInUse();
        boolean given = served
                || target.url() != null
                || shell.variable(Place.URL_VARIABLE).isPresent();
        Place place = given ? Place.of(target, Place.Need.RECORDS, shell) : null;
        if (place == null || place.isOneShot()) {
            throw Failure.badInput(subject + " needs an installation")
                    .withRemedy("give --url or set " + Place.URL_VARIABLE + "; `slipway serve` runs one");
        }
        return reference.connector(shell, target).open(place);
    }
}
