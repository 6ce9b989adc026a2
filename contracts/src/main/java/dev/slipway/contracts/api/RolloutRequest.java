package dev.slipway.contracts.api;

import dev.slipway.contracts.rollout.RolloutSpec;

/** Asks for a plan, or for the rollout itself. */
public record RolloutRequest(RolloutSpec spec) {}
