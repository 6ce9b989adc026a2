package dev.slipway.contracts.identity;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * That Slipway keeps a node's password.
 *
 * @param since when the password was made, or revoked
 * @param nodeId for a machine that runs with {@code --with-node-id}
 */
public record Enrollment(
        Instant since, boolean revoked, @Nullable String nodeId) {}
