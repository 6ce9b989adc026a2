package dev.slipway.contracts.api;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.slipway.contracts.WireName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How one replica of the gateway has fared with a receiver since it started. It holds neither the URL nor the secret.
 *
 * @param partitions how many of the events' partitions this replica sends from
 * @param waitingSince the time of the oldest event that it has yet to send
 * @param lastProblem what went wrong last, even if that is over
 */
public record WebhookStatus(
        String name,
        State state,
        int partitions,
        long delivered,
        long givenUp,
        @Nullable Instant waitingSince,
        @Nullable String lastProblem) {

    public enum State implements WireName {
        OK,
        /** An event waits for another attempt. */
        RETRYING,
        /** So many attempts failed in a row that the receiver is left alone but for a trial now and then. */
        CIRCUIT_OPEN,
        @JsonEnumDefaultValue
        UNKNOWN
    }
}
