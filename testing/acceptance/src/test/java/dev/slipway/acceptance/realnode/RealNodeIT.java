package dev.slipway.acceptance.realnode;

import static dev.slipway.acceptance.realnode.RealCluster.NEW;
import static dev.slipway.acceptance.realnode.RealCluster.NEW_TAG;
import static dev.slipway.acceptance.realnode.RealCluster.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.testkit.AuditLog;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.ObjectHistory;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.SlipwayCli;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Tests the built CLI against real kubelets, containerd, runc and a registry.
 *
 * <p>A {@link Footprint} covers the whole machine, so the tests that take one belong in this class, where they run one at a time.
 */
@Tag("real-node")
class RealNodeIT {

    private static final String REPOSITORY = "own-upgrade";
    private static final String JOBS = "slipway-system";

    @Test
    void nothingIsDisruptedUntilTheImageIsPulledAndThenTwoNodesUpgradeOneAtATime() throws Exception {
        Footprint untouched = Footprint.now();
        List<ProcessHandle> processes;
        try (var cluster = RealCluster.start("node-1", "node-2")) {
            Testbed bed = cluster.bed();
            bed.workloads().daemonSet("cni");
            ServiceClient.deployServer(cluster, "node-1");
            List<Before> nodes = cluster.machines().stream().map(Before::new).toList();
            Pod web = bed.workloads().pods("web").getFirst();
            List<String> daemons = containers(bed.workloads().pods("cni"));
            assertThat(running(cluster)).containsAll(containers(List.of(web)));

            serve(bed);
            assertFailsOnAFullNode(cluster);
            assertFailsOnTheMissingImage(cluster);
            String digest = cluster.registry().push(REPOSITORY, NEW_TAG, TestImage.upgradingTo(NEW));
            assertFailsOnAReadOnlyPathAndThenOnTheRuntimeImage(cluster);
            cluster.publishRuntimeImages();

            try (var nodeStates = new ObjectHistory<>(bed.client().nodes());
                    var jobPods = new ObjectHistory<>(bed.client().pods().inNamespace(JOBS));
                    var client = new ServiceClient(cluster)) {
                CommandResult result = upgrade(cluster).assertSuccess();

                assertThat(result.stdout()).contains("2 of 2 nodes done");
                assertThat(client.answers())
                        .as("the answers of the only replica")
                        .containsOnly("node-1", "node-2")
                        .containsSubsequence("node-1", "node-2", "node-1");
                for (Before node : nodes) {
                    assertUpgraded(bed, node, digest);
                    assertPulledBeforeCordon(node.machine().name(), digest, nodeStates, jobPods);
                    assertItsFirstUpgradeContainerDied(node.machine().name(), jobPods);
                }
            }

            assertThat(bed.timeline().fromFirstCordon().assertAtMostOut(0, 1).cordonOrder())
                    .containsExactly("node-1", "node-2");
            assertThat(evicted(bed)).contains(web.getMetadata().getName());
            assertThat(running(cluster))
                    .doesNotContainAnyElementsOf(containers(List.of(web)))
                    .as("a DaemonSet's containers outlive the restart")
                    .containsAll(daemons);
            assertBackInService(cluster);
            RealRestart.assertRefusedUntilReadmitted(bed, cluster.machines().getLast());
            RealJob.assertRunsOnceItsImagesAreThere(cluster, cluster.machines().getLast());
            RealJob.assertAHungJobKeepsItsLastLines(cluster, cluster.machines().getLast());
            assertThat(Footprint.now()).isEqualTo(untouched);
            processes = Footprint.processesIn(Footprint.mountNamespaces(
                    ProcessHandle.current().descendants().toList()));
        }
        assertThat(processes).isNotEmpty();
        Footprint.awaitGone(processes);
        assertThat(Footprint.now()).isEqualTo(untouched);
    }

    @Test
    void aKilledRunLeavesNoProcessMountCgroupOrFile() throws Exception {
        KilledRun.assertLeavesNothing();
    }

    /** Starts one server for all runs, because each standalone run would start its own broker. */
    private static void serve(Testbed bed) {
        SlipwayCli slipway =
                bed.slipway().set("SLIPWAY_API_TOKEN", UUID.randomUUID().toString());
        int port = Ports.free();
        slipway.spawn("serve", "--port", port, "--allow-image", "*/" + REPOSITORY, "--allow-image", "example/*")
                .awaitOutput("SLIPWAY_URL");
        slipway.set("SLIPWAY_URL", "http://127.0.0.1:" + port)
                .run("cluster", "add", "real", "--kubeconfig", bed.kubeconfig())
                .assertSuccess();
    }

    /** The kubelet would kill one of the node's pods to admit a critical one. */
    private static void assertFailsOnAFullNode(RealCluster cluster) {
        Testbed bed = cluster.bed();
        bed.workloads().deploymentOn("node-1", "db", 1);
        List<String> running = running(cluster);

        assertThat(upgrade(cluster).assertExit(1).stderr()).contains("Pod was rejected", "make room");

        assertThat(running(cluster)).containsExactlyInAnyOrderElementsOf(running);
        bed.client().apps().deployments().inNamespace("default").withName("db").delete();
        Waits.eventually("room on node-1")
                .until(() -> bed.workloads().pods("db").isEmpty());
    }

    private static void assertFailsOnTheMissingImage(RealCluster cluster) {
        CommandResult result = upgrade(cluster);
        assertThat(result.assertExit(1).stderr())
                .contains("node-1 cannot pull", REPOSITORY + ":" + NEW_TAG + ": not found");
        assertThat(cluster.bed().timeline().cordonOrder()).isEmpty();
        // The pull Job's pod occupies the node's last pod slot.
        awaitNoJobPods(cluster.bed());
    }

    private static void assertFailsOnAReadOnlyPathAndThenOnTheRuntimeImage(RealCluster cluster) {
        RealHost first = cluster.machines().getFirst();
        first.shell("mount --bind -o ro /opt/rke2/bin /opt/rke2/bin");
        assertThat(upgrade(cluster).assertExit(1).stderr())
                .contains("node-1 cannot be upgraded: /opt/rke2/bin/rke2 cannot be replaced: Read-only file system");
        awaitNoJobPods(cluster.bed());

        first.shell("umount /opt/rke2/bin");
        assertThat(upgrade(cluster).assertExit(1).stderr())
                .contains("node-1 cannot pull docker.io/rancher/rke2-runtime:" + NEW_TAG);
        assertThat(cluster.bed().timeline().cordonOrder()).isEmpty();
        awaitNoJobPods(cluster.bed());
    }

    /** The pod fails, unless containerd stopped while it was starting the container. The new kubelet then runs that again. */
    private static void assertItsFirstUpgradeContainerDied(String node, ObjectHistory<Pod> pods) {
        assertThat(pods.states())
                .filteredOn(pod -> node.equals(pod.getSpec().getNodeName())
                        && pod.getMetadata().getName().startsWith("upgrade-"))
                .extracting(Pod::getStatus)
                .anyMatch(status -> status.getPhase().equals("Failed")
                        || status.getContainerStatuses().stream()
                                .anyMatch(container -> container.getRestartCount() > 0));
    }

    private static void assertUpgraded(Testbed bed, Before before, String digest) {
        RealHost machine = before.machine();
        assertThat(before.version()).endsWith(OLD.replace("+rke2r1", ""));
        assertThat(machine.runningKubeletVersion()).endsWith(NEW.replace("+rke2r1", ""));
        assertThat(machine.pidOf("kubelet")).isNotEqualTo(before.kubelet());
        assertThat(machine.pidOf("containerd")).isNotEqualTo(before.containerd());
        assertThat(machine.shell("cat /var/log/upgrades")).isEqualTo(machine.name() + " " + NEW_TAG);
        assertThat(machine.images()).contains(digest, "docker.io/rancher/hardened-kubernetes:" + NEW_TAG + "-build1");
        assertThat(machine.shell("ls -A /var/lib/rancher/rke2/agent/images/slipway"))
                .isEqualTo("rke2-runtime-" + NEW_TAG + ".tar");
        assertThat(bed.timeline().changes())
                .filteredOn(change -> change.after().node().equals(machine.name())
                        && change.before().version().equals(OLD)
                        && change.after().version().equals(NEW))
                .singleElement()
                .matches(change -> change.after().cordoned(), "behind a cordon");
    }

    private static void assertPulledBeforeCordon(
            String name, String digest, ObjectHistory<Node> nodes, ObjectHistory<Pod> pods) {
        long pulled = pods.first(
                "the image on " + name,
                pod -> name.equals(pod.getSpec().getNodeName())
                        && pod.getStatus().getContainerStatuses().stream()
                                .anyMatch(container -> container.getImageID().endsWith(digest)));
        long cordoned = nodes.first(
                "a cordon on " + name, node -> name.equals(node.getMetadata().getName()) && isCordoned(node));
        assertThat(pulled).as("the revision at which %s had the image", name).isLessThan(cordoned);
    }

    private static void assertBackInService(RealCluster cluster) {
        Testbed bed = cluster.bed();
        assertThat(bed.nodes()).hasSize(2).allMatch(node -> Readiness.isNodeReady(node) && !isCordoned(node));
        assertThat(bed.client().batch().v1().jobs().inAnyNamespace().list().getItems())
                .isEmpty();
        awaitNoJobPods(bed);
        // Draining node-2 moved the pod back to node-1, so an upgraded kubelet has started it.
        List<Pod> web = bed.workloads().awaitReady("web", 1).pods("web");
        assertThat(running(cluster)).containsAll(containers(web));
    }

    private static void awaitNoJobPods(Testbed bed) {
        Waits.eventually("the Jobs' pods to go")
                .until(() ->
                        bed.client().pods().inNamespace(JOBS).list().getItems().isEmpty());
    }

    private static CommandResult upgrade(RealCluster cluster) {
        String image = cluster.registry().address() + "/" + REPOSITORY;
        return cluster.bed()
                .slipway()
                .run("upgrade", "--cluster", "real", "--to", NEW, "--image", image, "--settle", "1s", "--yes");
    }

    private static List<String> evicted(Testbed bed) {
        return bed.audit().writesBy(bed.operator()).stream()
                .filter(request -> request.resource().equals("pods/eviction") && request.status() == 201)
                .map(AuditLog.Request::name)
                .toList();
    }

    private static List<String> running(RealCluster cluster) {
        return cluster.machines().stream()
                .flatMap(machine -> machine.runningContainers().stream())
                .toList();
    }

    private static List<String> containers(List<Pod> pods) {
        return pods.stream()
                .map(pod -> pod.getStatus().getContainerStatuses().getFirst().getContainerID())
                .map(id -> id.replace("containerd://", ""))
                .toList();
    }

    private static boolean isCordoned(Node node) {
        return Boolean.TRUE.equals(node.getSpec().getUnschedulable());
    }

    private record Before(RealHost machine, String version, String kubelet, String containerd) {
        Before(RealHost machine) {
            this(machine, machine.runningKubeletVersion(), machine.pidOf("kubelet"), machine.pidOf("containerd"));
        }
    }
}
