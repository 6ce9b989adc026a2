package dev.slipway.benchmarks;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static dev.slipway.benchmarks.Measurement.percentileMillis;
import static dev.slipway.benchmarks.Measurement.seconds;
import static dev.slipway.benchmarks.Measurement.timed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.testkit.AuditLog;
import dev.slipway.testkit.Testbed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Compares Slipway with kubectl on one cluster on the real control plane. All cases share one server, so only the first
 * upgrade runs on a cold JVM.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterBenchmark {
    private static final int SERVERS = 3;
    private static final int PODS_PER_NODE = 2;
    private static final int PODS_UNDER_PDB = 30;
    private static final String DRAINED = "worker-1";

    private static ServeProcess server;

    /**
     * @param time the duration of the whole command, including preflight and planning
     */
    private record Run(Duration time, List<Duration> handOvers) {}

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
        Run loop = loop(1);
        Run slipway = slipway(20, 1);
        Measurement.atLeast(
                2.5, "times", "One at a time, against the loop", seconds(loop.time) / seconds(slipway.time));
        Measurement.under(
                Math.min(100, percentileMillis(50, loop.handOvers)),
                "ms",
                "Hand-over, median",
                percentileMillis(50, slipway.handOvers));
        Measurement.under(500, "ms", "Hand-over, p99", percentileMillis(99, slipway.handOvers));
    }

    @Test
    @Order(2)
    void fiveAtATime() {
        Measurement.atLeast(
                2, "times", "Five at a time, against the loop", seconds(loop(5).time) / seconds(slipway(20, 5).time));
    }

    @Test
    @Order(3)
    void aDrainUnderAPdb() {
        Duration kubectl = drain(
                bed -> bed.kubectl("drain", DRAINED, "--ignore-daemonsets").assertSuccess());
        Duration slipway = drain(bed -> server.user()
                .run("node", "hold", DRAINED, "--cluster", "edge", "--reason", "benchmark")
                .assertSuccess());
        Measurement.print(
                "Draining " + PODS_UNDER_PDB + " pods, one at a time",
                "kubectl %.1f s, Slipway %.1f s",
                seconds(kubectl),
                seconds(slipway));
        Measurement.atLeast(3, "times", "The drain, against kubectl", seconds(kubectl) / seconds(slipway));
    }

    @Test
    @Order(4)
    void requestsInALargeCluster() {
        slipway(200, 5);
    }

    /** The simulated hosts copy nothing, so this times the Job that disarms the guard. */
    @Test
    @Order(5)
    void theRevertGuard() {
        int workers = 7;
        Duration added = slipway(workers, 1).time.minus(slipway(workers, 1, "--no-revert").time);
        Measurement.under(2, "s", "The revert guard, for each node", seconds(added) / (SERVERS + workers));
    }

    private static Run loop(int atOnce) {
        try (Testbed bed = cluster(20)) {
            Duration time = timed(() -> ShellLoop.upgrade(bed, NEW, atOnce));
            bed.assertInServiceOn(NEW);
            return report("The loop", bed, atOnce, time);
        }
    }

    private static Run slipway(int workers, int atOnce, String... flags) {
        try (Testbed bed = cluster(workers)) {
            add(bed);
            AuditLog audit = bed.audit().fromNow();
            var time = new AtomicReference<Duration>();
            server.usage()
                    .profile(
                            "cluster-" + workers + "-by-" + atOnce,
                            () -> time.set(timed(() -> server.user()
                                    .run(Stream.concat(
                                                    Stream.of(
                                                            "upgrade",
                                                            "--cluster",
                                                            "edge",
                                                            "--to",
                                                            NEW,
                                                            "--settle",
                                                            "0s",
                                                            "--worker-concurrency",
                                                            atOnce,
                                                            "--yes"),
                                                    Stream.of(flags))
                                            .toArray())
                                    .assertSuccess())));
            Upgrades.assertEachNodeUpgradedOnce(bed, atOnce);
            Run run = report("Slipway", bed, atOnce, time.get());
            reportRequests(audit.requestsBy(bed.operator()), SERVERS + workers);
            server.api().remove("edge", false);
            return run;
        }
    }

    private static Run report(String who, Testbed bed, int atOnce, Duration time) {
        List<Duration> handOvers = bed.timeline().handOvers();
        Measurement.print(
                who + ", " + bed.kubelets().all().size() + " nodes, " + atOnce + " at a time",
                "%.1f s; hand-over median %.0f ms, p99 %.0f ms",
                seconds(time),
                percentileMillis(50, handOvers),
                percentileMillis(99, handOvers));
        return new Run(time, handOvers);
    }

    private static void reportRequests(List<AuditLog.Request> requests, int nodes) {
        SortedMap<String, Long> byKind = requests.stream()
                .filter(request -> !request.resource().equals("pods/eviction"))
                .collect(Collectors.groupingBy(
                        request -> (request.verb() + " " + request.resource()).strip()
                                + (request.status() == 409 ? ", in conflict" : ""),
                        TreeMap::new,
                        Collectors.counting()));
        long total = byKind.values().stream().mapToLong(Long::longValue).sum();
        Measurement.under(30, "a node", "  API requests, evictions aside", (double) total / nodes);
        byKind.forEach((kind, count) -> Measurement.print("    " + kind, "%.2f", (double) count / nodes));
    }

    private static Testbed cluster(int workers) {
        Testbed bed = Testbed.start(Upgrades.rke2(SERVERS, workers)
                .withNodePasswords()
                .restartTime(Duration.ofSeconds(1))
                .leaseRenewal(Duration.ofSeconds(10)));
        bed.workloads().deployment("web", PODS_PER_NODE * (SERVERS + workers));
        return bed;
    }

    private static void add(Testbed bed) {
        server.api().add(new AddClusterRequest("edge", bed.operator().kubeconfigText(), Map.of(), null));
    }

    private static Duration drain(Consumer<Testbed> drainer) {
        try (Testbed bed =
                Testbed.start(Upgrades.rke2(1, 3).withNodePasswords().leaseRenewal(Duration.ofSeconds(10)))) {
            bed.workloads().deploymentOn(DRAINED, "web", PODS_UNDER_PDB).pdb("web", 1);
            assertThat(podsToDrain(bed)).isEqualTo(PODS_UNDER_PDB);
            add(bed);
            Duration time = timed(() -> drainer.accept(bed));
            assertThat(podsToDrain(bed)).isZero();
            server.user().run("node", "release", DRAINED, "--cluster", "edge");
            server.api().remove("edge", true);
            return time;
        }
    }

    private static long podsToDrain(Testbed bed) {
        return bed.workloads().pods("web").stream()
                .filter(pod -> DRAINED.equals(pod.getSpec().getNodeName()))
                .count();
    }
}
