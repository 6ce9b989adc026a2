package dev.slipway.acceptance.realnode;

import dev.slipway.acceptance.preflight.TestManifests;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.api.model.discovery.v1.Endpoint;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Calls the Service {@code web} until it is closed. The nodes have no kube-proxy and no network between them, so it
 * takes a ready endpoint from the EndpointSlices, and calls it from that endpoint's node.
 */
final class ServiceClient implements AutoCloseable {

    private final RealCluster cluster;
    private final List<String> answers = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService calls = Executors.newSingleThreadScheduledExecutor();

    ServiceClient(RealCluster cluster) {
        this.cluster = cluster;
        Waits.eventually("an endpoint of web").until(() -> !readyEndpoints().isEmpty());
        calls.scheduleWithFixedDelay(() -> answers.add(callOrExplain()), 0, 200, TimeUnit.MILLISECONDS);
    }

    /** Runs the server as one replica that prefers this node. */
    static void deployServer(RealCluster cluster, String node) {
        String container =
                "image: 'example/web:1', readinessProbe: {httpGet: {path: /name, port: 8080}, periodSeconds: 1, timeoutSeconds: 10}";
        cluster.bed()
                .apply(TestManifests.deployment("web", 1, node, "", "").replace("image: example/app", container) + """
                ---
                {apiVersion: v1, kind: Service, metadata: {name: web, namespace: default}, spec: {selector: {app: web}, ports: [{port: 8080}]}}
                """);
        cluster.bed().workloads().awaitReady("web", 1);
    }

    /** Returns, for each call so far, the node that answered or else what went wrong. */
    List<String> answers() {
        return List.copyOf(answers);
    }

    @Override
    public void close() {
        calls.close();
    }

    private String callOrExplain() {
        try {
            return call(readyEndpoints());
        } catch (RuntimeException | AssertionError e) {
            return e.toString();
        }
    }

    /** A failure counts unless the endpoints have changed meanwhile, because this client can be slower than a drain. */
    private String call(List<Endpoint> ready) {
        if (ready.isEmpty()) {
            return "no ready endpoint";
        }
        return ready.stream()
                .filter(this::responds)
                .map(Endpoint::getNodeName)
                .findFirst()
                .orElseGet(() -> {
                    List<Endpoint> now = readyEndpoints();
                    return now.equals(ready) ? "no answer from " + ready : call(now);
                });
    }

    private boolean responds(Endpoint endpoint) {
        return cluster.machines().stream()
                .filter(machine -> machine.name().equals(endpoint.getNodeName()))
                .map(machine -> machine.shell("busybox timeout 10 busybox wget -Y off -qO- http://"
                        + endpoint.getAddresses().getFirst() + ":8080/name || true"))
                .anyMatch(endpoint.getTargetRef().getName()::equals);
    }

    private List<Endpoint> readyEndpoints() {
        return cluster
                .bed()
                .client()
                .discovery()
                .v1()
                .endpointSlices()
                .inNamespace("default")
                .withLabel("kubernetes.io/service-name", "web")
                .list()
                .getItems()
                .stream()
                .flatMap(slice -> Stream.ofNullable(slice.getEndpoints()).flatMap(List::stream))
                .filter(endpoint -> endpoint.getConditions().getReady())
                .toList();
    }
}
