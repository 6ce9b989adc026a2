package dev.slipway.contracts;

import org.jspecify.annotations.Nullable;

/**
 * Who asked for something.
 *
 * @param externalRef their own reference, such as a ticket number, repeated on every event that follows
 */
public record Requester(String name, @Nullable String externalRef) {

    /** Slipway, acting on what it observes. */
    public static final Requester SLIPWAY = new Requester("slipway", null);

    public Requester {
        if (externalRef != null && externalRef.length() > 256) {
            throw new IllegalArgumentException("an external reference may have 256 characters at most");
        }
    }
}
