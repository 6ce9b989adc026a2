package dev.slipway.kubernetes.client;

import dev.slipway.contracts.Reason;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Supplies the Kubernetes client of a {@link ClusterApi}. */
sealed interface ClientProvider permits ClusterTransport, ClientProvider.Unusable {
    /** Returns the client to use now. It may first read the kubeconfig's files or run its credential plugin. */
    KubernetesClient client();

    /** Tells whether a 401 led to a new client certificate, which the next call will present. */
    boolean hasNewCertificate();

    /** See {@link Kubeconfig#isRenewalOf}. Open connections and watches are kept. */
    void useRenewed(Kubeconfig renewed);

    Optional<Instant> serverCertificateExpiry();

    ServerAddresses serverAddresses(List<ServerNode> servers);

    Optional<ApiServerFailover> failover();

    /** Closes the connections of a client whose request has timed out. */
    void dropConnections(KubernetesClient client);

    void close();

    /**
     * Represents credentials that cannot be used. Every call fails, so callers report it like any other cluster
     * failure.
     */
    record Unusable(Reason reason) implements ClientProvider {
        @Override
        public KubernetesClient client() {
            throw new ClusterException(ClusterException.Kind.UNAUTHORIZED, reason);
        }

        @Override
        public boolean hasNewCertificate() {
            return false;
        }

        @Override
        public Optional<Instant> serverCertificateExpiry() {
            return Optional.empty();
        }

        @Override
        public ServerAddresses serverAddresses(List<ServerNode> servers) {
            return ServerAddresses.NONE;
        }

        @Override
        public Optional<ApiServerFailover> failover() {
            return Optional.empty();
        }

        @Override
        public void dropConnections(KubernetesClient client) {}

        @Override
        public void useRenewed(Kubeconfig renewed) {}

        @Override
        public void close() {}
    }
}
