package dev.slipway.cli.flags;

import dev.slipway.cli.connection.GatewayConnector;
import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.Failure;
import dev.slipway.contracts.Requester;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --external-ref} flag of the commands that change something. */
@HelpSection(HelpSection.Subject.OTHER)
public final class ReferenceFlag {
    @Option(
            names = "--external-ref",
            paramLabel = "TEXT",
            description =
                    "Record your own reference, such as a ticket number, on every event that this request causes.")
    private @Nullable String externalRef;

    private @Nullable String reason;

    /** Returns a copy whose requests also carry this reason. */
    public ReferenceFlag because(@Nullable String why) {
        ReferenceFlag copy = new ReferenceFlag();
        copy.externalRef = externalRef;
        copy.reason = why == null ? reason : why;
        return copy;
    }

    public GatewayConnector connector(Shell shell, TargetOptions target) {
        Requester valid = Failure.checked(() -> new Requester("", externalRef).withReason(reason));
        return new GatewayConnector(shell, target, valid.externalRef(), valid.reason());
    }
}
