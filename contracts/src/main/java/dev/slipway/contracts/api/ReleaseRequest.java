package dev.slipway.contracts.api;

import dev.slipway.contracts.Words;

/**
 * Asks for a node's drain token back.
 *
 * @param override whether to close the token without waiting for its Job to end or its node to be healthy
 * @param reason the operator's words, for the record
 */
public record ReleaseRequest(boolean override, String reason) {
    public ReleaseRequest {
        if (!override) {
            throw new IllegalArgumentException("a rollout's token closes by itself; to free a stuck one, override it");
        }
        Words.checkReason("an override", reason);
    }
}
