package dev.slipway.planner.preflight;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.HostFacts;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.RevertGuards;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.RevertGuard;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.NodeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** The plan's findings about reverts. */
public final class RevertChecks {
    private RevertChecks() {}

    public static List<Finding> of(
            NodeSelection selection, Function<Node, Optional<HostFacts>> hosts, VersionRules installed) {
        RevertPolicy policy = RevertPolicy.of(selection.spec(), installed);
        Action action = selection.spec().action();
        if (action instanceof Action.Revert revert && revert.version() != null) {
            // By now the node's etcd may show a minor version that the catalogue did not predict.
            Version saved = revert.version();
            return selection.nodesToProcess().stream()
                    .flatMap(node -> node
                            .version()
                            .flatMap(running -> policy.whyUnsafe(node, saved, running))
                            .map(why -> Finding.blocker(cannotRevert(node, why)))
                            .stream())
                    .toList();
        }
        return action.target()
                .map(target -> ofUpgrade(selection, hosts, policy, target))
                .orElse(List.of());
    }

    /** Warns of nodes that have been reverted, and of hosts whose latest facts show that their guard cannot be armed. */
    private static List<Finding> ofUpgrade(
            NodeSelection selection, Function<Node, Optional<HostFacts>> hosts, RevertPolicy policy, Version target) {
        List<Node> reverted = new ArrayList<>();
        Map<String, List<Node>> byObstacle = new TreeMap<>();
        for (Node node : selection.nodesToProcess()) {
            RevertGuards.ofReverted(node).ifPresent(guard -> reverted.add(node));
            hosts.apply(node)
                    .flatMap(host -> obstacleFor(node, host, policy, target))
                    .ifPresent(obstacle -> byObstacle
                            .computeIfAbsent(obstacle, unused -> new ArrayList<>())
                            .add(node));
        }
        List<Finding> findings = new ArrayList<>();
        if (!reverted.isEmpty()) {
            findings.add(Finding.warning(NodeNames.reasonAbout(
                            reverted,
                            ReasonCode.NODE_REVERTED,
                            NodeNames.subject(reverted, "was", "were") + " reverted, so the rollout pauses at once")
                    .withRemedy(
                            "then use `slipway rollout retry`, or leave the node out with `slipway rollout skip`")));
        }
        byObstacle.forEach((obstacle, nodes) -> findings.add(unguarded(nodes, obstacle)));
        return findings;
    }

    /** Warns if the guard that the upgrade would arm cannot be armed on this host. */
    public static Optional<Finding> ofHost(Node node, HostFacts host, RevertPolicy policy, Version target) {
        return obstacleFor(node, host, policy, target).map(obstacle -> unguarded(List.of(node), obstacle));
    }

    private static Optional<String> obstacleFor(Node node, HostFacts host, RevertPolicy policy, Version target) {
        return node.version()
                .filter(from -> policy.whyNotArmed(node, from, target).isEmpty())
                .flatMap(from -> obstacleIn(host));
    }

    private static Finding unguarded(List<Node> nodes, String obstacle) {
        return Finding.warning(NodeNames.reasonAbout(
                        nodes,
                        ReasonCode.REVERT_UNAVAILABLE,
                        NodeNames.subject(nodes, "stays", "stay") + " down if the new version does not start: "
                                + obstacle)
                .withRemedy("make sure that someone can reach the host"));
    }

    /** Completes a revert that names no version. Any other action stays as it is. */
    public static Action withSavedVersion(Action action, ClusterWithNodes view) {
        return action instanceof Action.Revert revert && revert.version() == null
                ? view.nodes(revert::appliesTo).stream()
                        .flatMap(node -> RevertGuards.of(node).stream())
                        .filter(guard -> guard.state() != RevertGuard.State.UNCHANGED)
                        .flatMap(guard -> Version.tryParse(guard.from()).stream())
                        .<Action>map(saved -> new Action.Revert(revert.node(), saved, revert.image()))
                        .findFirst()
                        .orElse(action)
                : action;
    }

    /** Refuses a revert unless the node has the version saved, from the upgrade to the version that it still runs. */
    static Optional<Reason> refusal(Action.Revert revert, Node node) {
        if (revert.isDoneOn(node)) {
            return Optional.empty();
        }
        RevertGuard guard = RevertGuards.of(node).orElse(null);
        String why;
        if (guard != null && guard.isArmed()) {
            why = "its upgrade has not ended";
        } else if (guard != null && guard.state() == RevertGuard.State.NOT_ARMED) {
            why = guard.whyNotArmed();
        } else if (guard == null || !RevertGuards.canRevert(node)) {
            why = "its upgrade to " + node.kubeletVersion() + " saved no copy of the old version";
        } else if (!Version.tryParse(guard.from()).equals(Optional.ofNullable(revert.version()))) {
            why = "it has " + guard.from() + " saved, and not " + revert.version();
        } else {
            return Optional.empty();
        }
        return Optional.of(cannotRevert(node, why));
    }

    private static Reason cannotRevert(Node node, String why) {
        return Reason.of(ReasonCode.REVERT_UNAVAILABLE, node.name() + " cannot be reverted: " + why)
                .about(ObjectRef.node(node.name()))
                .withRemedy("see the way back with `slipway rollout show`");
    }

    static Optional<String> obstacleIn(HostFacts host) {
        HostFacts.Folder units = host.unitFolder();
        HostFacts.Folder state = host.stateFolder();
        if (!host.systemd() || host.unit() == null) {
            return Optional.of("the revert guard needs a service that systemd runs under its usual name");
        }
        if ((units != null && !units.writable()) || (state != null && !state.writable())) {
            return Optional.of("the revert guard cannot write to /etc/systemd/system or /var/lib");
        }
        return state != null && state.freeBytes() < Objects.requireNonNullElse(host.binaryBytes(), 0L)
                ? Optional.of("/var/lib has no room for a copy of the old binary")
                : Optional.empty();
    }
}
