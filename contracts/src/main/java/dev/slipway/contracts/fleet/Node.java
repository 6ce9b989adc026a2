package dev.slipway.contracts.fleet;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.mark.Mark;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state of a Kubernetes Node, as the inventory last observed it.
 *
 * @param zone its {@code topology.kubernetes.io/zone} label
 * @param voter its status as an etcd voter; absent if the Node has no such condition, in which case Ready is used
 *     instead
 * @param cordoned whether it is unschedulable, whoever cordoned it
 * @param mark the annotation that its latest drain token wrote
 * @param machine absent until the kubelet has reported
 * @param registry a server's {@code system-default-registry}
 * @param datastore a server's datastore, if its Node shows it
 * @param options the flags and feature gates that its service passes to the components, if its Node shows them
 * @param taints without those under {@code node.kubernetes.io/}, which mirror its conditions and its cordon
 * @param revision the cluster's revision when this record last changed
 * @param os the operating system that the kubelet reports
 * @param cni the CNI plugins that a server is configured with, if its Node shows them
 */
@MessageType(value = "node.v1", on = Topic.NODES)
@GenerateBuilder
public record Node(
        String clusterId,
        String name,
        String uid,
        List<NodeRole> roles,
        String kubeletVersion,
        @Nullable String zone,
        boolean ready,
        @Nullable EtcdVoterStatus voter,
        boolean cordoned,
        @Nullable Mark mark,
        Map<String, String> labels,
        @Nullable MachineIds machine,
        @Nullable String registry,
        @Nullable Datastore datastore,
        List<ComponentOption> options,
        List<Taint> taints,
        long revision,
        @Nullable String os,
        @Nullable String cni)
        implements StateRecord {

    public Node {
        roles = roles.stream().distinct().sorted().toList();
        labels = Map.copyOf(labels);
        options = List.copyOf(options);
        taints = List.copyOf(taints);
    }

    /** Creates a node whose machine, registry, datastore, options and taints are unknown. */
    public Node(
            String clusterId,
            String name,
            String uid,
            List<NodeRole> roles,
            String kubeletVersion,
            @Nullable String zone,
            boolean ready,
            @Nullable EtcdVoterStatus voter,
            boolean cordoned,
            @Nullable Mark mark,
            Map<String, String> labels,
            long revision) {
        this(
                clusterId,
                name,
                uid,
                roles,
                kubeletVersion,
                zone,
                ready,
                voter,
                cordoned,
                mark,
                labels,
                null,
                null,
                null,
                List.of(),
                List.of(),
                revision,
                null,
                null);
    }

    @Override
    public String key() {
        return clusterId + "/" + name;
    }

    public boolean has(NodeRole role) {
        return roles.contains(role);
    }

    public boolean isServer() {
        return !roles.isEmpty();
    }

    /** Empty until the kubelet has reported a version that can be parsed. */
    public Optional<Version> version() {
        return Version.tryParse(kubeletVersion);
    }

    public Distribution distribution() {
        return version().map(Version::distribution).orElse(Distribution.OTHER);
    }

    public boolean hasReached(Version target) {
        return version()
                .filter(version -> version.compareTo(target.asReported()) >= 0)
                .isPresent();
    }

    /** Returns what is wrong with the node, worded to follow its name, or empty if it is healthy. */
    public Optional<String> healthProblem() {
        if (!ready) {
            return Optional.of("is not Ready");
        }
        if (voter == null || !has(NodeRole.ETCD)) {
            return Optional.empty();
        }
        return switch (voter) {
            case HEALTHY -> Optional.empty();
            case LEARNER -> Optional.of("is an etcd learner, not yet a voter");
            case NOT_A_MEMBER -> Optional.of("is not in etcd's member list");
            case UNHEALTHY -> Optional.of("is an unhealthy etcd member");
        };
    }

    public boolean isHealthy() {
        return healthProblem().isEmpty();
    }

    public boolean hasOpenMark() {
        return mark != null && !mark.isClosed();
    }

    public boolean hasOpenMarkOf(String tokenId) {
        return mark != null && !mark.isClosed() && mark.token().equals(tokenId);
    }

    public boolean isCordonedByOthers() {
        return cordoned && !(mark != null && !mark.isClosed() && mark.ownsCordon());
    }

    public Node withRevision(long next) {
        return NodeBuilder.builder(this).revision(next).build();
    }
}
