package dev.slipway.simulator.kubelet;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Kubernetes clients that share their threads and their JSON mapper, so that a thousand of them stay cheap. */
public final class Clients {

    private static final Vertx5HttpClientFactory HTTP = new Vertx5HttpClientFactory(Vertx.vertx(new VertxOptions()
            .setUseDaemonThread(true)
            .setFileSystemOptions(
                    new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false))));
    private static final ExecutorService TASKS = Executors.newVirtualThreadPerTaskExecutor();
    static final KubernetesSerialization JSON = new KubernetesSerialization();

    private Clients() {}

    /** A client that watches over plain HTTP and leaves retries to its caller. */
    public static KubernetesClient connect(String kubeconfig) {
        Config config = Config.fromKubeconfig(kubeconfig);
        config.setOnlyHttpWatches(true);
        config.setWatchReconnectInterval(100);
        config.setRequestRetryBackoffLimit(0);
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withHttpClientFactory(HTTP)
                .withKubernetesSerialization(JSON)
                .withTaskExecutor(TASKS)
                .build();
    }
}
