package dev.slipway.cli.flags;

import dev.slipway.formats.text.Durations;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --expires-in} flag of the commands that create an API token. */
public final class ExpiryFlag {

    @Option(
            names = "--expires-in",
            paramLabel = "DURATION",
            description =
                    "Let the token expire after this long, such as 12h or 90d. Default: never, or when your own token expires.")
    private @Nullable String expiresIn;

    /** Throws {@link IllegalArgumentException} if the value is not a duration. */
    public @Nullable Duration value() {
        return expiresIn == null ? null : Durations.parse(expiresIn);
    }
}
