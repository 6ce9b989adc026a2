package dev.slipway.acceptance.web;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.simulator.SimulatedCluster;
import dev.slipway.simulator.SimulatedFleet;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.testkit.Deployment;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A browser tab on the shared services, with simulated clusters. */
abstract class BrowserFixture {
    static final String FROM = "v1.33.5+k3s1";
    static final String TO = "v1.33.7+k3s1";

    final Deployment deployment = Deployment.borrow();
    final SimulatedFleet fleet = SimulatedFleet.start();
    final BrowserTab tab = new BrowserTab(deployment.url());

    @AfterEach
    void tearDown() {
        try (fleet;
                deployment;
                tab) {
            deployment.assertNotLogged(" ERROR ");
        }
    }

    String token(String name, String role, String... flags) {
        Object[] command = Stream.concat(
                        Stream.of("api-token", "create", name, "--role", role, "-o", "json"), Stream.of(flags))
                .toArray();
        return Json.MAPPER
                .readTree(deployment.slipway().run(command).assertSuccess().stdout())
                .required("secret")
                .asString();
    }

    SimulatedCluster add(ClusterSpec spec, String env) {
        SimulatedCluster cluster = fleet.add(spec.servers(1).restartTime(Duration.ofSeconds(1)));
        deployment.api().add(new AddClusterRequest(spec.name(), cluster.kubeconfig(), Map.of("env", env), null));
        return cluster;
    }
}
