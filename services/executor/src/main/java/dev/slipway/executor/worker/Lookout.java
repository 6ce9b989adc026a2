package dev.slipway.executor.worker;

import dev.slipway.executor.job.Manifests;
import dev.slipway.platform.cluster.ClusterApi;
import dev.slipway.platform.cluster.Mirror;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Three watches that all the workers of a cluster share, for as long as it has any. They only tell a worker when to
 * look: what it acts on, it reads live.
 */
public final class Lookout implements AutoCloseable {
    private final Mirror<Node> nodes;
    private final Mirror<Job> jobs;
    private final Mirror<Pod> pods;

    public Lookout(ClusterApi api, Runnable onChange) {
        nodes = api.mirror("nodes", KubernetesClient::nodes, onChange);
        jobs = api.mirror("jobs", client -> client.batch().v1().jobs().inNamespace(Manifests.NAMESPACE), onChange);
        pods = api.mirror("pods", client -> client.pods().inNamespace(Manifests.NAMESPACE), onChange);
    }

    /** From now on, tells whether the Job of this token or task, its pods, or the Nodes of these names have changed. */
    public BooleanSupplier changesTo(String id, Predicate<String> nodeNames) {
        List<String> before = versions(id, nodeNames);
        return () -> !versions(id, nodeNames).equals(before);
    }

    @Override
    public void close() {
        nodes.close();
        jobs.close();
        pods.close();
    }

    private List<String> versions(String id, Predicate<String> nodeNames) {
        Stream<HasMetadata> ofJob = Stream.<HasMetadata>concat(jobs.items().stream(), pods.items().stream())
                .filter(item -> id.equals(item.getMetadata().getLabels().get(Manifests.WORK_LABEL)));
        return Stream.concat(
                        nodes.items().stream()
                                .filter(node ->
                                        nodeNames.test(node.getMetadata().getName())),
                        ofJob)
                .map(item -> item.getMetadata().getResourceVersion())
                .toList();
    }
}
