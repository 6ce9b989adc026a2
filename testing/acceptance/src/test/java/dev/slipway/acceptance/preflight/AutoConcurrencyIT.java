package dev.slipway.acceptance.preflight;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.cluster.NodeSpec;
import dev.slipway.simulator.cluster.SimulatedRole;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.Waits;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests a worker concurrency of {@code auto} against a real scheduler and disruption controller. */
class AutoConcurrencyIT extends SharedInstallationTests {
    private static final String AUTO = "'workerConcurrency': 'auto'";

    @Test
    void workersGoTogetherUnlessTheyShareADatabase() {
        // Two servers that take pods let the concurrency start at its limit.
        startCluster(ClusterSpec.rke2(CLUSTER, Upgrades.OLD)
                .node(NodeSpec.of("server-1", SimulatedRole.ETCD, SimulatedRole.CONTROL_PLANE)
                        .onVersion(NEW))
                .node(NodeSpec.of("server-2", SimulatedRole.CONTROL_PLANE).onVersion(NEW))
                .workers(4));
        bed.apply(databaseOn("worker-1", "worker-2")).workloads().awaitReady("db", 2);
        assertThat(plan().auto()).as("a quarter of four workers is one").isNull();
        slipway.slipway()
                .run("cluster", "set", CLUSTER, "--max-workers-out", "3")
                .assertSuccess();
        Waits.eventually("the policy")
                .untilAsserted(() -> assertThat(plan().auto())
                        .extracting(Plan.AutoSaving::workerLimit, Plan.AutoSaving::percent)
                        .containsExactly(3, 50));
        assertThat(plan(AUTO).nodes())
                .extracting(node -> node.name() + " " + node.batch())
                .containsExactly("worker-1 1", "worker-3 1", "worker-4 1", "worker-2 2");

        bed.kubelets().workers().forEach(Kubelet::holdUpgrades);
        Rollout rollout = start(AUTO);
        await(rollout, "three workers to be out", detail -> detail.tokens().size() == 3);
        List.of("worker-3", "worker-4")
                .forEach(node -> bed.kubelets().node(node).releaseUpgrades());
        await(
                rollout,
                "worker-2 to be held back",
                detail -> upgraded().size() == 2
                        && detail.tokens().size() == 1
                        && detail.rollout().waiting() != null
                        && detail.rollout().waiting().reason().code() == ReasonCode.DRAIN_CONFLICT);
        assertThat(slipway.slipway()
                        .run("rollout", "show", rollout.id())
                        .assertSuccess()
                        .stdout())
                .contains("worker-2 conflicts with worker-1", "StatefulSet default/db");

        List.of("worker-1", "worker-2")
                .forEach(node -> bed.kubelets().node(node).releaseUpgrades());
        awaitState(rollout, Rollout.State.SUCCEEDED);
        bed.assertInServiceOn(NEW);
        assertThat(bed.timeline().mostWorkersOut()).isEqualTo(3);
        assertThat(bed.timeline()
                        .mostOut(node -> List.of("worker-1", "worker-2").contains(node.node())))
                .isOne();
        slipway.slipway().run("audit", "--cluster", CLUSTER).assertSuccess();
    }

    /** A StatefulSet with one member on each of the nodes, which can run nowhere else. */
    private static String databaseOn(String... nodes) {
        return """
            apiVersion: apps/v1
            kind: StatefulSet
            metadata: {name: db, namespace: default}
            spec:
              replicas: %d
              selector: {matchLabels: {app: db}}
              template:
                metadata: {labels: {app: db}}
                spec:
                  containers: [{name: main, image: example/db}]
                  affinity:
                    nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
                      {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]}]}}
                    podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
                      {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]}
            """.formatted(nodes.length, String.join(", ", nodes));
    }
}
