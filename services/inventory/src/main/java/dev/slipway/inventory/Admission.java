package dev.slipway.inventory;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.internal.Credentials;
import dev.slipway.contracts.internal.InventoryCommand.AddCluster;
import dev.slipway.contracts.internal.InventoryCommand.RegisterCluster;
import dev.slipway.contracts.internal.Sealed;
import dev.slipway.inventory.fleet.Answers;
import dev.slipway.inventory.fleet.Naming;
import dev.slipway.platform.cluster.ClusterApi;
import dev.slipway.platform.cluster.ClusterClients;
import dev.slipway.platform.cluster.ClusterException;
import dev.slipway.platform.kubeconfig.Kubeconfig;
import dev.slipway.platform.kubeconfig.KubeconfigException;
import dev.slipway.platform.secrets.Cipher;
import dev.slipway.platform.secrets.WrongKeyException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The one place where the inventory sees a kubeconfig in the clear. */
final class Admission {
    private final ClusterClients clients;
    private final Cipher cipher;

    Admission(ClusterClients clients, Cipher cipher) {
        this.clients = clients;
        this.cipher = cipher;
    }

    /** Asks an uploaded kubeconfig's cluster who it is. Returns the command for that cluster's owner, or a refusal. */
    Message identify(AddCluster add, Naming naming) {
        Reason refusal;
        try {
            Kubeconfig kubeconfig = open(add.kubeconfig(), Sealed.UPLOAD);
            try (ClusterApi api = clients.connect(kubeconfig)) {
                String id = api.clusterId();
                return naming.address(add, id, cipher.seal(kubeconfig.toJson(), id), Instant.now());
            }
        } catch (KubeconfigException e) {
            refusal = Reason.of(ReasonCode.INVALID_KUBECONFIG, e.problem());
        } catch (WrongKeyException e) {
            refusal = Reason.of(ReasonCode.SERVICE_UNAVAILABLE, e.problem())
                    .withRemedy("give the gateway and the inventory the same encryption key");
        } catch (ClusterException e) {
            refusal = e.reason();
        }
        return Answers.refuse(add, null, refusal, Instant.now());
    }

    /** The API server's address in credentials that are known to work. */
    String serverOf(Credentials credentials) {
        return open(credentials.kubeconfig(), credentials.clusterId()).server();
    }

    /** The stored credentials if they say the same as the offered ones: new ones make every service connect again. */
    Credentials choose(@Nullable Credentials stored, RegisterCluster offer) {
        String id = offer.clusterId();
        var offered = new Credentials(id, offer.kubeconfig());
        try {
            return stored != null && open(stored.kubeconfig(), id).equals(open(offer.kubeconfig(), id))
                    ? stored
                    : offered;
        } catch (WrongKeyException e) {
            // Adding a cluster again is how it gets over a lost key.
            return offered;
        }
    }

    private Kubeconfig open(Sealed sealed, String purpose) {
        return Kubeconfig.parse(cipher.open(sealed, purpose), null);
    }
}
