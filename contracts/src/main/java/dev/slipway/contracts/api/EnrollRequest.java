package dev.slipway.contracts.api;

/**
 * Asks for a node's password, which is made the first time.
 *
 * @param rotate whether to make a new one
 * @param withNodeId whether the machine will run with {@code --with-node-id}, and so needs an id as well
 */
public record EnrollRequest(boolean rotate, boolean withNodeId) {}
