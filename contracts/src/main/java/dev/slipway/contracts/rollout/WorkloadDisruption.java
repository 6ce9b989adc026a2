package dev.slipway.contracts.rollout;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.ObjectRef;
import java.time.Duration;
import java.util.Comparator;

/**
 * What a rollout did to one workload.
 *
 * @param workload the pods' Deployment or other controller, or a pod that has none
 * @param pods how many of its pods were moved. A replacement that is moved again does not count again
 * @param downtime its time without a ready pod
 * @param ongoing whether it had no ready pod when it was last observed
 */
@GenerateBuilder
public record WorkloadDisruption(
        ObjectRef workload, int pods, int evictions, int outages, Duration downtime, boolean ongoing) {
    public static final Comparator<WorkloadDisruption> WORST_FIRST = Comparator.comparing(WorkloadDisruption::ongoing)
            .thenComparing(WorkloadDisruption::downtime)
            .thenComparingInt(WorkloadDisruption::outages)
            .thenComparingInt(WorkloadDisruption::evictions)
            .reversed()
            .thenComparing(each -> each.workload.title());

    public static WorkloadDisruption none(ObjectRef workload) {
        return new WorkloadDisruption(workload, 0, 0, 0, Duration.ZERO, false);
    }

    public DisruptionTotals totals() {
        return new DisruptionTotals(outages, ongoing ? 1 : 0, downtime, pods, evictions, Duration.ZERO);
    }

    /** Returns text such as {@code 4s}, which is empty without an outage. */
    public String downtimeText() {
        return outages == 0 ? "" : DisruptionTotals.describe(downtime) + (ongoing ? ", and not over" : "");
    }
}
