package dev.slipway.inventory;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.inventory.cluster.ClusterNaming;
import dev.slipway.inventory.cluster.InventoryAnswers;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterClients;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import dev.slipway.kubernetes.kubeconfig.ServiceAccountToken;
import dev.slipway.protocol.Ciphertext;
import dev.slipway.protocol.command.InventoryCommand.AddCluster;
import dev.slipway.protocol.command.InventoryCommand.RegisterCluster;
import dev.slipway.protocol.state.ClusterCredentials;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.crypto.WrongKeyException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Decrypts and tries uploaded kubeconfigs. It is the only place where the inventory sees one in plain text. */
final class KubeconfigAdmission {
    private final ClusterClients clients;
    private final Cipher cipher;

    KubeconfigAdmission(ClusterClients clients, Cipher cipher) {
        this.clients = clients;
        this.cipher = cipher;
    }

    /**
     * Asks an uploaded kubeconfig's cluster for its id. Returns the command for that cluster's reconciler, or a
     * refusal.
     */
    Message identify(AddCluster add, ClusterNaming naming) {
        Reason refusal;
        try {
            Kubeconfig kubeconfig = Kubeconfig.parse(cipher.decrypt(add.kubeconfig(), Ciphertext.UPLOAD), null);
            try (ClusterApi api = clients.connect(kubeconfig)) {
                String id = api.clusterId();
                return naming.forward(add, id, cipher.encrypt(kubeconfig.toJson(), id), Instant.now());
            }
        } catch (KubeconfigException e) {
            refusal = Reason.of(ReasonCode.INVALID_KUBECONFIG, e.problem());
        } catch (WrongKeyException e) {
            refusal = Reason.of(ReasonCode.SERVICE_UNAVAILABLE, e.problem())
                    .withRemedy("give the gateway and the inventory the same encryption key");
        } catch (ClusterException e) {
            refusal = e.reason();
        }
        return InventoryAnswers.refuse(add, null, refusal, Instant.now());
    }

    /** Returns the API server's address from credentials that are known to work. */
    String serverOf(ClusterCredentials credentials) {
        return open(credentials.kubeconfig(), credentials.clusterId()).server();
    }

    /** Prefers the stored credentials if they equal the offered ones, because new ones make every service reconnect. */
    ClusterCredentials choose(@Nullable ClusterCredentials stored, RegisterCluster offer) {
        String id = offer.clusterId();
        var offered = new ClusterCredentials(id, offer.kubeconfig());
        try {
            return stored != null
                            && makesRedundant(
                                    open(stored.kubeconfig(), id), open(offer.kubeconfig(), id), Instant.now())
                    ? stored
                    : offered;
        } catch (WrongKeyException e) {
            // Adding a cluster again is the way to recover from a lost key.
            return offered;
        }
    }

    /** Discovery offers its Secret's token again and again, which must not undo a renewal. */
    static boolean makesRedundant(Kubeconfig stored, Kubeconfig offered, Instant now) {
        return stored.equals(offered)
                || (stored.isRenewalOf(offered)
                        && ServiceAccountToken.of(stored)
                                .filter(token -> !token.isBound()
                                        && token.expiresAt().isAfter(now)
                                        && token.issuedAt()
                                                .isAfter(ServiceAccountToken.of(offered)
                                                        .orElseThrow()
                                                        .issuedAt()))
                                .isPresent());
    }

    private Kubeconfig open(Ciphertext encrypted, String purpose) {
        return Kubeconfig.fromStoredJson(cipher.decrypt(encrypted, purpose));
    }
}
