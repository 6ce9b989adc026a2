package dev.slipway.acceptance.realnode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.Waits;
import java.nio.file.Path;
import java.util.List;

/** Runs a Plan with a script in a Secret, a prepare container and a list of images on a real node. */
final class RealJob {
    private static final String INPUT = """
        apiVersion: v1
        kind: Secret
        metadata: {name: patch}
        stringData:
          patch.sh: echo "$SYSTEM_UPGRADE_PLAN_NAME $1 $(grep -c upgrade.cattle.io/plan /run/system-upgrade/pod/labels)" >>/host/var/log/patches
        ---
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: os, namespace: default}
        spec:
          concurrency: 1
          version: "1"
          cordon: true
          nodeSelector: {matchLabels: {kubernetes.io/hostname: $NODE}}
          secrets: [{name: patch}]
          prepare: {image: example/web, command: [sh, /run/system-upgrade/secrets/patch/patch.sh, prepared]}
          upgrade: {image: example/db, command: [sh, /run/system-upgrade/secrets/patch/patch.sh], args: [$(SYSTEM_UPGRADE_NODE_NAME)]}
        """;

    private RealJob() {}

    static void assertRunsOnceItsImagesAreThere(RealCluster cluster, RealHost machine) throws Exception {
        cluster.bed().allow("--job-namespace", "default");
        Path folder = Scratch.folder("input");
        List<Object> apply = List.of(
                "apply",
                "--cluster",
                "real",
                "-f",
                Scratch.write(folder.resolve("plan.yaml"), INPUT),
                "--set",
                "NODE=" + machine.name(),
                "--images-file",
                Scratch.write(folder.resolve("images.txt"), "example/cni:1\nexample/extra:1\n"),
                "--settle",
                "0s",
                "--yes",
                "--again");

        assertThat(cluster.bed().slipway().run(apply.toArray()).assertExit(1).stderr())
                .contains(machine.name() + " cannot pull example/extra:1");
        String digest = cluster.registry()
                .push("example/extra", "1", TestImage.running("idle.sh").carrying(folder.resolve("images.txt")));
        // The node has room for only one more pod, and its kubelet may still count the one that has just ended.
        Waits.eventually("a run that the kubelet has room for")
                .until(
                        () -> cluster.bed().slipway().run(apply.toArray()),
                        run -> !run.stderr().contains("make room for one more pod"))
                .assertSuccess();

        assertThat(machine.images()).contains(digest);
        assertThat(machine.shell("cat /var/log/patches").lines())
                .containsExactly("os prepared 1", "os " + machine.name() + " 1");
    }

    static void assertAHungJobKeepsItsLastLines(RealCluster cluster, RealHost machine) {
        Path plan = Scratch.write(Scratch.folder("input").resolve("plan.yaml"), """
                apiVersion: upgrade.cattle.io/v1
                kind: Plan
                metadata: {name: hung, namespace: default}
                spec:
                  concurrency: 1
                  version: "1"
                  cordon: true
                  jobActiveDeadlineSecs: 15
                  nodeSelector: {matchLabels: {kubernetes.io/hostname: %s}}
                  upgrade: {image: example/db, command: [sh, -c, 'echo the lock is $((6 * 7)) days old; sleep 600']}
                """.formatted(machine.name()));

        assertThat(cluster.bed()
                        .slipway()
                        .run("apply", "--cluster", "real", "-f", plan, "--settle", "0s", "--yes")
                        .assertExit(1)
                        .stderr())
                .contains("deadline", "the lock is 42 days old");
    }
}
