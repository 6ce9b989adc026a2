package dev.slipway.contracts.api;

import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** An upgrade policy and its clusters, sorted by name. */
public record PolicyDetail(UpgradePolicy policy, List<PolicyCluster> clusters) {
    public PolicyDetail {
        clusters = List.copyOf(clusters);
    }

    /** Returns text such as {@code 7 current, 1 pinned}. */
    public String summary() {
        Map<PolicyCluster.State, Long> counts = clusters.stream()
                .collect(Collectors.groupingBy(PolicyCluster::state, TreeMap::new, Collectors.counting()));
        return counts.isEmpty()
                ? "no clusters"
                : counts.entrySet().stream()
                        .map(count -> count.getValue() + " " + count.getKey().wireName())
                        .collect(Collectors.joining(", "));
    }
}
