package dev.slipway.acceptance.upgrade;

import static dev.slipway.acceptance.upgrade.Upgrades.NEW;

import dev.slipway.acceptance.testbed.Running;
import dev.slipway.acceptance.testbed.Scratch;
import dev.slipway.acceptance.testbed.Slipway;
import dev.slipway.acceptance.testbed.Testbed;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Prints the figures of docs/performance.md. It runs only when it is asked for by name, and judges none of them. */
class SpeedBenchmark {
    private static final int WORKERS = 20;

    @Test
    void aOneShotUpgrade() {
        try (var bed = Testbed.start(Upgrades.rke2(3, WORKERS).supervised())) {
            bed.workloads().typical();
            print(
                    "--help",
                    Stream.generate(() -> timed(() ->
                                    bed.slipway().spawn("--help").awaitExit().assertSuccess()))
                            .limit(9)
                            .toList());

            Running upgrade = Upgrades.spawnUpgrade(bed, NEW);
            print("first run until its plan", List.of(timed(() -> upgrade.awaitOutput("VERSION NOW"))));
            upgrade.awaitWhileAlive(
                    "the last node", () -> bed.kubelets().all().stream().allMatch(node -> node.upgradePods() > 0));
            System.out.println("peak resident memory, at the last node: " + upgrade.peakMemory());
            upgrade.awaitExit().assertSuccess();

            Upgrades.assertCleanFinish(bed, NEW);
            print("hand-over", bed.timeline().handOvers());
        }
    }

    @Test
    void validate() {
        String plan = """
        ---
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {name: pool-%1$d}
        spec:
          concurrency: 1
          version: v1.33.7+k3s1
          nodeSelector: {matchLabels: {pool: p%1$d}}
          drain: {force: true}
          upgrade: {image: rancher/k3s-upgrade}
        """;
        try (var slipway = new Slipway()) {
            for (int documents : List.of(2, 250, 500, 1000)) {
                Path file = Scratch.write(
                        slipway.home().resolve("plans.yaml"),
                        IntStream.range(0, documents).mapToObj(plan::formatted).collect(Collectors.joining()));
                print(
                        "validate " + documents,
                        Stream.generate(() -> timed(() -> slipway.spawn("validate", "-f", file)
                                        .awaitExit()
                                        .assertSuccess()))
                                .limit(5)
                                .toList());
            }
        }
    }

    private static Duration timed(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private static void print(String what, List<Duration> times) {
        List<Long> millis = times.stream().map(Duration::toMillis).sorted().toList();
        System.out.printf(
                "%s: median %d ms, longest %d ms, of %d%n",
                what, millis.get(millis.size() / 2), millis.getLast(), millis.size());
    }
}
