package dev.slipway.contracts.api;

import java.time.Instant;

/** Whoever has {@code ticket} can fetch the node's password, once, until it expires. */
public record Ticket(String node, String ticket, Instant expiresAt) {
    /** Leaves out the ticket. */
    @Override
    public String toString() {
        return "Ticket[" + node + "]";
    }
}
