package dev.slipway.acceptance.upgrade;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static dev.slipway.acceptance.upgrade.Upgrades.NEW_K3S;
import static dev.slipway.acceptance.upgrade.Upgrades.OLD;
import static dev.slipway.acceptance.upgrade.Upgrades.OLD_K3S;
import static dev.slipway.acceptance.upgrade.Upgrades.assertCleanFinish;
import static dev.slipway.acceptance.upgrade.Upgrades.upgrade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.testbed.AuditLog;
import dev.slipway.acceptance.testbed.Result;
import dev.slipway.acceptance.testbed.Testbed;
import dev.slipway.acceptance.testbed.Timeline;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.cluster.Role;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The one-shot command, on the real control plane. */
class UpgradeIT {

    @Test
    void upgradesThreeServersAndFiveWorkersAndThenHasNothingToDo() {
        try (var bed = Testbed.start(ClusterSpec.rke2("edge", OLD)
                .servers(3)
                .taintedServers()
                .workers(5)
                .supervised())) {
            bed.workloads().typical();
            List<String> daemons = uids(bed, "cni");
            List<String> web = uids(bed, "web");

            Result first = Upgrades.spawnUpgrade(bed, NEW, "--worker-concurrency", 2)
                    .awaitExit()
                    .assertSuccess();

            assertCleanFinish(bed, NEW);
            Timeline timeline = bed.timeline().assertAtMostOut(1, 2).assertServersBeforeWorkers();
            assertThat(timeline.mostWorkersOut()).isEqualTo(2);
            assertThat(timeline.cordonOrder()).hasSize(8).startsWith("server-1", "server-2", "server-3");
            assertThat(timeline.downWithoutCordon()).isEmpty();
            bed.workloads().awaitReady("web", 4).awaitReady("metrics-server", 1);
            assertThat(uids(bed, "web")).doesNotContainAnyElementsOf(web);
            assertThat(uids(bed, "cni")).isEqualTo(daemons);
            assertThat(Upgrades.lease(bed).getSpec().getHolderIdentity()).isNullOrEmpty();
            assertThat(first.stderr()).contains("the password of worker-5 matches its Secret");
            assertThat(first.stdout()).contains("kube-system/metrics-server", "8 of 8 nodes done");

            AuditLog audit = bed.audit().fromNow();
            assertThat(upgrade(bed, NEW, "--worker-concurrency", 2)
                            .awaitExit()
                            .assertSuccess()
                            .stdout())
                    .contains("Nothing to do");
            assertThat(audit.writesBy(bed.operator())).isEmpty();
        }
    }

    @Test
    void upgradesAOneNodeK3sClusterWithoutDrainingItThoughTheUpgradeKillsItsOwnPod() {
        try (var bed = Testbed.start(ClusterSpec.k3s("shed", OLD_K3S).servers(1))) {
            bed.workloads().typical().barePod("debug", "server-1");
            bed.kubelets().node("server-1").killUpgradePods(true);
            List<String> web = uids(bed, "web");

            Result result = upgrade(bed, NEW_K3S).awaitExit().assertSuccess();

            assertCleanFinish(bed, NEW_K3S);
            assertThat(uids(bed, "web")).isEqualTo(web);
            assertThat(result.stdout()).contains("the Kubernetes API will be away");
        }
    }

    @Test
    void takesSplitRolesInOrderAndKeepsAnAdministratorsCordon() {
        ClusterSpec split = ClusterSpec.rke2("edge", OLD)
                .nodes("etcd", 3, Role.ETCD)
                .nodes("api", 2, Role.CONTROL_PLANE)
                .taintedServers()
                .workers(3);
        try (var bed = Testbed.start(split)) {
            bed.workloads().typical();
            bed.setCordoned("worker-2", true);

            upgrade(bed, NEW).awaitExit().assertSuccess();

            Timeline timeline = bed.timeline();
            assertThat(timeline.upgradeOrder())
                    .containsExactly(
                            "etcd-1", "etcd-2", "etcd-3", "api-1", "api-2", "worker-1", "worker-2", "worker-3");
            assertThat(timeline.mostServersOut()).isEqualTo(1);
            assertThat(timeline.mostOut(node -> !node.server() && !node.node().equals("worker-2")))
                    .isEqualTo(1);
            assertThat(timeline.cordonOrder())
                    .as("it was never uncordoned in between")
                    .containsOnlyOnce("worker-2");
            assertThat(bed.node("worker-2").getSpec().getUnschedulable()).isTrue();
            bed.setCordoned("worker-2", false);
            assertCleanFinish(bed, NEW);
        }
    }

    @Test
    void upgradesAnotherDistributionWithAnImageOfItsOwn() {
        try (var bed =
                Testbed.start(ClusterSpec.plain("lab", "v1.33.5").servers(1).workers(1))) {
            bed.workloads().barePod("debug", "worker-1");

            upgrade(bed, "v1.33.7", "--image", "registry.example.com/kubeadm-upgrade", "--no-drain")
                    .awaitExit()
                    .assertSuccess();

            assertCleanFinish(bed, "v1.33.7");
            assertThat(bed.workloads().pods("debug")).hasSize(1);
        }
    }

    private static List<String> uids(Testbed bed, String app) {
        return bed.workloads().pods(app).stream()
                .map(pod -> pod.getMetadata().getUid())
                .sorted()
                .toList();
    }
}
