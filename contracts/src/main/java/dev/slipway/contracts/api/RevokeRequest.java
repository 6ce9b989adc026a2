package dev.slipway.contracts.api;

import dev.slipway.contracts.Words;

/** Withdraws a node's enrolled password. The reason is the operator's words, for the record. */
public record RevokeRequest(String reason) {
    public RevokeRequest {
        Words.checkReason("a revocation", reason);
    }
}
