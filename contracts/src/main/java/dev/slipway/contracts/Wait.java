package dev.slipway.contracts;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A reason, and since when it has held. */
public record Wait(Reason reason, Instant since) {

    /** The wait that follows {@code previous}: its clock runs on for as long as the code stays the same. */
    public static @Nullable Wait after(@Nullable Wait previous, @Nullable Reason reason, Instant now) {
        if (reason == null) {
            return null;
        }
        return new Wait(reason, previous != null && previous.reason.code() == reason.code() ? previous.since : now);
    }
}
