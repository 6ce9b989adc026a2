package dev.slipway.contracts.api;

import dev.slipway.contracts.Reason;
import org.jspecify.annotations.Nullable;

/**
 * What a machine needs in {@code /etc/rancher/node} to join under its name. No other reply holds a password.
 *
 * @param password for the file {@code password}
 * @param nodeId for the file {@code id}, if the machine runs with {@code --with-node-id}
 * @param warning what stands between this password and the node's next start
 */
public record NodePassword(
        String node,
        String password,
        @Nullable String nodeId,
        @Nullable Reason warning) {
    /** Leaves out the password. */
    @Override
    public String toString() {
        return "NodePassword[" + node + "]";
    }
}
