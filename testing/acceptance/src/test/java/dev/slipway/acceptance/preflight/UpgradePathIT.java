package dev.slipway.acceptance.preflight;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static dev.slipway.acceptance.upgrade.Upgrades.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.Snapshot;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.BackgroundCommand;
import dev.slipway.testkit.ChannelServer;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests upgrade paths across minor versions, and the etcd snapshot that is taken before each hop. */
class UpgradePathIT extends SharedInstallationTests {
    private static final String TARGET = "v1.35.1+rke2r1";

    @Test
    void aPathCrossesTwoMinorsAndARequiredIntermediateVersionWithASnapshotBeforeEachHop() {
        startCluster(Upgrades.rke2(1, 1));
        defineSnapshots();
        ChannelServer.CHANNELS.putAll(Map.of("/rke2/v1.33", "v1.33.8+rke2r1", "/rke2/v1.34", "v1.34.4+rke2r1"));
        assertThat(upgrade().assertExit(3).stderr())
                .contains("the upgrade path is v1.33.8+rke2r1, then v1.34.4+rke2r1, then " + TARGET);
        Path offline = Scratch.write(
                Scratch.folder("channels").resolve("channels.yaml"),
                "channels: [{name: v1.33, latest: " + NEW + "}, {name: v1.34, latest: v1.34.3+rke2r3}]");

        BackgroundCommand running = slipway.slipway()
                .start(upgradeArguments("--route", "--channels-file", offline, "--approve-irreversible"));
        for (String hop : List.of(NEW, "v1.34.3+rke2r3")) {
            String minor = Version.parse(hop).minorName();
            running.awaitOutput("point of no return: a server that goes from Kubernetes " + minor);
            bed.assertInServiceOn(hop);
            slipway.slipway().run("rollout", "approve", "--cluster", CLUSTER).assertSuccess();
        }
        CommandResult result = running.awaitExit().assertSuccess();

        assertThat(result.stdout())
                .containsSubsequence(
                        "1 etcd member to " + NEW,
                        "a revert of each node to " + OLD,
                        "1 etcd member to v1.34.3+rke2r3",
                        "a restore of the whole cluster from the snapshot",
                        "Point of no return: when server-1 starts on v1.34.3+rke2r3");

        bed.assertInServiceOn(TARGET);
        assertThat(result.stderr()
                        .lines()
                        .filter(line -> line.contains(" runs v"))
                        .map(line -> line.substring("00:00:00 ".length())))
                .containsExactly(
                        "server-1 runs " + NEW,
                        "worker-1 runs " + NEW,
                        "server-1 runs v1.34.3+rke2r3",
                        "worker-1 runs v1.34.3+rke2r3",
                        "server-1 runs " + TARGET,
                        "worker-1 runs " + TARGET);
        Rollout rollout = slipway.api().rollouts(CLUSTER).getFirst();
        assertThat(rollout.snapshots())
                .extracting(snapshot -> snapshot.version().toString())
                .containsExactly(OLD, NEW, "v1.34.3+rke2r3");
        assertThat(snapshots())
                .containsExactlyInAnyOrderElementsOf(
                        rollout.snapshots().stream().map(Snapshot::name).toList());
        assertThat(slipway.slipway().run("rollout", "show", rollout.id()).stdout())
                .contains(
                        "worker-1 can go back without a restore",
                        "slipway rollout revert --node worker-1",
                        "The way back to v1.34.3+rke2r3",
                        "On server-1:",
                        "On worker-1:",
                        "--cluster-reset-restore-path=/var/lib/rancher/rke2/server/db/snapshots/"
                                + rollout.snapshots().getLast().name());
    }

    @Test
    void aPatchThatBringsANewEtcdNeedsAnIntermediateVersionWithinItsMinor() {
        startCluster(Upgrades.rke2(1, 0));
        ChannelServer.CHANNELS.put("/rke2/v1.33", "v1.33.13+rke2r2");
        Path rules = Scratch.folder("rules").resolve("rules.yaml");
        Function<String, CommandResult> latestPatch = flag -> slipway.slipway()
                .run(
                        "upgrade",
                        "--cluster",
                        CLUSTER,
                        "--to",
                        "latest-patch",
                        "--settle",
                        "0s",
                        "--version-rules",
                        rules,
                        flag,
                        "--yes");
        String entry =
                "catalogue:\n  releases:\n    - {version: " + OLD + ", date: %s, etcd: 3.5.26, containerd: 2.1.4}";

        Scratch.write(rules, entry.formatted("2026-09-18"));
        assertThat(latestPatch.apply("--dry-run").assertExit(2).stderr()).contains("rules.yaml:3", "is dated");

        // The version in the etcd member's mirror pod overrides this entry.
        Scratch.write(rules, entry.formatted("2025-09-18") + "\ndeny: [{version: v1.33.10}]");
        assertThat(latestPatch.apply("--dry-run").assertExit(3).stderr())
                .contains("server-1 shows v3.5.21", "the upgrade path is v1.33.9+rke2r1, then v1.33.13+rke2r2");

        assertThat(latestPatch.apply("--route").assertSuccess().stderr())
                .containsSubsequence("server-1 runs v1.33.9+rke2r1", "server-1 runs v1.33.13+rke2r2");
        bed.assertInServiceOn("v1.33.13+rke2r2");
    }

    @Test
    void noServerUpgradesWithoutAConfirmedSnapshotAndOnlySlipwaysOwnArePruned() {
        startCluster(Upgrades.rke2(1, 0));
        assertThat(findings(plan("'snapshot': true"))).contains("blocker snapshot-unavailable");
        defineSnapshots();
        List<String> earlier =
                List.of("on-demand-server-1-1", slipwaySnapshotName(1), slipwaySnapshotName(2), slipwaySnapshotName(3));
        bed.apply(earlier.stream()
                .map(name ->
                        "---\n{apiVersion: k3s.cattle.io/v1, kind: ETCDSnapshotFile, metadata: {name: %1$s}, spec: {snapshotName: %1$s, nodeName: server-1, location: 'file:///%1$s'}, status: {readyToUse: true, creationTime: '2026-01-0%2$dT00:00:00Z'}}\n"
                                .formatted(name, earlier.indexOf(name) + 1))
                .collect(Collectors.joining()));
        assertThat(plan("'snapshot': true").takesSnapshot()).isTrue();
        assertThat(plan("'snapshot': false").takesSnapshot()).isFalse();
        Kubelet server = bed.kubelets().node("server-1").failSnapshots("no space left on device");

        Rollout rollout = start("'nodeTimeout': 'PT12S'");
        assertThat(awaitState(rollout, Rollout.State.PAUSED).rollout().cause().message())
                .endsWith("no space left on device");
        server.failSnapshots(null).loseSnapshots(true);
        resume(rollout);
        assertThat(awaitState(rollout, Rollout.State.PAUSED).rollout().cause().message())
                .endsWith("no ETCDSnapshotFile confirms it");

        assertThat(upgraded()).isEmpty();

        server.loseSnapshots(false);
        resume(rollout);
        Snapshot taken = awaitState(rollout, Rollout.State.SUCCEEDED)
                .rollout()
                .snapshots()
                .getFirst();
        assertThat(snapshots())
                .containsExactlyInAnyOrder(
                        "on-demand-server-1-1", slipwaySnapshotName(2), slipwaySnapshotName(3), taken.name());
    }

    private String slipwaySnapshotName(int index) {
        return "slipway-upgrade-" + ShortId.of(slipway.api().cluster(CLUSTER).id()) + "-r-000000000" + index
                + "-e-0000000000-server-1-1";
    }

    private void resume(Rollout rollout) {
        slipway.api().control(rollout.id(), new RolloutControl.Resume(), null);
    }

    private void defineSnapshots() {
        bed.define("k3s.cattle.io", "v1", "ETCDSnapshotFile", "Cluster");
    }

    private List<String> snapshots() {
        return Json.MAPPER
                .readTree(bed.client().raw("/apis/k3s.cattle.io/v1/etcdsnapshotfiles"))
                .findValuesAsString("snapshotName");
    }

    private CommandResult upgrade(Object... flags) {
        return slipway.slipway().run(upgradeArguments(flags));
    }

    private static Object[] upgradeArguments(Object... flags) {
        return Stream.concat(
                        Stream.of("upgrade", "--cluster", CLUSTER, "--to", TARGET, "--settle", "0s", "--yes"),
                        Stream.of(flags))
                .toArray();
    }
}
