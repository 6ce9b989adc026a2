package dev.slipway.planner.preflight;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.ComponentOption;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.spec.ReleaseCatalogue;
import dev.slipway.planner.budget.NodeNames;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the flags and feature gates of a node that the target has removed.
 *
 * @param dropped the options that the node runs with, and that its configuration no longer names
 */
record RemovedOptionCheck(Node node, Version target, ReleaseCatalogue catalogue, List<String> dropped) {

    /** RKE2 and K3s give etcd a configuration file, in which it ignores the keys that it does not know. */
    List<Finding> findings() {
        Map<Boolean, List<ComponentOption>> byEtcd = node.options().stream()
                .filter(option -> runsOnTheNode(option.component()) && !dropped.contains(option.qualifiedName()))
                .filter(this::isRemoved)
                .collect(Collectors.partitioningBy(option -> option.component().equals("etcd")));
        return Stream.concat(
                        reasonAbout(byEtcd.getOrDefault(false, List.of()), "would not start")
                                .map(Finding::blocker)
                                .stream(),
                        reasonAbout(byEtcd.getOrDefault(true, List.of()), "would lose that setting")
                                .map(Finding::warning)
                                .stream())
                .toList();
    }

    /** An option that the running release should already refuse is evidently harmless on this node. */
    private boolean isRemoved(ComponentOption option) {
        return catalogue.removals().stream()
                .anyMatch(removal -> removal.covers(option)
                        && removal.isListedFor(target)
                        && node.version().filter(removal::isListedFor).isEmpty());
    }

    /** Nodes of different roles often share one configuration file. */
    private boolean runsOnTheNode(String component) {
        return switch (component) {
            case "kubelet", "kube-proxy" -> true;
            case "etcd" -> node.has(NodeRole.ETCD);
            default -> node.has(NodeRole.CONTROL_PLANE);
        };
    }

    private Optional<Reason> reasonAbout(List<ComponentOption> removed, String consequence) {
        List<String> names = removed.stream()
                .map(option -> (option.featureGate() ? "the feature gate " : "--") + option.name())
                .distinct()
                .toList();
        List<String> components =
                removed.stream().map(ComponentOption::component).distinct().toList();
        return removed.stream()
                .findFirst()
                .map(first -> NodeNames.reasonAbout(
                                List.of(node),
                                ReasonCode.OPTION_REMOVED,
                                node.name() + " sets " + MessageText.list(names) + ", which " + target
                                        + " no longer has, so its " + MessageText.list(components) + " " + consequence)
                        .withRemedy("take " + String.join(", ", names) + " out of the node's configuration"));
    }
}
