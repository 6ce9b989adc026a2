package dev.slipway.acceptance.upgrade;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static dev.slipway.acceptance.upgrade.Upgrades.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests reverts on the real control plane. The kubelets and their guards are simulated. */
class RevertIT {
    private static final String FATAL = "level=fatal msg=\"flag provided but not defined: -x\"";

    private final Deployment deployment = Deployment.borrow();

    @Test
    void aRevertedNodeReturnsToServiceAndOnlyARetryUpgradesItAgain() {
        try (deployment;
                var bed = Testbed.start(Upgrades.rke2(1, 2))) {
            deployment.add("edge", bed.operator().kubeconfigText());
            Kubelet crashing = bed.kubelets().node("worker-2").failToStartOn(NEW, "starting rke2", FATAL);

            CommandResult paused = Upgrades.upgrade(deployment, "edge", "--revert-after", "1s")
                    .awaitExit()
                    .assertExit(1);

            assertThat(paused.stderr())
                    .contains("worker-2 did not come up on " + NEW + ", and reverted itself to " + OLD + ": " + FATAL);
            assertThat(run("rollout", "show").assertSuccess().stdout()).contains("paused", "starting rke2");
            Waits.eventually("worker-2 to be in service")
                    .until(() -> deployment.status("edge").tokens().isEmpty());
            assertThat(bed.isCordoned("worker-2")).isFalse();
            assertThat(crashing.version()).isEqualTo(OLD);
            assertThat(Upgrades.jobsCreated(bed, "disarm"))
                    .as("the guard costs each node one Job")
                    .hasSameSizeAs(Upgrades.jobsCreated(bed, "upgrade"))
                    .hasSize(3);

            assertThat(run("rollout", "revert", "--node", "worker-1", "--settle", "300ms", "--yes")
                            .assertSuccess()
                            .stdout())
                    .contains("Reverted worker-1 to " + OLD);
            assertThat(bed.kubelets().node("worker-1").version()).isEqualTo(OLD);
            assertThat(run("rollout", "show").assertSuccess().stdout()).contains("worker-1 was reverted by hand");
            assertThat(run("rollout", "revert", "--node", "worker-9", "--yes").stderr())
                    .contains("the cluster has no node worker-9");

            run("rollout", "abort", "--wait").assertSuccess();
            crashing.failToStartOn("");
            Path file = Scratch.write(Scratch.folder("input").resolve("rollout.yaml"), """
                    apiVersion: slipway.dev/v1
                    kind: Rollout
                    metadata: {name: patch}
                    spec: {action: {type: upgrade, version: %s}, settle: 300ms}
                    """.formatted(NEW));
            for (int times = 0; times < 2; times++) {
                assertThat(run("apply", "-f", file, "--yes").assertExit(1).stderr())
                        .contains("reverted");
            }
            assertThat(Upgrades.jobsCreated(bed, "upgrade")).hasSize(3);

            run("rollout", "retry", "--wait").assertSuccess();
            bed.assertInServiceOn(NEW);
            assertThat(Upgrades.jobs(bed)).isEmpty();
            assertThat(bed.timeline().assertAtMostOut(1, 1).downWithoutCordon()).isEmpty();
            assertThat(run("audit").assertSuccess().stdout()).doesNotContain("gap");
        }
    }

    private CommandResult run(Object... arguments) {
        return deployment
                .slipway()
                .run(Stream.concat(Stream.of(arguments), Stream.of("--cluster", "edge"))
                        .toArray());
    }
}
