package dev.slipway.protocol;

import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.DisruptionTotals;
import java.util.function.ToDoubleFunction;

/** The figures in events that are added up as metrics. The runtime counts them without knowing what they mean. */
public enum EventAmount {
    OUTAGES(
            "disruption.outages",
            "Times that a rollout left a workload without a ready pod",
            DisruptionTotals::outages),
    DOWNTIME(
            "disruption.downtime.seconds",
            "The time that those workloads had no ready pod",
            totals -> totals.downtime().toMillis() / 1e3),
    PODS("disruption.pods", "Pods that rollouts moved", DisruptionTotals::pods),
    EVICTIONS("disruption.evictions", "The evictions that it took to move them", DisruptionTotals::evictions),
    UNOBSERVED(
            "disruption.unobserved.seconds",
            "The time in which disruption could not be measured",
            totals -> totals.unobserved().toMillis() / 1e3);

    private final String metric;
    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private final ToDoubleFunction<DisruptionTotals> amount;

    EventAmount(String metric, String description, ToDoubleFunction<DisruptionTotals> amount) {
        this.metric = metric;
        this.description = description;
        this.amount = amount;
    }

    public String metric() {
        return "slipway." + metric;
    }

    public String description() {
        return description;
    }

    public double in(Event event) {
        return event instanceof Event.DisruptionReported reported
                ? amount.applyAsDouble(reported.disruption().totals())
                : 0;
    }
}
