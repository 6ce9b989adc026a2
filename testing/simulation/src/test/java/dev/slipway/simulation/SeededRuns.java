package dev.slipway.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Runs a simulation of several clusters for many seeds. */
record SeededRuns(Run run) {
    /** Returns one run's coverage counters, or throws an {@link AssertionError}. The trace may be null. */
    interface Run extends BiFunction<Long, Consumer<String>, Map<String, Integer>> {}

    /** Runs the seeds that the system properties name, and requires the default ones to cover these counters. */
    void requireEveryPromise(String what, int defaultRuns, Stream<String> covered) {
        Long seed = Long.getLong("simulation.seed");
        if (seed != null) {
            run.apply(seed, System.out::println);
            return;
        }
        long first = Long.getLong("simulation.first", 1);
        int runs = Integer.getInteger("simulation.runs", defaultRuns);
        Map<String, Integer> counters = new ConcurrentSkipListMap<>();
        List<String> failures = LongStream.range(first, first + runs)
                .parallel()
                .mapToObj(each -> failureOf(each, null, counters))
                .filter(failure -> !failure.isEmpty())
                .toList();
        System.out.printf(
                "%d runs of %s, %d failed. Times that each thing happened: %s%n",
                runs, what, failures.size(), counters);
        assertThat(failures.stream().limit(20).toList()).isEmpty();
        if (runs >= defaultRuns) {
            assertThat(counters).as("what the runs covered").containsKeys(covered.toArray(String[]::new));
        }
    }

    boolean violates(String invariant, int runs) {
        return LongStream.rangeClosed(1, runs)
                .anyMatch(seed -> failureOf(seed, null, new HashMap<>()).startsWith(invariant));
    }

    List<String> traceOf(long seed) {
        List<String> trace = new ArrayList<>();
        failureOf(seed, trace::add, new HashMap<>());
        return trace;
    }

    /** Returns the violation's message, or an empty string if every invariant holds. */
    private String failureOf(long seed, Consumer<String> trace, Map<String, Integer> counters) {
        try {
            run.apply(seed, trace).forEach((what, times) -> counters.merge(what, times, Integer::sum));
            return "";
        } catch (AssertionError e) {
            return e.getMessage();
        }
    }
}
