package dev.slipway.planner.budget;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.ServerTopology;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.contracts.spec.JobTemplate;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A consistent view of a cluster: its record, with exactly the nodes that the record describes. It is a cache, and may
 * be stale.
 */
public final class ClusterWithNodes {
    private final Cluster cluster;
    private final SortedMap<String, Node> nodes = new TreeMap<>();

    private final List<Node> servers;
    private final PasswordStatus passwords;

    private ClusterWithNodes(Cluster cluster, List<Node> nodes, PasswordStatus passwords) {
        this.passwords = passwords;
        this.cluster = cluster;
        nodes.forEach(node -> this.nodes.put(node.name(), node));
        this.servers = nodes(Node::isServer);
    }

    /**
     * Returns empty while one of the two topics is ahead of the other, because half of a change could hide a node that
     * is out.
     */
    public static Optional<ClusterWithNodes> of(Cluster cluster, List<Node> nodes, PasswordStatus passwords) {
        return NodeSummary.of(nodes).equals(cluster.nodes())
                ? Optional.of(new ClusterWithNodes(cluster, nodes, passwords))
                : Optional.empty();
    }

    public Cluster cluster() {
        return cluster;
    }

    public PasswordStatus passwords() {
        return passwords;
    }

    /** Returns the matching nodes, sorted by name. */
    public List<Node> nodes(Predicate<Node> matching) {
        return nodes.values().stream().filter(matching).toList();
    }

    /** Empty if the Node was deleted, even when another has taken its name. */
    public Optional<Node> node(String name, String uid) {
        return Optional.ofNullable(nodes.get(name)).filter(node -> node.uid().equals(uid));
    }

    public int workers() {
        return cluster.nodes().total() - cluster.nodes().servers();
    }

    public int workersAskedFor(EffectiveGroupSpec groupSpec) {
        return groupSpec.hasAutoConcurrency()
                ? autoWorkerLimit()
                : groupSpec.requestedWorkerLimit(workers(), nodes.values());
    }

    /** The most workers that a concurrency of {@code auto} takes out. */
    public int autoWorkerLimit() {
        return requireNonNullElse(cluster.policy().maxWorkersOut(), Concurrency.AUTO)
                .outOf(workers());
    }

    public int workerLimit(EffectiveGroupSpec groupSpec) {
        return workerLimit(Concurrency.of(workersAskedFor(groupSpec)));
    }

    /** How many workers may be out for a rollout that asks for this many. */
    public int workerLimit(Concurrency asked) {
        return cluster.policy().workerLimit(asked.outOf(workers()), workers());
    }

    /** The API servers that a kubelet of this version would be ahead of. */
    public List<Node> apiServersBehind(Version kubelet) {
        return servers.stream()
                .filter(node -> node.has(NodeRole.CONTROL_PLANE)
                        && node.version()
                                .map(version -> version.hasOlderKubernetesThan(kubelet))
                                .orElse(true))
                .toList();
    }

    /** Whether every API server that has a Node runs one release, and has reached the target if there is one. */
    public boolean apiServersAreOn(Optional<Version> target) {
        List<Node> apiServers = servers.stream()
                .filter(node -> node.has(NodeRole.CONTROL_PLANE))
                .toList();
        return apiServers.stream().map(Node::kubeletVersion).distinct().count() <= 1
                && apiServers.stream()
                        .allMatch(node -> target.map(node::hasReached).orElse(true));
    }

    /**
     * A cluster's only node is neither drained nor cordoned. Its pods have nowhere to go, and those that the new release
     * replaces, such as CoreDNS, could not start again.
     */
    public boolean hasOneNode() {
        return nodes.size() == 1;
    }

    public DrainOptions drainFor(EffectiveGroupSpec groupSpec) {
        return groupSpec.drain().withEnabled(groupSpec.drain().enabled() && !hasOneNode());
    }

    public JobTemplate jobTemplateFor(EffectiveGroupSpec groupSpec) {
        return groupSpec.jobTemplate(ServerTopology.registryOf(servers).orElse(null));
    }
}
