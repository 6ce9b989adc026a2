package dev.slipway.cli.command;

import dev.slipway.cli.connection.Connector;
import dev.slipway.cli.connection.Target;
import dev.slipway.cli.exit.Failure;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.contracts.Requester;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** For commands that change something. */
final class ReferenceFlag {
    @Option(
            names = "--external-ref",
            paramLabel = "TEXT",
            description = "Your own reference, such as a ticket number. It is repeated on the events that follow.")
    private @Nullable String externalRef;

    Connector connector(Shell shell, Target target) {
        String reference = Failure.checked(() -> new Requester("", externalRef)).externalRef();
        return new Connector(shell, target, reference);
    }
}
