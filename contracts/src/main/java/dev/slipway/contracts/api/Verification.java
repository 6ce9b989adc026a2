package dev.slipway.contracts.api;

/** Whether a password is the one that a node's Secret stood for just now. */
public record Verification(String node, boolean matches, String message) {}
