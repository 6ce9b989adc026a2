package dev.slipway.contracts.api;

import dev.slipway.contracts.MessageText;

/**
 * Frees the name of a node that has left the cluster.
 *
 * @param reason the operator's reason, for the history
 */
public record ForgetRequest(String reason) {
    public ForgetRequest {
        MessageText.checkReason("forgetting a node", reason);
    }
}
