package dev.slipway.contracts;

import org.jspecify.annotations.Nullable;

/**
 * Identifies who asked for something.
 *
 * @param externalRef the requester's own reference, such as a ticket number, which every resulting event repeats
 * @param campaignId the campaign that acts on the requester's behalf
 * @param unverified whether the name is only what the sender claimed
 * @param reason why they asked, in their own words. A request that has a reason of its own, such as a pause, needs none here
 */
public record Requester(
        String name,
        @Nullable String externalRef,
        @Nullable String campaignId,
        boolean unverified,
        @Nullable String reason) {
    /** It is kept short, because it travels in a URL and every resulting event repeats it. */
    public static final int MAX_REASON_LENGTH = 256;

    /** The requester of what Slipway does on its own initiative. */
    public static final Requester SLIPWAY = new Requester("slipway", null);

    public Requester {
        if (externalRef != null && externalRef.length() > 256) {
            throw new IllegalArgumentException("an external reference may have 256 characters at most");
        }
        if (reason != null && (reason.isBlank() || reason.length() > MAX_REASON_LENGTH)) {
            throw new IllegalArgumentException("a reason must have 1 to " + MAX_REASON_LENGTH + " characters");
        }
    }

    public Requester(String name, @Nullable String externalRef) {
        this(name, externalRef, null, false, null);
    }

    public Requester withCampaign(String campaign) {
        return new Requester(name, externalRef, campaign, unverified, reason);
    }

    public Requester withReason(@Nullable String why) {
        return new Requester(name, externalRef, campaignId, unverified, why);
    }

    /** Keeps the external reference of the work that this requester acts on, unless they give their own. */
    public Requester actingOnWorkOf(Requester asker) {
        return externalRef != null ? this : new Requester(name, asker.externalRef, campaignId, unverified, reason);
    }

    /** Returns the name for use in a message, flagged if it is unverified. */
    public String title() {
        return unverified ? name + " (unverified)" : name;
    }
}
