package dev.slipway.planner.preflight;

import dev.slipway.contracts.fleet.HostFacts;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.HostCheck;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The latest check of each node's host. */
public final class KnownHosts {

    private final Map<String, HostCheck> byNode = new TreeMap<>();

    public KnownHosts(List<HostCheck> stored) {
        stored.forEach(this::put);
    }

    public List<HostCheck> all() {
        return List.copyOf(byNode.values());
    }

    /** The check of an earlier Node with the same name does not count. */
    public Optional<HostCheck> of(Node node) {
        return Optional.ofNullable(byNode.get(node.name()))
                .filter(check -> check.nodeUid().equals(node.uid()));
    }

    /** Returns a check without facts for a node that has had none. */
    public HostCheck orUnchecked(Node node) {
        return of(node).orElseGet(() -> new HostCheck(
                node.clusterId(), node.name(), node.uid(), node.kubeletVersion(), null, false, null, null, List.of()));
    }

    /** Returns the latest facts, whatever their age. An upgrade renews them with the node's image pull. */
    public Optional<HostFacts> factsOf(Node node) {
        return of(node).map(HostCheck::facts);
    }

    public void put(HostCheck check) {
        byNode.put(check.node(), check);
    }

    public void removeIf(Predicate<HostCheck> which) {
        byNode.values().removeIf(which);
    }
}
