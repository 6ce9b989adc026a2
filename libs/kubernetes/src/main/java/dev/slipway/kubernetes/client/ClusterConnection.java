package dev.slipway.kubernetes.client;

import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import dev.slipway.protocol.state.ClusterCredentials;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.crypto.WrongKeyException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps one cluster's API up to date with its stored credentials. It is not thread-safe. */
public final class ClusterConnection implements AutoCloseable {
    private final ClusterClients clients;
    private final Cipher cipher;
    private @Nullable ClusterCredentials credentials;
    private @Nullable ClusterApi api;

    public ClusterConnection(ClusterClients clients, Cipher cipher) {
        this.clients = clients;
        this.cipher = cipher;
    }

    /**
     * Returns the same API for as long as the credentials are unchanged, or only their ServiceAccount token is renewed. When they change or are removed, the old API
     * is closed along with its informers. This method never fails: if the credentials cannot be used, every call to the
     * API reports why.
     */
    public Optional<ClusterApi> update(@Nullable ClusterCredentials latest) {
        if (!Objects.equals(latest, credentials)) {
            if (!hasSameKubeconfig(latest) && !adoptRenewedToken(latest)) {
                close();
                api = latest == null ? null : open(latest);
            }
            credentials = latest;
            if (api != null && latest != null) {
                api.failOverTo(latest.clusterId(), latest.alternates());
            }
        }
        return Optional.ofNullable(api);
    }

    /**
     * Ignores a rotated encryption key and new alternate addresses, which are no reason to drop the watches and the
     * work that depends on them.
     */
    private boolean hasSameKubeconfig(@Nullable ClusterCredentials latest) {
        if (latest == null || credentials == null || !latest.clusterId().equals(credentials.clusterId())) {
            return false;
        }
        try {
            return latest.kubeconfig().equals(credentials.kubeconfig())
                    || (!latest.kubeconfig()
                                    .keyId()
                                    .equals(credentials.kubeconfig().keyId())
                            && textOf(latest).equals(textOf(credentials)));
        } catch (WrongKeyException e) {
            return false;
        }
    }

    /** A renewal must not interrupt the drains and watches of a rollout. */
    private boolean adoptRenewedToken(@Nullable ClusterCredentials latest) {
        if (api == null
                || latest == null
                || credentials == null
                || !latest.clusterId().equals(credentials.clusterId())) {
            return false;
        }
        try {
            Kubeconfig renewed = Kubeconfig.fromStoredJson(textOf(latest));
            if (!renewed.isRenewalOf(Kubeconfig.fromStoredJson(textOf(credentials)))) {
                return false;
            }
            api.useRenewed(renewed);
            return true;
        } catch (WrongKeyException | KubeconfigException e) {
            return false;
        }
    }

    private String textOf(ClusterCredentials stored) {
        return cipher.decrypt(stored.kubeconfig(), stored.clusterId());
    }

    private ClusterApi open(ClusterCredentials stored) {
        try {
            return clients.connect(Kubeconfig.fromStoredJson(textOf(stored)));
        } catch (WrongKeyException e) {
            return ClusterApi.failingWith(ClusterErrors.wrongKey(e));
        } catch (KubeconfigException e) {
            return ClusterApi.failingWith(ClusterErrors.unusableKubeconfig(e));
        }
    }

    @Override
    public void close() {
        if (api != null) {
            api.close();
        }
        api = null;
        credentials = null;
    }
}
