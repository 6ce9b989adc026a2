package dev.slipway.benchmarks;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static dev.slipway.benchmarks.Measurement.seconds;
import static dev.slipway.benchmarks.Measurement.timed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.rollout.Disruption;
import dev.slipway.contracts.rollout.WorkloadDisruption;
import dev.slipway.testkit.OutageWatcher;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Compares what Slipway and the kubectl loop do to the workloads of a cluster on the real control plane. An
 * {@link OutageWatcher} measures both, and Slipway's own report is checked against it.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DisruptionBenchmark {
    private static final int SERVERS = 3;
    private static final Duration POD_START = Duration.ofSeconds(3);

    /** The upgrade's own pod has to start too, which makes 5 s in all. */
    private static final Duration RESTART = Duration.ofSeconds(2);

    /** This workload allows no second copy, so that the report has outages to agree on. */
    private static final String EXCLUSIVE = "exclusive";

    private static final String DEPLOYMENT = """
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: %1$s, namespace: default}
            spec:
              replicas: %2$d
              strategy: {type: %3$s}
              selector: {matchLabels: {app: %1$s}}
              template:
                metadata: {labels: {app: %1$s}}
                spec:
                  containers: [{name: app, image: "example/app:1"}]
            ---
            apiVersion: v1
            kind: Service
            metadata: {name: %1$s, namespace: default}
            spec: {selector: {app: %1$s}, ports: [{port: 80}]}
            """;

    private static ServeProcess server;

    /**
     * @param outages by app
     * @param avoidable the outages of workloads that allow two copies
     */
    private record Run(Duration time, Map<String, Integer> outages, int avoidable, double evictionsPerPod) {}

    @BeforeAll
    static void serve() {
        server = new ServeProcess();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    @Order(1)
    void oneAtATime() {
        int workers = Integer.getInteger("benchmark.workers", 9);
        loop(workers);
        slipway(workers, "1");
    }

    @Test
    @Order(2)
    void auto() {
        int workers = Integer.getInteger("benchmark.workers", 24);
        Run loop = loop(workers);
        Run slipway = slipway(workers, "auto");
        Measurement.atLeast(3, "times", "  Speed, against the loop", seconds(loop.time) / seconds(slipway.time));
    }

    private static Run loop(int workers) {
        try (Testbed bed = cluster(workers)) {
            Run run = watch("The loop, one at a time", bed, () -> ShellLoop.upgrade(bed, NEW, 1));
            bed.assertInServiceOn(NEW);
            Measurement.print("  Outages of workloads that allow two copies", "%d", run.avoidable);
            Measurement.print("  Evictions for each pod", "%.2f", run.evictionsPerPod);
            return run;
        }
    }

    private static Run slipway(int workers, String concurrency) {
        try (Testbed bed = cluster(workers)) {
            server.api().add(new AddClusterRequest("edge", bed.operator().kubeconfigText(), Map.of(), null));
            Run run = watch(
                    "Slipway, --worker-concurrency " + concurrency,
                    bed,
                    () -> server.user()
                            .run(
                                    "upgrade",
                                    "--cluster",
                                    "edge",
                                    "--to",
                                    NEW,
                                    "--settle",
                                    "0s",
                                    "--worker-concurrency",
                                    concurrency,
                                    "--yes")
                            .assertSuccess());
            Upgrades.assertEachNodeUpgradedOnce(bed, concurrency.equals("auto") ? Math.ceilDiv(workers, 4) : 1);
            Disruption report = server.api().rollouts("edge").getFirst().disruption();
            Map<String, Integer> reported = report.withOutages().stream()
                    .collect(Collectors.toMap(each -> each.workload().name(), WorkloadDisruption::outages));

            Measurement.print("  Most workers out at once", "%d", bed.timeline().mostWorkersOut());
            Measurement.atMost(0, "outages", "  Workloads that allow two copies", run.avoidable);
            Measurement.atMost(1.15, "a pod", "  Evictions", run.evictionsPerPod);
            Measurement.print("  The report", "%s", report.summary());
            Measurement.print(
                    "  The report against the watcher",
                    "%s and %s (target: the same, %s)",
                    reported,
                    run.outages,
                    Measurement.verdict(reported.equals(run.outages)));
            server.api().remove("edge", false);
            return run;
        }
    }

    private static Run watch(String who, Testbed bed, Runnable upgrade) {
        try (OutageWatcher watcher = new OutageWatcher(bed.client())) {
            Duration time = timed(upgrade);
            // The loop does not wait for the pods that it evicted last.
            awaitDeployments(bed);
            Map<String, Integer> outages = watcher.outages();
            assertThat(outages).as("the outages that the watcher saw").containsKey(EXCLUSIVE);
            int evictions = sum(watcher.removals().values());
            Measurement.print(
                    who + ", " + bed.kubelets().all().size() + " nodes, " + watcher.podsAtStart() + " pods",
                    "%.1f s; %d outages, %.1f s without a ready pod, %d evictions",
                    seconds(time),
                    sum(outages.values()),
                    seconds(watcher.downtime().values().stream().reduce(Duration.ZERO, Duration::plus)),
                    evictions);
            return new Run(
                    time,
                    outages,
                    sum(outages.values()) - outages.get(EXCLUSIVE),
                    (double) evictions / watcher.podsAtStart());
        }
    }

    /** There is a single replica for each node, and 7 pairs for 12 nodes, of which every other one has a PDB. */
    private static Testbed cluster(int workers) {
        Testbed bed = Testbed.start(Upgrades.rke2(SERVERS, workers)
                .withNodePasswords()
                .podStartDelay(POD_START)
                .restartTime(RESTART)
                .leaseRenewal(Duration.ofSeconds(10)));
        int nodes = SERVERS + workers;
        int pairs = nodes * 7 / 12;
        StringBuilder objects = new StringBuilder(DEPLOYMENT.formatted(EXCLUSIVE, 1, "Recreate"));
        for (int n = 1; n <= nodes; n++) {
            objects.append(DEPLOYMENT.formatted("single-" + n, 1, "RollingUpdate"));
        }
        for (int n = 1; n <= pairs; n++) {
            objects.append(DEPLOYMENT.formatted("pair-" + n, 2, "RollingUpdate"));
        }
        awaitDeployments(bed.apply(objects.toString()));
        for (int n = 2; n <= pairs; n += 2) {
            bed.workloads().pdb("pair-" + n, 1);
        }
        return bed;
    }

    private static void awaitDeployments(Testbed bed) {
        Waits.eventually("every Deployment to be ready")
                .pollInterval(Duration.ofMillis(500))
                .until(() -> bed.client().apps().deployments().inNamespace("default").list().getItems().stream()
                        .allMatch(each -> Objects.equals(
                                each.getStatus().getReadyReplicas(),
                                each.getSpec().getReplicas())));
    }

    private static int sum(Collection<Integer> counts) {
        return counts.stream().mapToInt(Integer::intValue).sum();
    }
}
