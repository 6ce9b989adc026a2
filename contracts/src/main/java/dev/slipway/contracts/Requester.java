package dev.slipway.contracts;

import org.jspecify.annotations.Nullable;

/**
 * Who asked for something.
 *
 * @param externalRef their own reference, such as a ticket number, repeated on every event that follows
 * @param campaignId the campaign that asks on their behalf
 * @param unverified whether the name is only what the sender claimed
 */
public record Requester(
        String name, @Nullable String externalRef, @Nullable String campaignId, boolean unverified) {

    /** Slipway, acting on what it observes. */
    public static final Requester SLIPWAY = new Requester("slipway", null);

    public Requester {
        if (externalRef != null && externalRef.length() > 256) {
            throw new IllegalArgumentException("an external reference may have 256 characters at most");
        }
    }

    public Requester(String name, @Nullable String externalRef) {
        this(name, externalRef, null, false);
    }

    public Requester through(String campaign) {
        return new Requester(name, externalRef, campaign, unverified);
    }

    /** For a sentence, in which a mere claim must not pass for a fact. */
    public String title() {
        return unverified ? name + " (unverified)" : name;
    }
}
