package dev.slipway.kubernetes.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.kubeconfig.KubeconfigCluster;
import dev.slipway.kubernetes.kubeconfig.ServiceAccountToken;
import io.fabric8.kubernetes.api.model.EventList;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NodeList;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.SecretList;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory;
import io.vertx.core.Vertx;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.net.ProxyOptions;
import io.vertx.ext.web.client.WebClientOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Owns one cluster's fabric8 client, which is configured from the kubeconfig alone. A connection presents its client
 * certificate only when it opens, so a new certificate requires a new client.
 */
final class ClusterTransport implements ClientProvider {
    static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);

    /** This is short because a preview waits for it, and node addresses are often not reachable from here. */
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);

    private static final Logger LOG = LoggerFactory.getLogger(ClusterTransport.class);

    /** All clients share this, because introspecting the Kubernetes model is what makes a first call slow. */
    private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

    private final Vertx vertx;
    private final Kubeconfig kubeconfig;
    private final ProxySelection proxies;
    private final LoginCache logins;
    private final ApiServerFailover failover;
    private KubeconfigCluster endpoint;

    private ClusterLogin.@Nullable Certificate certificate;
    private ClusterTls tls;
    private KubernetesClient client;
    private boolean closed;

    ClusterTransport(Vertx vertx, Kubeconfig kubeconfig, ProxySelection proxies) {
        this.vertx = vertx;
        this.kubeconfig = kubeconfig;
        this.proxies = proxies;
        endpoint = kubeconfig.endpoint();
        failover = new ApiServerFailover(this, endpoint);
        logins = new LoginCache(kubeconfig);
        certificate = logins.latest().certificate();
        tls = new ClusterTls(vertx, endpoint, certificate);
        client = open(endpoint, tls, REQUEST_TIMEOUT);
    }

    static void loadModels() {
        for (Class<?> model : List.of(
                Namespace.class,
                NodeList.class,
                SecretList.class,
                EventList.class,
                Lease.class,
                Pod.class,
                Job.class)) {
            SERIALIZATION.asJson(SERIALIZATION.unmarshal("{}", model));
        }
    }

    @Override
    public KubernetesClient client() {
        logins.current();
        synchronized (this) {
            if (closed) {
                throw ClusterErrors.closed(kubeconfig.server());
            }
            ClusterLogin.Certificate latest = logins.latest().certificate();
            if (!Objects.equals(latest, certificate)) {
                reopen(latest);
            }
            return client;
        }
    }

    @Override
    public void useRenewed(Kubeconfig renewed) {
        logins.useRenewed(renewed);
    }

    Optional<ServiceAccountToken> token() {
        return logins.token();
    }

    @Override
    public synchronized boolean hasNewCertificate() {
        return !Objects.equals(logins.latest().certificate(), certificate);
    }

    @Override
    public synchronized Optional<Instant> serverCertificateExpiry() {
        return tls.serverCertificateExpiry();
    }

    @Override
    public ServerAddresses serverAddresses(List<ServerNode> servers) {
        return ServerAddresses.of(kubeconfig.endpoint(), servers);
    }

    @Override
    public Optional<ApiServerFailover> failover() {
        return Optional.of(failover);
    }

    /**
     * The client's other connections are probably dead too. Each would cost another timeout, or minutes for a watch.
     */
    @Override
    public synchronized void dropConnections(KubernetesClient timedOut) {
        if (!closed && timedOut.equals(client)) {
            reopen(certificate);
        }
    }

    /** Makes one call to this server over a separate connection. */
    <T> T callAt(KubeconfigCluster server, Function<KubernetesClient, T> call) {
        try (KubernetesClient probe =
                open(server, new ClusterTls(vertx, server, logins.latest().certificate()), PROBE_TIMEOUT)) {
            return call.apply(probe);
        }
    }

    /**
     * Switches to another server. Closing the old client ends its watches, which would otherwise wait for minutes on a
     * dead server.
     */
    synchronized void moveTo(KubeconfigCluster server) {
        if (!closed && !server.equals(endpoint)) {
            LOG.info("The API server at {} does not answer, so the one at {} is used", endpoint, server);
            endpoint = server;
            reopen(certificate);
        }
    }

    private void reopen(ClusterLogin.@Nullable Certificate latest) {
        tls = new ClusterTls(vertx, endpoint, latest);
        client.close();
        client = open(endpoint, tls, REQUEST_TIMEOUT);
        certificate = latest;
    }

    private KubernetesClient open(KubeconfigCluster server, ClusterTls tls, Duration timeout) {
        Config config = Config.empty();
        config.setMasterUrl(server.server() + "/");
        config.setRequestTimeout((int) timeout.toMillis());
        config.setRequestRetryBackoffLimit(0);
        config.setOnlyHttpWatches(true);
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(SERIALIZATION)
                .withTaskExecutor(RequestInterceptor.VIRTUAL_THREADS)
                .withHttpClientFactory(new Factory(server, tls))
                .build();
    }

    @Override
    public synchronized void close() {
        closed = true;
        client.close();
    }

    /** Skips fabric8's common setup, which reads system properties and follows redirects. */
    private final class Factory extends Vertx5HttpClientFactory {
        private final KubeconfigCluster server;
        private final ClusterTls tls;

        Factory(KubeconfigCluster server, ClusterTls tls) {
            super(ClusterTransport.this.vertx);
            this.server = server;
            this.tls = tls;
        }

        @Override
        public HttpClient.Builder newBuilder(Config config) {
            HttpClient.Builder builder = newBuilder()
                    .connectTimeout(CONNECT_TIMEOUT.toMillis(), MILLISECONDS)
                    .preferHttp11()
                    .addOrReplaceInterceptor(
                            "slipway",
                            new RequestInterceptor(logins, kubeconfig.user().model()));
            builder.tag(config.getRequestConfig());
            return builder;
        }

        @Override
        protected void additionalConfig(WebClientOptions http, WebSocketClientOptions sockets, PoolOptions pool) {
            http.setSsl(server.usesTls()).setSslEngineOptions(tls.asOptions());
            // The API server compresses only large responses. A list of pods shrinks to about a twentieth.
            http.setDecompressionSupported(true);
            proxies.choose(server)
                    .ifPresent(
                            proxy -> http.setProxyOptions(new ProxyOptions(proxy).setConnectTimeout(CONNECT_TIMEOUT)));
            // By default a timer would fire every second for each cluster, even when the fleet is idle.
            pool.setCleanerPeriod(15_000);
        }
    }
}
