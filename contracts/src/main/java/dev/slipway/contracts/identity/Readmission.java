package dev.slipway.contracts.identity;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.WireName;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The latest attempt to let a node back in.
 *
 * @param reason the operator's words
 * @param patience how long a node that is down gets to come back
 * @param image for its Jobs, in place of one that is on the node already
 * @param since when the present stage began
 * @param message what is being done, or what came of it
 * @param failure present once it has failed
 */
public record Readmission(
        Requester by,
        String reason,
        Instant startedAt,
        Duration patience,
        @Nullable String image,
        Stage stage,
        Instant since,
        String message,
        @Nullable Reason failure) {
    public enum Stage implements WireName {
        /** A Job looks at the password that the running node has. */
        EXAMINING,
        REPAIRING,
        /** The node has yet to come back. */
        AWAITING,
        /** A Job checks the result. */
        CONFIRMING,
        DONE,
        FAILED
    }

    public boolean isOver() {
        return stage == Stage.DONE || stage == Stage.FAILED;
    }

    public Readmission at(Stage next, String doing, Instant now) {
        return new Readmission(by, reason, startedAt, patience, image, next, now, doing, null);
    }

    public Readmission failed(Reason why, Instant now) {
        return new Readmission(by, reason, startedAt, patience, image, Stage.FAILED, now, why.message(), why);
    }
}
