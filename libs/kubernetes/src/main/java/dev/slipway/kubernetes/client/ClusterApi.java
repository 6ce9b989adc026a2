package dev.slipway.kubernetes.client;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.kubernetes.client.ClusterException.Kind;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.bulkhead.BulkheadFullException;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.core.exception.AcquirePermissionCancelledException;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Calls one cluster's API through that cluster's own circuit breaker and bulkhead.
 *
 * <p>Calls block, and are meant for virtual threads. Every failure is a {@link ClusterException}. An interrupt ends a
 * call with {@link Kind#UNREACHABLE} and leaves the thread's interrupt flag set. The {@code verb} and {@code resource}
 * of a call are those that RBAC must grant, and appear in its error messages. A call must not retain the client that it
 * is given.
 */
public final class ClusterApi implements AutoCloseable {
    private static final RetryConfig RETRY = RetryConfig.custom()
            .maxAttempts(3)
            .intervalFunction(IntervalFunction.ofExponentialRandomBackoff(Duration.ofMillis(100), 2))
            .retryOnException(ClusterApi::isRetryable)
            .build();

    /** The API is normally unavailable while its server restarts, so the breaker tries again soon. */
    private static final CircuitBreakerConfig BREAKER = CircuitBreakerConfig.custom()
            .slidingWindowSize(6)
            .minimumNumberOfCalls(6)
            .failureRateThreshold(100)
            .waitDurationInOpenState(Duration.ofSeconds(1))
            .permittedNumberOfCallsInHalfOpenState(1)
            .recordException(e -> e instanceof ClusterException failure && failure.kind() == Kind.UNREACHABLE)
            .ignoreException(e -> Thread.currentThread().isInterrupted())
            .build();

    private static final BulkheadConfig BULKHEAD = BulkheadConfig.custom()
            .maxConcurrentCalls(16)
            .maxWaitDuration(Duration.ofMinutes(1))
            .build();

    private final Retry retry = Retry.of("cluster", RETRY);
    private final CircuitBreaker breaker = CircuitBreaker.of("cluster", BREAKER);
    private final Bulkhead bulkhead = Bulkhead.of("cluster", BULKHEAD);
    private final Set<Informer<?>> informers = ConcurrentHashMap.newKeySet();
    private final ClientProvider clientProvider;
    private final ClusterErrors errors;
    private final Consumer<ClusterApi> onClose;
    private volatile ClusterException lastOutage;
    private volatile boolean closed;

    ClusterApi(ClientProvider clientProvider, ClusterErrors errors, Consumer<ClusterApi> onClose) {
        this.clientProvider = clientProvider;
        this.errors = errors;
        this.onClose = onClose;
        lastOutage = errors.timedOut();
    }

    /** Returns an API whose calls all fail with this reason. */
    static ClusterApi failingWith(Reason reason) {
        return new ClusterApi(
                new ClientProvider.Unusable(reason),
                new ClusterErrors("an unknown address", null, Optional::empty),
                closed -> {});
    }

    /** Makes a read-only call, and retries it twice if the failure may be transient. */
    public <T extends @Nullable Object> T read(String verb, String resource, Function<KubernetesClient, T> call) {
        return retry.executeSupplier(() -> {
            try {
                return callThroughBreaker(verb, resource, call);
            } catch (ClusterException e) {
                if (e.kind() == Kind.UNAUTHORIZED && clientProvider.hasNewCertificate()) {
                    return callThroughBreaker(verb, resource, call);
                }
                throw e;
            }
        });
    }

    /**
     * Makes a call without retrying it. After UNREACHABLE or SERVER_ERROR the outcome is unknown, and the caller must
     * read the object again.
     */
    public <T extends @Nullable Object> T write(String verb, String resource, Function<KubernetesClient, T> call) {
        return callThroughBreaker(verb, resource, call);
    }

    /**
     * Makes one attempt at a call that no work depends on. It takes no place in the bulkhead, and its failure neither opens the breaker nor drops the connections.
     */
    public <T extends @Nullable Object> T bestEffort(String verb, String resource, Function<KubernetesClient, T> call) {
        try {
            return call.apply(clientProvider.client());
        } catch (RuntimeException e) {
            throw ClusterErrors.isFromCluster(e) ? errors.translate(verb, resource, e) : e;
        }
    }

    /** Returns the UID of the kube-system namespace, which Slipway uses as the cluster's id. */
    public String clusterId() {
        return read("get", "namespaces", this::kubeSystemUid);
    }

    /** Fails if the address now leads to another cluster. */
    public void requireIdentity(String clusterId) {
        requireSame(clusterId, clusterId());
    }

    /**
     * Returns when the certificate of the most recently used API server expires. It is empty before the first call, and
     * without TLS.
     */
    public Optional<Instant> serverCertificateExpiry() {
        return clientProvider.serverCertificateExpiry();
    }

    /**
     * Works out which server the kubeconfig's address belongs to, and the addresses of the others. It may make a DNS
     * lookup.
     */
    public ServerAddresses serverAddresses(List<ServerNode> servers) {
        return clientProvider.serverAddresses(servers);
    }

    /**
     * Returns the version of the API server at this address, if it answers with a certificate from this cluster's
     * authority.
     */
    public Optional<Version> versionAt(String hostAndPort) {
        return clientProvider.failover().flatMap(failover -> failover.versionAt(hostAndPort));
    }

    void useRenewed(Kubeconfig renewed) {
        clientProvider.useRenewed(renewed);
    }

    /** Sets the addresses to try whenever the current API server does not answer. */
    void failOverTo(String clusterId, List<String> alternates) {
        clientProvider.failover().ifPresent(failover -> failover.setAlternates(clusterId, alternates));
    }

    /** Starts an informer without waiting for it. {@code onChange} runs on the informer's thread, so keep it short. */
    public <T extends HasMetadata> Informer<T> inform(
            String resource,
            Function<KubernetesClient, FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?>> selection,
            Runnable onChange) {
        return start(new ListWatch<>(this, resource, selection, item -> item, () -> {}), onChange);
    }

    /**
     * Starts an informer that caches the result of {@code mapper} for each object. While the address leads to another
     * cluster, the informer is down and accepts no object.
     */
    public <T extends HasMetadata, F> Informer<F> informMapped(
            String clusterId,
            String resource,
            Function<KubernetesClient, FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?>> selection,
            Function<T, F> mapper,
            Runnable onChange) {
        Runnable checkIdentity = () -> requireSame(clusterId, callDirectly("get", "namespaces", this::kubeSystemUid));
        return start(new ListWatch<>(this, resource, selection, mapper, checkIdentity), onChange);
    }

    CircuitBreaker.State breakerState() {
        return breaker.getState();
    }

    /** Closes the API and its informers. */
    @Override
    public void close() {
        closed = true;
        informers.forEach(Informer::close);
        clientProvider.close();
        onClose.accept(this);
    }

    private <F> Informer<F> start(ListWatch<?, F> listWatch, Runnable onChange) {
        Informer<F> informer = new Informer<>(listWatch, onChange, informers::remove);
        informers.add(informer);
        if (closed) {
            informer.close();
        }
        informer.start();
        return informer;
    }

    private void requireSame(String expected, String found) {
        if (!found.equals(expected)) {
            throw errors.otherCluster(expected, found);
        }
    }

    private String kubeSystemUid(KubernetesClient client) {
        Namespace namespace = client.namespaces().withName("kube-system").get();
        if (namespace == null
                || namespace.getMetadata() == null
                || namespace.getMetadata().getUid() == null) {
            throw errors.notKubernetes(null);
        }
        return namespace.getMetadata().getUid();
    }

    private <T extends @Nullable Object> T callThroughBreaker(
            String verb, String resource, Function<KubernetesClient, T> call) {
        try {
            return bulkhead.executeSupplier(() -> breaker.executeSupplier(() -> callDirectly(verb, resource, call)));
        } catch (CallNotPermittedException e) {
            ClusterException outage = lastOutage;
            throw new ClusterException(Kind.UNREACHABLE, outage.reason(), outage.status(), e);
        } catch (AcquirePermissionCancelledException e) {
            throw ClusterErrors.interrupted();
        } catch (BulkheadFullException e) {
            throw errors.timedOut();
        }
    }

    /** Bypasses the circuit breaker and the bulkhead. Informers use this, because they have their own backoff. */
    <T extends @Nullable Object> T callDirectly(String verb, String resource, Function<KubernetesClient, T> call) {
        if (Thread.currentThread().isInterrupted()) {
            throw ClusterErrors.interrupted();
        }
        KubernetesClient client = null;
        try {
            client = clientProvider.client();
            return call.apply(client);
        } catch (RuntimeException e) {
            if (!ClusterErrors.isFromCluster(e)) {
                throw e;
            }
            ClusterException failure = errors.translate(verb, resource, e);
            if (failure.kind() == Kind.UNREACHABLE && !Thread.currentThread().isInterrupted()) {
                lastOutage = failure;
                if (client != null && ClusterErrors.isTimeout(e)) {
                    clientProvider.dropConnections(client);
                }
                clientProvider.failover().ifPresent(ApiServerFailover::search);
            }
            throw failure;
        }
    }

    /**
     * Closes the breaker when an informer has connected, so that the reconcile it triggers does not find the breaker
     * still open.
     */
    void resetBreaker() {
        if (breaker.getState() != CircuitBreaker.State.CLOSED) {
            breaker.reset();
        }
    }

    ClusterErrors errors() {
        return errors;
    }

    private static boolean isRetryable(Throwable e) {
        return e instanceof ClusterException failure
                && !Thread.currentThread().isInterrupted()
                && switch (failure.kind()) {
                    // A timeout is not retried, because it has already cost the caller several seconds.
                    case UNREACHABLE -> !ClusterErrors.isTimeout(failure);
                    case THROTTLED, SERVER_ERROR -> true;
                    case UNAUTHORIZED, FORBIDDEN, NOT_FOUND, CONFLICT, REJECTED -> false;
                };
    }
}
