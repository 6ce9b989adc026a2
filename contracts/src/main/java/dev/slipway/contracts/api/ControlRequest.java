package dev.slipway.contracts.api;

import org.jspecify.annotations.Nullable;

/**
 * Goes with a pause, resume, abort, retry or skip.
 *
 * @param node the one to skip, or to retry; a retry with none takes every failed node
 * @param reason the operator's words, for the record
 */
public record ControlRequest(
        @Nullable String node, @Nullable String reason) {

    public static final ControlRequest EMPTY = new ControlRequest(null, null);

    public ControlRequest {
        if (node != null && (node.isBlank() || node.length() > 253)) {
            throw new IllegalArgumentException("a node's name has from 1 to 253 characters");
        }
        if (reason != null && reason.length() > 1024) {
            throw new IllegalArgumentException("a reason may have 1024 characters at most");
        }
    }
}
