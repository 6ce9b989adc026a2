package dev.slipway.platform.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.slipway.platform.kubeconfig.Kubeconfig;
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
import org.jspecify.annotations.Nullable;

/**
 * One cluster's fabric8 client, made from its kubeconfig and nothing else. A connection shows its certificate only
 * when it opens, so a new certificate gets a new client.
 */
final class Transport implements Link {
    static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);

    /** Shared, because learning the Kubernetes model is what makes a first call slow. */
    private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

    private final Vertx vertx;
    private final Kubeconfig kubeconfig;
    private final @Nullable ProxyOptions proxy;
    private final Logins logins;

    private Login.@Nullable Certificate certificate;
    private Tls tls;
    private KubernetesClient client;
    private boolean closed;

    Transport(Vertx vertx, Kubeconfig kubeconfig, @Nullable ProxyOptions proxy) {
        this.vertx = vertx;
        this.kubeconfig = kubeconfig;
        this.proxy = proxy;
        logins = new Logins(kubeconfig);
        certificate = logins.latest().certificate();
        tls = new Tls(vertx, kubeconfig.endpoint(), certificate);
        client = open(tls);
    }

    static void learnModels() {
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
                throw Failures.closed(kubeconfig.server());
            }
            Login.Certificate latest = logins.latest().certificate();
            if (!Objects.equals(latest, certificate)) {
                tls = new Tls(vertx, kubeconfig.endpoint(), latest);
                client.close();
                client = open(tls);
                certificate = latest;
            }
            return client;
        }
    }

    @Override
    public synchronized boolean hasNewCertificate() {
        return !Objects.equals(logins.latest().certificate(), certificate);
    }

    @Override
    public synchronized Optional<Instant> serverCertificateExpiry() {
        return tls.serverCertificateExpiry();
    }

    private KubernetesClient open(Tls tls) {
        Config config = Config.empty();
        config.setMasterUrl(kubeconfig.server() + "/");
        config.setRequestTimeout((int) REQUEST_TIMEOUT.toMillis());
        config.setRequestRetryBackoffLimit(0);
        config.setOnlyHttpWatches(true);
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(SERIALIZATION)
                .withTaskExecutor(Requests.VIRTUAL_THREADS)
                .withHttpClientFactory(new Factory(tls))
                .build();
    }

    @Override
    public synchronized void close() {
        closed = true;
        client.close();
    }

    /** Leaves out fabric8's common set-up, which reads system properties and follows redirects. */
    private final class Factory extends Vertx5HttpClientFactory {
        private final Tls tls;

        Factory(Tls tls) {
            super(Transport.this.vertx);
            this.tls = tls;
        }

        @Override
        public HttpClient.Builder newBuilder(Config config) {
            HttpClient.Builder builder = newBuilder()
                    .connectTimeout(CONNECT_TIMEOUT.toMillis(), MILLISECONDS)
                    .preferHttp11()
                    .addOrReplaceInterceptor(
                            "slipway", new Requests(logins, kubeconfig.user().impersonation()));
            builder.tag(config.getRequestConfig());
            return builder;
        }

        @Override
        protected void additionalConfig(WebClientOptions http, WebSocketClientOptions sockets, PoolOptions pool) {
            http.setSsl(kubeconfig.endpoint().usesTls()).setSslEngineOptions(tls.asOptions());
            // The API server compresses only large answers, and a list of pods shrinks to a twentieth.
            http.setDecompressionSupported(true);
            if (proxy != null) {
                http.setProxyOptions(new ProxyOptions(proxy).setConnectTimeout(CONNECT_TIMEOUT));
            }
            // The default is a timer every second, for each cluster of an idle fleet.
            pool.setCleanerPeriod(15_000);
        }
    }
}
