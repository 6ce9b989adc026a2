package dev.slipway.contracts.rollout;

import dev.slipway.contracts.MessageText;
import java.util.List;

/**
 * A rollout's disruption report.
 *
 * @param totals these cover all workloads, whether or not they are listed
 * @param workloads the worst first. Until the rollout ends, only those with an outage are listed
 * @param truncated whether further workloads would be listed if there were room
 */
public record Disruption(DisruptionTotals totals, List<WorkloadDisruption> workloads, boolean truncated) {
    public Disruption {
        workloads = List.copyOf(workloads);
    }

    public List<WorkloadDisruption> withOutages() {
        return workloads.stream().filter(workload -> workload.outages() > 0).toList();
    }

    /** Returns the totals' summary, and names the workloads that had the longest outages. */
    public String summary() {
        List<String> names =
                withOutages().stream().map(each -> each.workload().path()).toList();
        boolean namesAll =
                withOutages().stream().mapToInt(WorkloadDisruption::outages).sum() == totals.outages();
        return totals.summary()
                + (names.isEmpty() ? "" : "; down: " + MessageText.list(names) + (namesAll ? "" : ", among others"));
    }
}
