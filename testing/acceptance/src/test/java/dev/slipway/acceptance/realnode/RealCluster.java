package dev.slipway.acceptance.realnode;

import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.Testbed;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The testbed's control plane with an image registry and real nodes instead of simulated kubelets. */
public record RealCluster(Testbed bed, ImageRegistry registry, List<RealHost> machines) implements AutoCloseable {

    public static final String OLD = "v1.33.4+rke2r1";
    public static final String NEW = "v1.34.3+rke2r1";
    static final String NEW_TAG = NEW.replace('+', '-');

    /**
     * Waits until the nodes accept pods. The registry has images for the workloads {@code web}, {@code db} and {@code
     * cni}.
     */
    public static RealCluster start(String... names) throws IOException, InterruptedException {
        var cluster =
                new RealCluster(Testbed.start(ClusterSpec.plain("real", OLD)), new ImageRegistry(), new ArrayList<>());
        try {
            cluster.boot(names);
            return cluster;
        } catch (IOException | RuntimeException | AssertionError e) {
            cluster.close();
            throw e;
        }
    }

    /** Pushes the image of the upgrade Job under this repository, and the images that the new version starts from. */
    public void publishRelease(String repository) throws IOException, InterruptedException {
        registry.push(repository, NEW_TAG, TestImage.upgradingTo(NEW));
        publishRuntimeImages();
    }

    void publishRuntimeImages() throws IOException, InterruptedException {
        registry.push("rancher/hardened-kubernetes", NEW_TAG + "-build1", TestImage.running("idle.sh"));
        registry.push(
                "rancher/rke2-runtime",
                NEW_TAG,
                TestImage.running("idle.sh").carrying(Checkout.tool("kubernetes/bin/kubelet")));
    }

    @Override
    public void close() {
        machines.forEach(RealHost::close);
        registry.close();
        bed.close();
    }

    private void boot(String... names) throws IOException, InterruptedException {
        String kubeconfig = bed.users().unlimited().kubeconfigText();
        for (String name : names) {
            machines.add(
                    new RealHost(name, kubeconfig, bed.client().getMasterUrl().getPort(), registry));
        }
        TestImage idle = TestImage.running("idle.sh");
        registry.push("rancher/mirrored-pause", "3.6", idle);
        for (String app : List.of("db", "cni")) {
            registry.push("example/" + app, "1", idle);
        }
        registry.push("example/web", "1", TestImage.running("serve.sh"));
        machines.forEach(machine -> machine.await("a Ready kubelet", () -> takesPods(machine)));
    }

    private boolean takesPods(RealHost machine) {
        Node node = bed.client().nodes().withName(machine.name()).get();
        return node != null
                && Readiness.isNodeReady(node)
                && node.getSpec().getTaints().isEmpty();
    }
}
