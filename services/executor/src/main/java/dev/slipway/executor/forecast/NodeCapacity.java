package dev.slipway.executor.forecast;

import dev.slipway.contracts.fleet.Taint;
import java.util.List;
import java.util.Map;

/**
 * A node as the scheduler sees it.
 *
 * @param labels includes the node's name under {@link #NAME}, because an affinity may select by name
 * @param taints only those that keep new pods off
 * @param schedulable whether the node is Ready and not cordoned
 * @param allocatable by resource, in thousandths
 */
public record NodeCapacity(
        String name,
        Map<String, String> labels,
        List<Taint> taints,
        boolean schedulable,
        Map<String, Long> allocatable) {
    public static final String NAME = "metadata.name";
}
