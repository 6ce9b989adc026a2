package dev.slipway.acceptance.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.fleet.Selector;
import dev.slipway.simulator.SimulatedFleet;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.SlipwayCli;

/** Upgrades a simulated cluster with the five services on a broker that Testcontainers starts. It runs in the engine's network. */
final class TestcontainersRun {
    static final String DONE = "The upgrade has succeeded";

    private TestcontainersRun() {}

    public static void main(String[] arguments) throws InterruptedException {
        // The broker's client threads would keep the JVM alive after a failure.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        try (var fleet = SimulatedFleet.start();
                var deployment = Deployment.borrowOnTestcontainers()) {
            String kubeconfig = fleet.add(
                            ClusterSpec.k3s("shed", "v1.33.5+k3s1").servers(1))
                    .kubeconfig();
            SlipwayCli user = deployment.slipway();
            user.run(
                            "cluster",
                            "add",
                            "shed",
                            "--kubeconfig",
                            Scratch.write(user.home().resolve("shed.yaml"), kubeconfig))
                    .assertSuccess();
            assertThat(user.run("upgrade", "--cluster", "shed", "--to", "v1.33.7+k3s1", "--settle", "0s", "--yes")
                            .assertSuccess()
                            .stdout())
                    .contains("1 of 1");

            // The demo's fleet has a cluster of this name too, and must not replace the user's.
            assertThat(user.run("simulate").assertExit(2).stderr()).contains("named shed that is not simulated");
            assertThat(deployment.api().clusters(Selector.EVERYTHING)).hasSize(1);
        }
        System.out.println(DONE);
        Thread.currentThread().join();
    }
}
