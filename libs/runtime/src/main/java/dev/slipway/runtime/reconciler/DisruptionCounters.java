package dev.slipway.runtime.reconciler;

import dev.slipway.contracts.rollout.DisruptionTotals;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Adds up the disruption reports of the rollouts that have ended. */
final class DisruptionCounters {
    private final Map<Counter, ToDoubleFunction<DisruptionTotals>> counters = new LinkedHashMap<>();

    DisruptionCounters(MeterRegistry meters) {
        register(
                meters,
                "outages",
                "Times that a rollout left a workload without a ready pod",
                DisruptionTotals::outages);
        register(
                meters,
                "downtime.seconds",
                "The time that those workloads had no ready pod",
                totals -> totals.downtime().toMillis() / 1e3);
        register(meters, "pods", "Pods that rollouts moved", DisruptionTotals::pods);
        register(meters, "evictions", "The evictions that it took to move them", DisruptionTotals::evictions);
        register(
                meters,
                "unobserved.seconds",
                "The time in which disruption could not be measured",
                totals -> totals.unobserved().toMillis() / 1e3);
    }

    void record(DisruptionTotals totals) {
        counters.forEach((counter, amount) -> counter.increment(amount.applyAsDouble(totals)));
    }

    private void register(
            MeterRegistry meters, String name, String description, ToDoubleFunction<DisruptionTotals> amount) {
        counters.put(
                Counter.builder("slipway.disruption." + name)
                        .description(description)
                        .register(meters),
                amount);
    }
}
