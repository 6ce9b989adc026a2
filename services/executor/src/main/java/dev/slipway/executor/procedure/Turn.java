package dev.slipway.executor.procedure;

import dev.slipway.contracts.token.Step;

/** Where a token stands, what to do about it, and what to remember for the next turn. */
public record Turn(Step step, Move move, Memory memory) {}
