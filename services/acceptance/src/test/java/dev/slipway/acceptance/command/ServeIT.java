package dev.slipway.acceptance.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.testbed.Running;
import dev.slipway.acceptance.testbed.Waits;
import dev.slipway.contracts.Json;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.simulator.kubelet.Kubelets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** {@code slipway serve}, and the other commands against it. Each start costs seconds, so a test tells a whole story. */
class ServeIT extends Simulation {
    private static final String UPGRADE = "upgrade --cluster edge --to " + NEW + " --settle 0s --yes";

    @Test
    void keepsAnInventoryBehindItsTokenAndItsLock() throws IOException {
        cluster("edge", 1);
        cluster("core", 2);
        Running serve = serve();

        assertThat(run("cluster add edge --kubeconfig edge.yaml --label region=eu")
                        .assertSuccess()
                        .stdout())
                .contains("2 nodes on " + OLD);
        run("cluster add core --kubeconfig core.yaml").assertSuccess();
        assertThat(run("cluster add twin --kubeconfig edge.yaml").assertExit(2).stderr())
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

        assertThat(run("serve --port 0 --data-dir data").assertExit(2).stderr())
                .contains("in use by process " + serve.pid());
        slipway.set("SLIPWAY_API_TOKEN", "not-the-token");
        assertThat(run("status").assertExit(4).stderr()).contains("token");

        serve.signal("TERM").awaitExit().assertSuccess();
        assertThat(run("status").assertExit(4).stderr()).contains("cannot reach");
    }

    @Test
    void steersARolloutAndCarriesItOnAfterACrash() throws IOException {
        Kubelets kubelets = cluster("edge", 3).kubelets();
        kubelets.node("worker-1").failUpgrades("no space left on device");
        kubelets.node("worker-2").holdUpgrades();
        Running serve = serve();
        run("cluster add edge --kubeconfig edge.yaml").assertSuccess();

        assertThat(run(UPGRADE + " --external-ref CHG-7").assertExit(1).stderr())
                .contains("no space left on device", "slipway rollout retry r-");
        assertThat(run("status").assertSuccess().stdout()).contains("paused", "worker-1 failed");
        run("rollout resume").assertExit(2);
        run("rollout skip --node worker-1 --reason later").assertSuccess();
        Running watch = start("rollout watch").awaitOutput("worker-2");
        Waits.eventually("worker-2's Job").until(() -> kubelets.node("worker-2").upgradePods() == 1);
        assertThat(watch.signal("TERM").awaitExit().assertExit(1).stderr())
                .contains("Still out of service", "It goes on");

        serve.kill();
        kubelets.node("worker-2").releaseUpgrades();
        serve();

        run("rollout watch").assertSuccess();
        JsonNode shown = json("rollout show");
        assertThat(shown.at("/rollout/requester/externalRef").asString()).isEqualTo("CHG-7");
        assertThat(shown.get("nodes").findValuesAsString("state")).containsExactly("done", "skipped", "done", "done");
        assertThat(kubelets.all()).map(Kubelet::restarts).containsExactly(1, 0, 1, 1);

        kubelets.node("worker-1").allowUpgrades();
        String id = json(UPGRADE + " --no-wait").at("/rollout/id").asString();
        run("rollout watch " + id).assertSuccess();
        assertThat(kubelets.all()).map(Kubelet::version).containsOnly(NEW);
        assertThat(json("rollout list").get("items")).hasSize(2);
    }

    /** Points the user's later commands at it. */
    private Running serve() throws IOException {
        slipway.set("SLIPWAY_API_TOKEN", "");
        Running serve = start("serve --port 0 --data-dir data -o json").awaitOutput("}");
        JsonNode serving = Json.MAPPER.readTree(serve.stdout());
        slipway.set("SLIPWAY_URL", serving.get("url").asString());
        slipway.set(
                "SLIPWAY_API_TOKEN",
                Files.readString(Path.of(serving.get("apiTokenFile").asString()))
                        .strip());
        return serve;
    }
}
