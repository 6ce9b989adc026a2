package dev.slipway.cli.demo;

import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.simulator.SimulatedCluster;
import dev.slipway.simulator.SimulatedFleet;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.cluster.SimulatedRole;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Three simulated clusters with the add-ons of a default install, slowed down so that a person can follow each step.
 */
public final class DemoFleet implements AutoCloseable {
    private static final Duration RESTART = Duration.ofMillis(1200);
    private static final Duration POD_START = Duration.ofMillis(300);
    private static final Duration SETTLE = Duration.ofSeconds(1);

    /** A cluster to add, and the rollout to run on it. */
    public record Member(AddClusterRequest cluster, RolloutSpec spec) {}

    private final SimulatedFleet fleet = SimulatedFleet.start();

    /** Delegates to {@link SimulatedFleet#publish}. Call it before {@link #populate}. */
    public void publish(InetSocketAddress address, String host) throws IOException {
        fleet.publish(address, host);
    }

    /** Creates the clusters, and returns once their nodes are Ready. */
    public List<Member> populate() {
        SimulatedCluster core = add(ClusterSpec.rke2("core", "v1.33.5+rke2r1")
                        .servers(3)
                        .taintedServers()
                        .workers(6))
                .deploy("shop", 6, 1)
                .deploySingleReplica("checkout");
        SimulatedCluster edge = add(ClusterSpec.k3s("edge", "v1.32.9+k3s1")
                        .servers(1)
                        .workers(3))
                .deploy("till", 3, 1);
        SimulatedCluster shed =
                add(ClusterSpec.k3s("shed", "v1.33.5+k3s1").nodes("server", 1, SimulatedRole.CONTROL_PLANE));
        return List.of(
                member(core, "v1.33.7+rke2r3", 3), member(edge, "v1.33.7+k3s1", 1), member(shed, "v1.33.7+k3s1", 1));
    }

    @Override
    public void close() {
        fleet.close();
    }

    private SimulatedCluster add(ClusterSpec spec) {
        return fleet.add(spec.stock().restartTime(RESTART).podStartDelay(POD_START));
    }

    private static Member member(SimulatedCluster cluster, String target, int workers) {
        return new Member(
                new AddClusterRequest(cluster.name(), cluster.kubeconfig(), Map.of("simulated", "true"), null),
                RolloutSpec.builder(new Action.Upgrade(Version.parse(target), null))
                        .workerConcurrency(Concurrency.of(workers))
                        .settle(SETTLE)
                        .build());
    }
}
