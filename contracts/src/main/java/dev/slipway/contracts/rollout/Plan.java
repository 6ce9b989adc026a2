package dev.slipway.contracts.rollout;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.fleet.Role;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a rollout would do if it started now.
 *
 * @param spec as it would be frozen, with its channel resolved
 * @param image the image that the first node would run
 * @param workerLimit how many workers could be out at once, after the cluster's policy
 * @param nodes the nodes to act on, in order
 * @param leftOut selected nodes that would not be touched, and why
 * @param upToDate how many selected nodes are at or beyond the target
 * @param inherited nodes that an earlier run left out of service, which this one would bring back first
 * @param toLabel nodes that need no more than the labels which say that they are done
 */
public record Plan(
        RolloutSpec spec,
        @Nullable String image,
        int workerLimit,
        List<Entry> nodes,
        List<LeftOut> leftOut,
        int upToDate,
        List<String> inherited,
        List<String> toLabel,
        List<Finding> findings) {

    public record Entry(
            String name,
            List<Role> roles,
            @Nullable String zone,
            @Nullable String group,
            String version) {}

    public record LeftOut(String name, Reason reason) {}

    public Plan {
        nodes = List.copyOf(nodes);
        leftOut = List.copyOf(leftOut);
        inherited = List.copyOf(inherited);
        toLabel = List.copyOf(toLabel);
        findings = List.copyOf(findings);
    }

    /** The first blocker, if there is one. */
    public Optional<Reason> refusal() {
        return findings.stream()
                .filter(finding -> finding.severity() == Finding.Severity.BLOCKER)
                .map(Finding::reason)
                .findFirst();
    }

    public boolean hasWork() {
        return !nodes.isEmpty() || !inherited.isEmpty() || !toLabel.isEmpty();
    }
}
