package dev.slipway.contracts.internal;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import java.time.Instant;

/**
 * Says that a public command has been answered, or passed on to be.
 *
 * @param key a digest of its source and id
 * @param madeAt the time that it bore
 */
@MessageType(value = "internal.receipt.v1", on = Topic.RECEIPTS)
public record Receipt(String key, Instant madeAt, Instant takenAt) implements Document {

    /** The latest time that a command bore whose receipt is gone. One that bears no later time may have had its answer. */
    @MessageType(value = "internal.receipt.horizon.v1", on = Topic.RECEIPTS)
    public record Horizon(Instant at) implements Document {
        @Override
        public String key() {
            return "horizon";
        }
    }
}
