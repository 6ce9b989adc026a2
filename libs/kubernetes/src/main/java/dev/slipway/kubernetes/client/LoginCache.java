package dev.slipway.kubernetes.client;

import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.kubeconfig.KubeconfigCluster;
import dev.slipway.kubernetes.kubeconfig.ServiceAccountToken;
import io.fabric8.kubernetes.api.model.ExecConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Caches a cluster's credentials until they expire or are rejected. When several calls need new ones, only one fetches
 * them.
 */
final class LoginCache {
    /** The limit is longer if the plugin prompts its user. */
    private static final Duration PLUGIN_TIME_LIMIT = Duration.ofSeconds(60);

    private final ReentrantLock fetching = new ReentrantLock();
    private final Supplier<ClusterLogin> source;
    private volatile @Nullable ClusterLogin latest;
    private volatile Kubeconfig kubeconfig;

    /**
     * Reads the kubeconfig's files now, so that a bad file is reported at once. A credential plugin runs at the first
     * call.
     */
    LoginCache(Kubeconfig kubeconfig) {
        this.kubeconfig = kubeconfig;
        KubeconfigCluster endpoint = kubeconfig.endpoint();
        ExecConfig exec = kubeconfig.user().model().getExec();
        ClusterLogin given = ClusterLogin.of(kubeconfig.user());
        if (!endpoint.usesTls() && !ProxySelection.isLoopback(endpoint.host())) {
            // Like kubectl, never send credentials over an unencrypted network connection.
            source = () -> ClusterLogin.ANONYMOUS;
            latest = ClusterLogin.ANONYMOUS;
        } else if (exec != null && given.authorization() == null && given.certificate() == null) {
            source = new ExecCredentialPlugin(exec, endpoint, PLUGIN_TIME_LIMIT)::run;
        } else {
            source = () -> ClusterLogin.of(this.kubeconfig.user());
            latest = given;
        }
    }

    /** Sends this kubeconfig's token from now on. */
    void useRenewed(Kubeconfig renewed) {
        fetching.lock();
        try {
            kubeconfig = renewed;
            latest = source.get();
        } finally {
            fetching.unlock();
        }
    }

    Optional<ServiceAccountToken> token() {
        return ServiceAccountToken.of(kubeconfig);
    }

    /** Returns the most recently fetched credentials without blocking. */
    ClusterLogin latest() {
        ClusterLogin login = latest;
        return login == null ? ClusterLogin.ANONYMOUS : login;
    }

    /** Returns credentials that have not expired, and fetches new ones if necessary. */
    ClusterLogin current() {
        ClusterLogin login = latest;
        return login != null && Instant.now().isBefore(login.expiry()) ? login : replace(login);
    }

    /** Fetches credentials to replace {@code stale}, unless another call has just done so. */
    @SuppressWarnings("ReferenceEquality") // Credentials that were fetched again count as new even if they are equal.
    ClusterLogin replace(@Nullable ClusterLogin stale) {
        try {
            fetching.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ClusterErrors.interrupted();
        }
        try {
            ClusterLogin login = latest;
            if (login == null || login == stale) {
                login = source.get();
                latest = login;
            }
            return login;
        } finally {
            fetching.unlock();
        }
    }
}
