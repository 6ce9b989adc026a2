package dev.slipway.acceptance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.simulator.kubelet.Kubelets;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/**
 * Tests {@code slipway serve} and the CLI in server mode. Each start takes seconds, so each test covers a long
 * scenario.
 */
class ServeIT extends SimulatedClusters {
    private static final String UPGRADE = "upgrade --cluster edge --to " + NEW + " --settle 0s --yes";

    @Test
    void theServerManagesClustersRequiresItsTokenAndLocksItsDataFolder() throws IOException {
        cluster("edge", 1);
        cluster("core", 2);
        RunningProgram serve = serve();

        assertThat(run("cluster add edge --kubeconfig ~/edge.yaml --label region=eu")
                        .assertSuccess()
                        .stdout())
                .contains("2 nodes on " + OLD);
        run("cluster add core --kubeconfig ~/core.yaml").assertSuccess();
        assertThat(run("cluster add twin --kubeconfig ~/edge.yaml")
                        .assertExit(2)
                        .stderr())
                .contains("edge");
        run("cluster set core --name hub --label region=us --max-workers-out 25%")
                .assertSuccess();
        assertThat(run("cluster list -l region=us").assertSuccess().stdout())
                .contains("hub")
                .doesNotContain("edge");
        assertThat(run("cluster show hub -o yaml").assertSuccess().stdout())
                .contains("maxWorkersOut: \"25%\"", "worker-2");
        assertThat(run("upgrade --cluster hub --to v1.32.1+rke2r1 --yes")
                        .assertExit(3)
                        .stderr())
                .startsWith("Refused:");
        assertThat(run("upgrade --to " + NEW + " --yes").assertExit(2).stderr()).contains("--cluster");
        run("cluster remove hub").assertSuccess();
        run("cluster show hub").assertExit(2);

        assertThat(run("serve --port 0 --data-dir ~/data").assertExit(2).stderr())
                .contains("in use by process " + serve.pid());
        run("backup ~/early.zip --data-dir ~/data").assertSuccess();
        assertThat(run("history --cluster hub").assertSuccess().stdout())
                .containsSubsequence("core was added", "core has the new name hub", "hub was removed");
        slipway.set("SLIPWAY_API_TOKEN", "not-the-token");
        assertThat(run("status").assertExit(4).stderr()).contains("token");

        serve.signal("TERM").awaitExit().assertSuccess();
        assertThat(run("status").assertExit(4).stderr()).contains("cannot reach");
    }

    @Test
    void aStandaloneRunIsRefusedOnAClusterThatAServerManages() throws IOException {
        cluster("edge", 1);
        serve();
        run("cluster add edge --kubeconfig ~/edge.yaml").assertSuccess();
        run(UPGRADE).assertSuccess();

        slipway.set("SLIPWAY_URL", "");
        String standalone = "restart-service --kubeconfig ~/edge.yaml --settle 0s --yes";
        assertThat(run(standalone + " --waive managed-elsewhere --reason urgent")
                        .assertSuccess()
                        .stdout())
                .contains("2 of 2 nodes done");
        assertThat(run(standalone).assertExit(3).stderr())
                .contains("cannot see its maintenance windows, freezes and limits");
    }

    @Test
    void aRolloutCanBeControlledAndContinuesAfterACrashAndARestore() throws IOException {
        Kubelets kubelets = cluster("edge", 3).kubelets();
        kubelets.node("worker-1").failUpgrades("no space left on device");
        kubelets.node("worker-2").holdUpgrades();
        RunningProgram serve = serve();
        run("cluster add edge --kubeconfig ~/edge.yaml").assertSuccess();

        assertThat(run(UPGRADE + " --external-ref CHG-7").assertExit(1).stderr())
                .contains("no space left on device", "slipway rollout retry r-");
        assertThat(run("status").assertSuccess().stdout()).contains("paused", "worker-1 failed");
        Waits.eventually("the lease to be given up")
                .until(() -> !json("status").at("/items/0").has("lease"));
        run("rollout resume").assertExit(2);
        run("rollout skip --node worker-1 --reason later").assertSuccess();
        RunningProgram watch = spawn("rollout watch").awaitOutput("worker-2");
        Waits.eventually("worker-2's Job").until(() -> kubelets.node("worker-2").upgradePods() == 1);
        assertThat(watch.signal("TERM").awaitExit().assertExit(1).stderr())
                .contains("Still out of service", "It goes on");

        assertThat(json("status").at("/items/0/lease/holder").asString()).contains("/");
        serve.kill();
        backUpAndRestore();
        kubelets.node("worker-2").releaseUpgrades();
        serve();
        run("confirm-restore --yes").assertSuccess();

        run("rollout resume --wait").assertSuccess();
        JsonNode shown = json("rollout show");
        assertThat(shown.at("/rollout/requester/externalRef").asString()).isEqualTo("CHG-7");
        assertThat(shown.get("nodes").findValuesAsString("state")).containsExactly("done", "skipped", "done", "done");
        assertThat(kubelets.all()).map(Kubelet::restarts).containsExactly(1, 0, 1, 1);

        kubelets.node("worker-1").allowUpgrades();
        String id = json(UPGRADE + " --no-wait").at("/rollout/id").asString();
        run("rollout watch " + id).assertSuccess();
        assertThat(kubelets.all()).map(Kubelet::version).containsOnly(NEW);
        assertThat(json("rollout list").get("items")).hasSize(2);

        assertThat(run("history --node worker-1 -o csv").assertSuccess().stdout())
                .containsSubsequence(
                        "token.granted",
                        "\"CHG-7\",\"node.failed\"",
                        "job-failed",
                        "skipped by admin: later",
                        id,
                        "node.done")
                .doesNotContain("worker-3");
        assertThat(run("audit --strict").assertSuccess().stdout())
                .isEqualTo("No violation in 5 grants on 1 cluster.\n");
    }

    /**
     * Backs up the crashed data folder, deletes it and restores it. Tries a wrong key and a missing key before the
     * right one.
     */
    private void backUpAndRestore() throws IOException {
        Path data = slipway.home().resolve("data");
        run("backup ~/data.zip --data-dir ~/data --key-file ~/data.key").assertSuccess();
        FileSystemUtils.deleteRecursively(data);
        slipway.set("SLIPWAY_ENCRYPTION_KEY", Files.readString(slipway.home().resolve("data.key")));
        run("restore ~/data.zip --data-dir ~/data").assertSuccess();

        slipway.set("SLIPWAY_ENCRYPTION_KEY", Cipher.newKey());
        assertThat(run("serve --port 0 --data-dir ~/data").assertExit(2).stderr())
                .contains("is not the key");
        slipway.set("SLIPWAY_ENCRYPTION_KEY", "");
        assertThat(run("serve --port 0 --data-dir ~/data").assertExit(2).stderr())
                .contains("encryption-key is missing");
        Files.copy(slipway.home().resolve("data.key"), data.resolve("encryption-key"));
    }

    /** Starts the server and points later commands at it. */
    private RunningProgram serve() throws IOException {
        slipway.set("SLIPWAY_API_TOKEN", "");
        RunningProgram serve = spawn("serve --port 0 --data-dir ~/data -o json").awaitOutput("}");
        JsonNode serving = Json.MAPPER.readTree(serve.stdout());
        slipway.set("SLIPWAY_URL", serving.get("url").asString());
        slipway.set(
                "SLIPWAY_API_TOKEN",
                Files.readString(Path.of(serving.get("apiTokenFile").asString()))
                        .strip());
        return serve;
    }
}
