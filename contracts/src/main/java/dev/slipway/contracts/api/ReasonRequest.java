package dev.slipway.contracts.api;

import org.jspecify.annotations.Nullable;

/** The body of a request that needs nothing but the operator's reason, for the history. */
public record ReasonRequest(@Nullable String reason) {}
