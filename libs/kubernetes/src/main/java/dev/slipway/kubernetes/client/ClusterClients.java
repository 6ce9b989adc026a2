package dev.slipway.kubernetes.client;

import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.net.ProxyOptions;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates a service's {@link ClusterApi} instances, which all share a few network threads. */
public final class ClusterClients implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterClients.class);

    private final boolean trustKubeconfigs;
    private final ProxySelection proxies;
    private final Vertx vertx;
    private final Set<ClusterApi> open = ConcurrentHashMap.newKeySet();

    /** A trusted kubeconfig may name files and commands. Trust kubeconfigs only if their owner started this process. */
    public ClusterClients(boolean trustKubeconfigs) {
        this(trustKubeconfigs, System.getenv());
    }

    public ClusterClients(boolean trustKubeconfigs, Map<String, String> environment) {
        this.trustKubeconfigs = trustKubeconfigs;
        proxies = new ProxySelection(environment);
        vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 4))
                .setWorkerPoolSize(2)
                .setInternalBlockingPoolSize(2)
                .setUseDaemonThread(true)
                // fabric8 parses responses on these threads, and in a cold JVM the first one takes seconds.
                .setMaxEventLoopExecuteTime(30)
                .setMaxEventLoopExecuteTimeUnit(TimeUnit.SECONDS)
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
        vertx.exceptionHandler(ClusterClients::logUnhandled);
    }

    /**
     * fabric8 fails a request twice if its connection breaks while it is being written. The caller has already received
     * the first failure, so the second is not logged as an error.
     */
    static void logUnhandled(Throwable fault) {
        if (fault instanceof IllegalStateException && "Promise already completed".equals(fault.getMessage())) {
            LOG.debug("A request to a cluster failed twice", fault);
        } else {
            LOG.error("A network thread failed", fault);
        }
    }

    /**
     * Creates the API without contacting the cluster.
     *
     * @throws KubeconfigException if the kubeconfig is not allowed here, or its certificates cannot be read
     */
    public ClusterApi connect(Kubeconfig kubeconfig) {
        if (!trustKubeconfigs) {
            kubeconfig.requireSelfContained();
        }
        ProxyOptions proxy = proxies.choose(kubeconfig.endpoint()).orElse(null);
        var transport = new ClusterTransport(vertx, kubeconfig, proxies);
        var api = new ClusterApi(
                transport, new ClusterErrors(kubeconfig.server(), proxy, transport::token), open::remove);
        open.add(api);
        return api;
    }

    /** Loads the model classes now, which would otherwise slow the first calls to a cluster. */
    public static void warmUp() {
        ClusterTransport.loadModels();
    }

    public long breakersIn(CircuitBreaker.State state) {
        return open.stream().filter(api -> api.breakerState() == state).count();
    }

    /** Closes every API that is still open. */
    @Override
    public void close() {
        open.forEach(ClusterApi::close);
        vertx.close();
    }
}
