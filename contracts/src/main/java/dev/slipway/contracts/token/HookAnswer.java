package dev.slipway.contracts.token;

import dev.slipway.contracts.Requester;
import org.jspecify.annotations.Nullable;

/** What a command said of a hook at one of the two steps that have them. */
public record HookAnswer(
        Step step,
        String hook,
        boolean passed,
        Requester by,
        @Nullable String reason) {}
