package dev.slipway.contracts.api;

/**
 * Where a cluster's FleetLock clients are to ask.
 *
 * @param path under the gateway's address. It holds a secret, and ends in the slash that Zincati needs
 */
public record FleetLockBase(String path) {
    @Override
    public String toString() {
        return "FleetLockBase";
    }
}
