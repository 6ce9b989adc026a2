package dev.slipway.acceptance.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.realnode.RealCluster;
import dev.slipway.acceptance.realnode.RealHost;
import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.SchemaConformance;
import dev.slipway.testkit.SlipwayCli;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Installs the chart on a real kubelet, which pulls and runs the image that Jib built. */
@Tag("real-node")
class ChartOnNodeIT {
    private static final String NODE = "site-1";

    @Test
    void theAllInOnePodUpgradesTheNodeThatItRunsOn() throws Exception {
        try (var cluster = RealCluster.start(NODE);
                var release = new HelmRelease(cluster.bed())) {
            Testbed bed = cluster.bed();
            RealHost node = cluster.machines().getFirst();
            cluster.registry()
                    .pushArchive(
                            "example/slipway", Build.version(), Checkout.file("apps/cli/target/slipway-image.tar"));
            cluster.publishRelease("rancher/rke2-upgrade");
            node.shell("mkdir /data");
            release.provideVolume(NODE);
            bed.removeJobNamespace();

            release.install("small-site.yaml");
            Pod pod = Waits.eventually("a Ready pod")
                    .until(release::pods, pods -> pods.stream().anyMatch(Readiness::isPodReady))
                    .getFirst();
            SlipwayCli user = bed.slipway()
                    .set("SLIPWAY_URL", node.forward(pod.getStatus().getPodIP(), 8080))
                    .set(
                            "SLIPWAY_API_TOKEN",
                            release.secret("slipway-api-token").get("api-token"));
            Waits.eventually("its own cluster")
                    .until(() -> user.run("cluster", "list").stdout().contains(RealCluster.OLD));
            user.run("upgrade", "--cluster", "site", "--to", RealCluster.NEW, "--settle", "1s", "--yes")
                    .assertSuccess();

            assertThat(node.runningKubeletVersion()).endsWith(RealCluster.NEW.replace("+rke2r1", ""));
            assertThat(bed.timeline().upgradeOrder()).containsExactly(NODE);
            assertThat(bed.timeline().cordonOrder())
                    .as("a cluster's only node stays schedulable")
                    .isEmpty();
            assertThat(release.pods())
                    .singleElement()
                    .as("the pod outlives the kubelet and containerd")
                    .satisfies(after -> {
                        assertThat(after.getMetadata().getUid())
                                .isEqualTo(pod.getMetadata().getUid());
                        assertThat(after.getStatus()
                                        .getContainerStatuses()
                                        .getFirst()
                                        .getRestartCount())
                                .isZero();
                    });
            assertThat(node.shell("busybox stat -c %u /data/data/slipway.json"))
                    .as("the owner of its data")
                    .isEqualTo("65532");
            assertThat(SchemaConformance.checkFolder(node.file("/data/data"))).isPositive();
        }
    }
}
