package dev.slipway.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Samples;
import dev.slipway.contracts.fleet.Datastore;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestoreStepsTest {
    private static final Version RKE2 = Version.parse("v1.33.5+rke2r1");
    private static final List<NodeRole> MEMBER = List.of(NodeRole.ETCD);
    private static final Map<String, List<NodeRole>> HOSTS = new TreeMap<>(
            Map.of("e1", MEMBER, "e2", MEMBER, "e3", MEMBER, "api", List.of(NodeRole.CONTROL_PLANE), "w1", List.of()));

    @Test
    void theServerWithTheSnapshotIsResetAndOnlyTheOtherMembersGiveUpTheirDatabase() {
        assertThat(text(RKE2, snapshot("e2", "file:///data/my rke2/server/db/snapshots/snap"), HOSTS))
                .containsSubsequence(
                        "slipway rollout abort r-1 --url u",
                        "disable --now slipway-revert.timer",
                        "rke2-killall.sh",
                        "INSTALL_RKE2_VERSION=v1.33.5+rke2r1",
                        "On e2:\nrke2 server --cluster-reset --cluster-reset-restore-path='/data/my rke2/server/db/snapshots/snap'"
                                + " --etcd-s3=false --data-dir '/data/my rke2'",
                        "On api:\nsystemctl start rke2-server",
                        "On e1, e3, set server: to port 9345 of e2",
                        "cd '/data/my rke2/server' && mv db",
                        "On w1:\nsystemctl start rke2-agent");
    }

    @Test
    void movingTheDatabaseAsideKeepsThatServersSnapshots(@TempDir Path dataDir) throws Exception {
        Path snapshots = Files.createDirectories(dataDir.resolve("it's/server/db/snapshots"));
        Files.writeString(snapshots.resolve("nightly"), "kept");
        String move = text(RKE2, snapshot("e1", "file://" + snapshots.resolve("snap")), HOSTS)
                .lines()
                .filter(line -> line.startsWith("cd "))
                .findFirst()
                .orElseThrow();

        assertThat(new ProcessBuilder("sh", "-c", move).start().waitFor()).isZero();

        assertThat(snapshots.getParent()).doesNotExist();
        assertThat(dataDir).isDirectoryRecursivelyContaining("glob:**/server/db.*/snapshots/nightly");
    }

    @Test
    void anotherMemberStandsInForOneThatHasLeft() {
        assertThat(text(RKE2, snapshot("old", "file:///backup/snap", "s3://vault/snap"), HOSTS))
                .contains("On e1, with the S3 settings", "restore-path=snap\n", "On e2, e3, set");
        assertThat(text(RKE2, snapshot("old", "file:///backup/snap"), HOSTS))
                .contains("On e1, once you have copied the file there from old", "restore-path=/backup/snap ");
    }

    @Test
    void anExternalDatabaseNeedsNoResetAndASingleServerNoOtherHost() {
        Version k3s = Version.parse("v1.33.5+k3s1");

        assertThat(text(k3s, null, Map.of("s1", List.of(NodeRole.CONTROL_PLANE))))
                .containsSubsequence("INSTALL_K3S_SKIP_START=true", "from your backup", "On s1:\nsystemctl start k3s")
                .doesNotContain("cluster-reset", "agent");
        assertThat(text(k3s, null, Map.of("s1", MEMBER)))
                .containsSubsequence(
                        "flags of k3s.service", "k3s server --cluster-reset --cluster-reset-restore-path=FILE")
                .doesNotContain("mv db", "set server:");
    }

    private static Snapshot snapshot(String node, String... locations) {
        return new Snapshot("snap", node, List.of(locations), RKE2, null, Samples.START, Datastore.ETCD, null);
    }

    private static String text(Version version, Snapshot snapshot, Map<String, List<NodeRole>> hosts) {
        return new RestoreSteps(version, snapshot, hosts)
                        .after(Samples.rollout(Rollout.State.PAUSED, 1, 0, 1), words -> "slipway " + words + " --url u")
                        .stream()
                        .flatMap(step -> Stream.concat(Stream.of(step.text()), step.commands().stream()))
                        .collect(Collectors.joining("\n", "", "\n"));
    }
}
