package dev.slipway.planner.preflight;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a cluster that tells whether a hazard concerns it.
 *
 * @param checkedNodes the nodes whose hosts have facts, by which {@link HostChecks} judges them
 * @param addOns the cluster's bundled charts; absent if they were not read
 */
public record HazardScope(
        Set<String> checkedNodes, @Nullable List<String> addOns) {
    static final HazardScope UNKNOWN = new HazardScope(Set.of(), null);
}
