package dev.slipway.planner.suc;

import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.RolloutSpec;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One cluster's nodes and rollouts, from which its Plans' statuses are derived. The rollouts are oldest first. */
record ClusterProgress(Cluster cluster, List<Node> nodes, List<Rollout> rollouts, List<RolloutNode> members) {
    Optional<Rollout> latestOf(RolloutSpec spec) {
        return rollouts.reversed().stream()
                .filter(rollout -> spec.isRevisionOf(rollout.spec()))
                .findFirst();
    }

    /** Returns a fingerprint that changes whenever repeating the request could get a different answer. */
    String fingerprintFor(RolloutSpec spec) {
        Stream<String> selected = nodes.stream()
                .filter(node -> spec.effectiveGroupFor(node).isPresent())
                .map(node -> node.uid() + node.kubeletVersion() + node.isHealthy() + new TreeMap<>(node.labels()));
        return ShortId.of(Stream.concat(selected, latestOf(spec).map(Rollout::id).stream())
                .toArray(String[]::new));
    }
}
