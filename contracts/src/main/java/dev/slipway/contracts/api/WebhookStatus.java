package dev.slipway.contracts.api;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.slipway.contracts.WireName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A webhook's deliveries since this replica of the gateway started. It contains neither the URL nor the secret.
 *
 * @param partitions how many partitions of the events topic this replica delivers
 * @param waitingSince the time of the oldest event that has not been sent yet
 * @param lastProblem the most recent error, even if deliveries have recovered since
 * @param refusedChange why the webhooks' files, as they are now, are not in force
 */
public record WebhookStatus(
        String name,
        State state,
        int partitions,
        long delivered,
        long givenUp,
        @Nullable Instant waitingSince,
        @Nullable String lastProblem,
        @Nullable String refusedChange) {

    public WebhookStatus(
            String name,
            State state,
            int partitions,
            long delivered,
            long givenUp,
            @Nullable Instant waitingSince,
            @Nullable String lastProblem) {
        this(name, state, partitions, delivered, givenUp, waitingSince, lastProblem, null);
    }

    public WebhookStatus withRefusedChange(@Nullable String why) {
        return new WebhookStatus(name, state, partitions, delivered, givenUp, waitingSince, lastProblem, why);
    }

    public enum State implements WireName {
        OK,
        /** An event waits for another attempt. */
        RETRYING,
        /** So many consecutive attempts failed that only an occasional trial request is sent. */
        CIRCUIT_OPEN,
        @JsonEnumDefaultValue
        UNKNOWN
    }
}
