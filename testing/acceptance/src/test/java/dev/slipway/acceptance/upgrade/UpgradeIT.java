package dev.slipway.acceptance.upgrade;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static dev.slipway.acceptance.upgrade.Upgrades.NEW_K3S;
import static dev.slipway.acceptance.upgrade.Upgrades.OLD;
import static dev.slipway.acceptance.upgrade.Upgrades.OLD_K3S;
import static dev.slipway.acceptance.upgrade.Upgrades.assertCleanFinish;
import static dev.slipway.acceptance.upgrade.Upgrades.podUids;
import static dev.slipway.acceptance.upgrade.Upgrades.upgrade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.cluster.NodeSpec;
import dev.slipway.simulator.cluster.SimulatedRole;
import dev.slipway.simulator.kubelet.HostDisk;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.AuditLog;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.NodeTimeline;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import java.time.YearMonth;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests standalone mode on the real control plane. */
class UpgradeIT {

    @Test
    @Tag("smoke")
    void upgradesThreeServersAndFiveWorkersAndThenHasNothingToDo() {
        try (var bed = Testbed.start(ClusterSpec.rke2("edge", OLD)
                .servers(3)
                .taintedServers()
                .workers(5)
                .withNodePasswords())) {
            bed.workloads().typical();
            List<String> daemons = podUids(bed, "cni");
            List<String> web = podUids(bed, "web");

            CommandResult first = Upgrades.spawnUpgrade(bed, NEW, "--worker-concurrency", 2)
                    .awaitExit()
                    .assertSuccess();

            assertCleanFinish(bed, NEW);
            NodeTimeline timeline = bed.timeline().assertAtMostOut(1, 2).assertServersBeforeWorkers();
            assertThat(timeline.mostWorkersOut()).isEqualTo(2);
            assertThat(timeline.cordonOrder()).hasSize(8).startsWith("server-1", "server-2", "server-3");
            assertThat(timeline.downWithoutCordon()).isEmpty();
            bed.workloads().awaitReady("web", 4).awaitReady("metrics-server", 1);
            assertThat(podUids(bed, "web")).doesNotContainAnyElementsOf(web);
            assertThat(podUids(bed, "cni")).isEqualTo(daemons);
            assertThat(Upgrades.lease(bed).getSpec().getHolderIdentity()).isNullOrEmpty();
            assertThat(first.stderr()).contains("the password of worker-5 matches its Secret");
            assertThat(first.stdout()).contains("Outages: none expected", "8 of 8 nodes done. 0 outages");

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
    void aPausedRunRemovesItsTaintsAndAnInterruptedOneNamesThem() {
        try (var bed = Testbed.start(ClusterSpec.rke2("edge", OLD)
                .node(NodeSpec.of("server-1", SimulatedRole.ETCD, SimulatedRole.CONTROL_PLANE)
                        .onVersion(NEW))
                .workers(8))) {
            bed.kubelets().workers().forEach(Kubelet::holdUpgrades);
            var first = Upgrades.spawnUpgrade(bed, NEW, "--worker-concurrency", "auto");
            Waits.eventually("the taints")
                    .until(() ->
                            bed.kubectl("describe", "node", "worker-8").stdout().contains("slipway.dev/due"));
            first.signal("INT");
            assertThat(first.awaitExit().assertExit(1).stderr()).contains("The taint slipway.dev/due stays on");

            bed.kubelets()
                    .workers()
                    .forEach(node -> node.failUpgrades("no space left", "").releaseUpgrades());
            upgrade(bed, NEW, "--worker-concurrency", "auto").awaitExit().assertExit(1);

            assertThat(bed.kubectl("describe", "nodes").stdout())
                    .contains("worker-8")
                    .doesNotContain("slipway.dev/due");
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

    @Test
    void givesEachNodeItsRuntimeImageAndSavesEtcdWhereTheServiceWould() {
        ClusterSpec cluster = ClusterSpec.rke2("edge", OLD)
                .node(NodeSpec.of("server-1", SimulatedRole.ETCD, SimulatedRole.CONTROL_PLANE)
                        .runningWith("--etcd-snapshot-dir", "/backup", "--etcd-s3", "--etcd-s3-bucket", "vault"))
                .workers(1);
        try (var bed = Testbed.start(cluster)) {
            bed.define("k3s.cattle.io", "v1", "ETCDSnapshotFile", "Cluster");
            bed.kubelets().node("server-1").disk().setServiceCannotDownload(true);
            bed.kubelets().node("worker-1").disk().setAirGapped(true).addRuntimeTarball(NEW);

            upgrade(bed, NEW).awaitExit().assertSuccess();

            assertCleanFinish(bed, NEW);
            assertThat(restoreInstructions(bed))
                    .contains("s3://vault/slipway-upgrade-", "--cluster-reset-restore-path=/backup/slipway-upgrade-");
        }
    }

    @Test
    void aK3sServerThatTheImageWouldRefuseIsNotCordonedAndSqliteIsCopiedFirst() {
        try (var bed =
                Testbed.start(ClusterSpec.k3s("shed", OLD_K3S).nodes("server", 1, SimulatedRole.CONTROL_PLANE))) {
            Kubelet server = bed.kubelets().node("server-1");
            HostDisk disk =
                    server.disk().setBuilt(OLD_K3S, YearMonth.of(2026, 3)).setBuilt(NEW_K3S, YearMonth.of(2025, 12));
            assertThat(upgrade(bed, NEW_K3S).awaitExit().assertExit(1).stderr())
                    .contains(
                            "server-1 cannot be upgraded: " + NEW_K3S + " was built in 2025-12",
                            "choose a later patch");
            assertThat(server.upgradePods()).isZero();
            assertThat(bed.timeline().cordonOrder()).isEmpty();

            disk.setBuilt(NEW_K3S, YearMonth.of(2026, 3));
            upgrade(bed, NEW_K3S).awaitExit().assertSuccess();

            assertCleanFinish(bed, NEW_K3S);
            assertThat(disk.databaseCopies()).hasSize(1);
            assertThat(restoreInstructions(bed))
                    .contains(
                            "cd /var/lib/rancher/k3s/server && mv db ",
                            "cp " + disk.databaseCopies().getFirst() + "* db/",
                            "/token token")
                    .doesNotContain("cluster-reset");
        }
    }

    @Test
    void anImageWithoutAShellUpgradesAndARestartNeverUpgradesByAccident() {
        try (var bed = Testbed.start(ClusterSpec.rke2("edge", OLD)
                .node(NodeSpec.of("server-1", SimulatedRole.ETCD, SimulatedRole.CONTROL_PLANE)
                        .runningWith("--etcd-s3")))) {
            upgrade(bed, NEW, "--image", "registry.example.com/distroless-upgrade")
                    .awaitExit()
                    .assertSuccess();
            Kubelet server = bed.kubelets().node("server-1");
            server.disk().install("v1.34.1+rke2r1");

            assertThat(Upgrades.standalone(bed, "restart-service", "--settle", "0s", "--yes")
                            .awaitExit()
                            .assertExit(1)
                            .stderr())
                    .contains("server-1 cannot be restarted: a restart would start v1.34.1+rke2r1");

            assertThat(server.upgradePods()).isEqualTo(1);
            assertThat(server.version()).isEqualTo(NEW);

            server.disk().install(NEW);
            bed.define("k3s.cattle.io", "v1", "ETCDSnapshotFile", "Cluster");
            Upgrades.standalone(bed, "restart-service", "--settle", "0s", "--yes")
                    .awaitExit()
                    .assertSuccess();

            assertThat(server.restarts()).isEqualTo(2);
            assertThat(restoreInstructions(bed))
                    .as("it has no bucket")
                    .contains("only on server-1, which is set up for S3");
        }
    }

    private static String restoreInstructions(Testbed bed) {
        return Upgrades.standalone(bed, "rollout", "show")
                .awaitExit()
                .assertSuccess()
                .stdout();
    }
}
