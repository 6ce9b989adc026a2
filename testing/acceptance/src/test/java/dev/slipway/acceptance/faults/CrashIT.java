package dev.slipway.acceptance.faults;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static dev.slipway.acceptance.upgrade.Upgrades.assertEachNodeUpgradedOnce;
import static dev.slipway.acceptance.upgrade.Upgrades.lease;
import static dev.slipway.acceptance.upgrade.Upgrades.rke2;
import static dev.slipway.acceptance.upgrade.Upgrades.upgrade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.Json;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.BackgroundCommand;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.Deployment.Part;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Testbed;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kills services with SIGKILL, each time while one node is draining and another is running its Job. */
class CrashIT {
    /**
     * Several are killed at a time to save restarts. The planner and the executor each keep running while the other is
     * killed.
     */
    private static final List<List<Part>> VICTIMS = List.of(
            List.of(Part.BROKER),
            List.of(Part.GATEWAY, Part.PLANNER),
            List.of(Part.INVENTORY, Part.EXECUTOR, Part.REGISTRY));

    @Test
    @Tag("smoke")
    void aRolloutSurvivesCrashesOfTheBrokerAndEveryService() {
        try (var bed = Testbed.start(rke2(1, 2 * VICTIMS.size()));
                var deployment = Deployment.borrow()) {
            List<HeldPair> pairs = HeldPair.blockAllWorkers(bed);
            HeldSurge surge = HeldSurge.beside(pairs.getLast().draining());
            deployment.add("edge", bed.operator().kubeconfigText());
            BackgroundCommand upgrade = upgrade(deployment, "edge", "--worker-concurrency", 2);

            for (List<Part> victims : VICTIMS) {
                HeldPair pair = pairs.get(VICTIMS.indexOf(victims));
                pair.awaitBlocked(upgrade);
                if (victims.contains(Part.EXECUTOR)) {
                    surge.awaitDetached(upgrade);
                }
                victims.forEach(deployment::kill);
                if (victims.contains(Part.PLANNER)) {
                    // Without the ledger, the next planner has to recover from the marks on the Nodes.
                    bed.client().resource(lease(bed)).delete();
                }
                pair.release();
                deployment.start(victims.toArray(Part[]::new));
            }

            upgrade.awaitExit().assertSuccess();
            assertEachNodeUpgradedOnce(bed, 2);
            surge.assertNeverDownAndNoPodLeftOver();
            assertThat(bed.timeline().cordonOrder()).doesNotHaveDuplicates();
            CommandResult audit = deployment
                    .slipway()
                    .run("audit", "--cluster", "edge", "-o", "json")
                    .assertSuccess();
            assertThat(Json.MAPPER.readTree(audit.stdout()).path("fullyChecked").asInt())
                    .isGreaterThanOrEqualTo(bed.nodes().size());
        }
    }

    @Test
    void aStandaloneRunContinuesAfterCtrlCAndCrashesWithOrWithoutItsDataFolder() {
        try (var bed = Testbed.start(rke2(1, 4).leaseRenewal(Duration.ofSeconds(1)))) {
            List<HeldPair> pairs = HeldPair.blockAllWorkers(bed);
            HeldSurge surge = HeldSurge.beside(pairs.getLast().draining());
            Kubelet server = bed.kubelets().node("server-1").holdUpgrades();

            CommandResult interrupted = Upgrades.spawnUpgrade(bed, NEW, "--worker-concurrency", 2)
                    .awaitWhileAlive("the server's Job", () -> server.upgradePods() == 1)
                    .signal("INT")
                    .awaitExit();
            assertThat(interrupted.assertExit(1).stderr()).contains("Interrupted", "server-1");
            server.releaseUpgrades();

            for (HeldPair pair : pairs) {
                RunningProgram run = pair.awaitBlocked(Upgrades.spawnUpgrade(bed, NEW, "--worker-concurrency", 2));
                if (pair.equals(pairs.getLast())) {
                    surge.awaitDetached(run);
                }
                run.kill();
                pair.release();
            }
            assertThat(bed.timeline().cordonOrder())
                    .as("with the folder, no node starts over")
                    .doesNotHaveDuplicates();

            CommandResult fresh = upgrade(bed, NEW, "--worker-concurrency", 2, "--data-dir", "~/fresh")
                    .awaitExit()
                    .assertSuccess();
            assertThat(fresh.stderr())
                    .contains(
                            "holds the cluster lease",
                            "worker-3 was left with a drain token",
                            "worker-4 was left with a drain token");
            assertEachNodeUpgradedOnce(bed, 2);
            surge.assertNeverDownAndNoPodLeftOver();
        }
    }
}
