package dev.slipway.cli.flags;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The optional {@code --reason} of the commands whose request has no reason of its own. */
@HelpSection(HelpSection.Subject.OTHER)
public final class ReasonFlag {
    @Option(names = "--reason", paramLabel = "TEXT", description = "Record this reason in the history.")
    private @Nullable String reason;

    public @Nullable String text() {
        return reason;
    }
}
