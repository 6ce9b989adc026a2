package dev.slipway.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.planner.lease.LeaseManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/**
 * Deterministic simulation of the production planner and executor against a modelled cluster, clock and log. It needs
 * no external process.
 */
class SimulationIT {
    private static final int CI_RUNS = 2_000;
    private static final List<String> SIDE_EFFECTS = List.of(
            "commit",
            "create lease",
            "take lease",
            "renew lease",
            "write ledger",
            "vacate lease",
            "mark drain",
            "mark act",
            "mark verify",
            "mark held",
            "mark closing",
            "mark closed",
            "evict",
            "annotate pod",
            "detach pod",
            "reattach pod",
            "create job",
            "resume job",
            "delete job",
            "create disarm job",
            "delete disarm job",
            "delete pods");

    @BeforeAll
    static void silenceLeaseManager() {
        ((Logger) LoggerFactory.getLogger(LeaseManager.class)).setLevel(Level.WARN);
    }

    @Test
    void keepsEveryPromise() {
        Long seed = Long.getLong("simulation.seed");
        if (seed != null) {
            Simulation.run(seed, PlantedBug.NONE, Set.of(), System.out::println);
            return;
        }
        long first = Long.getLong("simulation.first", 1);
        int runs = Integer.getInteger("simulation.runs", CI_RUNS);
        Map<String, Integer> counters = new ConcurrentSkipListMap<>();
        Map<Long, String> failures = new ConcurrentSkipListMap<>();

        forEachSeed(first, runs, each -> {
            try {
                Simulation.run(each, PlantedBug.NONE, Set.of(), null)
                        .forEach((what, times) -> counters.merge(what, times, Integer::sum));
            } catch (AssertionError e) {
                failures.put(each, e.getMessage());
                System.out.println(e.getMessage());
            }
            if (each % CI_RUNS == 0) {
                System.out.printf("At seed %d, %d failed%n", each, failures.size());
            }
            return true;
        });

        System.out.printf("%d runs, %d failed. Times that each thing happened: %s%n", runs, failures.size(), counters);
        assertThat(failures.values().stream().limit(20).toList()).isEmpty();
        if (runs >= CI_RUNS) {
            assertThat(counters)
                    .as("what the runs covered")
                    .containsKeys(SIDE_EFFECTS.stream()
                            .flatMap(effect -> Stream.of("crash before " + effect, "crash after " + effect))
                            .toArray(String[]::new))
                    .containsKeys(Stream.of(TokenOutcome.values())
                            .map(outcome -> "released " + outcome.wireName())
                            .toArray(String[]::new))
                    .containsKeys(
                            "RolloutSucceeded",
                            "RolloutAborted",
                            "RestoreDetected",
                            "TokenInherited",
                            "NodeJoined",
                            "NodeFailed password-mismatch",
                            "NodeFailed node-reverted",
                            "reverted on request",
                            "NodeGone",
                            "HoldOverdue",
                            "hold released",
                            "hold cancelled",
                            "hold failed",
                            "chart refused",
                            "chart installed",
                            "finished without faults",
                            "auto took a second worker",
                            "due taint set",
                            "due taint removed",
                            "a fenced replica's commit");
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void plantedBugViolatesItsInvariant(PlantedBug bug) {
        SortedMap<Long, String> found = new ConcurrentSkipListMap<>();

        forEachSeed(1, CI_RUNS, seed -> {
            String failure = failureOf(seed, bug, bug.exposingFaults(), null);
            if (failure.startsWith(bug.violates)) {
                found.put(seed, failure);
            }
            return found.isEmpty();
        });

        assertThat(found)
                .as("a seed with which %s breaks %s", bug, bug.violates)
                .isNotEmpty();
        long seed = found.firstKey();
        System.out.println(bug + " is caught by seed " + seed + ": "
                + found.get(seed).lines().findFirst().orElseThrow());
        assertThat(failureOf(seed, PlantedBug.NONE, bug.exposingFaults(), null)).isEmpty();
    }

    @Test
    void sameSeedProducesSameTrace() {
        for (long seed = 1; seed <= 20; seed++) {
            List<String> first = new ArrayList<>();
            List<String> second = new ArrayList<>();

            failureOf(seed, PlantedBug.NONE, Set.of(), first::add);
            failureOf(seed, PlantedBug.NONE, Set.of(), second::add);

            assertThat(first).hasSizeGreaterThan(20).isEqualTo(second);
        }
    }

    /**
     * Runs seeds until {@code run} returns false. Virtual threads switch to a stalled step without a kernel context
     * switch.
     */
    private static void forEachSeed(long first, int runs, LongPredicate run) {
        AtomicLong next = new AtomicLong(first);
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            IntStream.range(0, Runtime.getRuntime().availableProcessors())
                    .mapToObj(core -> CompletableFuture.runAsync(
                            () -> {
                                for (long seed = next.getAndIncrement();
                                        seed < first + runs;
                                        seed = next.getAndIncrement()) {
                                    if (!run.test(seed)) {
                                        next.set(first + runs);
                                    }
                                }
                            },
                            threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    /** Returns the violation's message, or an empty string if every invariant holds. */
    private static String failureOf(long seed, PlantedBug bug, Set<Fault> onlyFaults, Consumer<String> trace) {
        try {
            Simulation.run(seed, bug, onlyFaults, trace);
            return "";
        } catch (AssertionError e) {
            return e.getMessage();
        }
    }
}
