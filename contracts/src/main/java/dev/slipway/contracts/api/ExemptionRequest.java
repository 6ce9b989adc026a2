package dev.slipway.contracts.api;

/** Lets one rollout through a fleet freeze. */
public record ExemptionRequest(String rollout, String reason) {}
