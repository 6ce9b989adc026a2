package dev.slipway.gateway.hold;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.contracts.api.FleetLockBase;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.platform.service.Settings;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;

/**
 * The secret in each cluster's base URL. It follows from the encryption key, so every replica knows it and nothing stores it,
 * and it tells nothing of the key or of another cluster's.
 */
final class FleetLockSecrets {
    private static final int SECRET_BYTES = 20;

    private final byte[] key;

    FleetLockSecrets(Settings settings) {
        this.key = Base64.getDecoder().decode(settings.encryptionKey().strip());
    }

    /** By the cluster's id, so that renaming the cluster, or adding it again, breaks no node's configuration. */
    FleetLockBase baseOf(Cluster cluster) {
        return new FleetLockBase("/fleetlock/" + cluster.id() + "/" + secretOf(cluster.id()) + "/");
    }

    boolean admits(String clusterId, String secret) {
        return MessageDigest.isEqual(secretOf(clusterId).getBytes(UTF_8), secret.getBytes(UTF_8));
    }

    private String secretOf(String clusterId) {
        return HexFormat.of()
                .formatHex(Hmac.of(key, ("slipway fleetlock " + clusterId).getBytes(UTF_8)), 0, SECRET_BYTES);
    }
}
