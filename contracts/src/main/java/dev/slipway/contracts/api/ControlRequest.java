package dev.slipway.contracts.api;

import org.jspecify.annotations.Nullable;

/**
 * Goes with a verb that steers a rollout.
 *
 * @param node the one that the verb is about. A retry with none takes every failed node, and an approval the next
 * @param hook the one to approve or reject
 * @param reason the operator's words, for the record
 */
public record ControlRequest(
        @Nullable String node,
        @Nullable String hook,
        @Nullable String reason) {

    public static final ControlRequest EMPTY = new ControlRequest(null, null);

    public ControlRequest(@Nullable String node, @Nullable String reason) {
        this(node, null, reason);
    }

    public ControlRequest {
        if (hook != null && hook.length() > 317) {
            throw new IllegalArgumentException("a hook's name has 317 characters at most");
        }
        if (node != null && (node.isBlank() || node.length() > 253)) {
            throw new IllegalArgumentException("a node's name has from 1 to 253 characters");
        }
        if (reason != null && reason.length() > 1024) {
            throw new IllegalArgumentException("a reason may have 1024 characters at most");
        }
    }
}
