package dev.slipway.contracts.event;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.EtcdVoterStatus;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.mark.Mark;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a cluster's node budget depends on, as the inventory saw it. Each snapshot is complete, so it
 * survives the loss of earlier events. It omits workers that are in service, so it stays small.
 *
 * @param watched false while the Nodes cannot be watched, in which case the other fields are the last known state
 * @param policy only the policy's worker limit, because its freezes would be repeated in every event
 * @param workers the number of workers
 * @param nodes every server, then each worker that is not Ready, is cordoned or has an open mark
 * @param omitted how many further nodes did not fit into the {@value #MAX_NODES} that are listed
 */
public record BudgetSnapshot(boolean watched, Policy policy, int workers, List<NodeConditions> nodes, int omitted) {

    public static final int MAX_NODES = 1000;

    /** One node's conditions. The token is the id in the node's mark, if that is open. */
    public record NodeConditions(
            String name,
            List<NodeRole> roles,
            boolean ready,
            @Nullable EtcdVoterStatus voter,
            boolean cordoned,
            @Nullable String token) {

        public NodeConditions {
            roles = List.copyOf(roles);
        }

        public static NodeConditions of(Node node) {
            Mark mark = node.mark();
            return new NodeConditions(
                    node.name(),
                    node.roles(),
                    node.ready(),
                    node.voter(),
                    node.cordoned(),
                    mark == null || mark.isClosed() ? null : mark.token());
        }
    }

    public BudgetSnapshot {
        nodes = List.copyOf(nodes);
    }

    public static BudgetSnapshot of(Cluster cluster, List<Node> nodes) {
        List<NodeConditions> notable = nodes.stream()
                .map(NodeConditions::of)
                .filter(node -> !node.roles.isEmpty() || !node.ready || node.cordoned || node.token != null)
                .sorted(Comparator.comparing((NodeConditions node) -> node.roles.isEmpty())
                        .thenComparing(NodeConditions::name))
                .toList();
        int listed = Math.min(MAX_NODES, notable.size());
        return new BudgetSnapshot(
                cluster.problem() == null,
                new Policy(cluster.policy().maxWorkersOut()),
                (int) nodes.stream().filter(node -> node.roles().isEmpty()).count(),
                notable.subList(0, listed),
                notable.size() - listed);
    }
}
