package dev.slipway.protocol.task;

import dev.slipway.contracts.fleet.Version;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the preflight read from the control plane itself, beyond what the Nodes show.
 *
 * @param etcdVersions by node, for the members that expose their version
 * @param addOns the charts that helm-controller installs in {@code kube-system}; absent if they were not read
 * @param helm absent if no release was read
 */
public record ControlPlaneFacts(
        Map<String, Version> etcdVersions,
        @Nullable List<String> addOns,
        @Nullable HelmReleases helm) {

    public static final ControlPlaneFacts UNKNOWN = new ControlPlaneFacts(Map.of(), null, null);
}
