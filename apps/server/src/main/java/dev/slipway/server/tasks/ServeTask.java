package dev.slipway.server.tasks;

import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.formats.yaml.Diagnostic;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A periodic task of {@code slipway serve}. It uses the HTTP API, so it is checked and recorded like any other caller. */
public interface ServeTask {
    /** Runs every few seconds, and returns what the operator should be told. */
    List<Message> run(GatewayClient gateway, Instant now);

    /** Returns the reason that its requests carry, as an installation may require one. */
    String reason();

    /** A line for the operator. An ordinary result has no severity. */
    record Message(Diagnostic.@Nullable Severity severity, String text) {
        static Message info(String text) {
            return new Message(null, text);
        }

        static Message of(Diagnostic diagnostic) {
            return new Message(diagnostic.severity(), diagnostic.toString());
        }

        static Message error(String what, Failure failure) {
            return new Message(
                    Diagnostic.Severity.ERROR,
                    what + ": " + failure.message()
                            + failure.remedy().map(remedy -> "; " + remedy).orElse(""));
        }
    }
}
