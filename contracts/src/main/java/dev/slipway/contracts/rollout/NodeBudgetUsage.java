package dev.slipway.contracts.rollout;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.cluster.Cluster;
import java.util.List;

/**
 * How much of a cluster's node budget is in use. The record exists only while a rollout is under way or a node counts
 * against the node budget. It leaves out nodes that other upgrade tools are working on, which the rollout's wait names
 * instead.
 */
@MessageType(value = "rollout.node-budget.v1", on = Topic.ROLLOUTS)
public record NodeBudgetUsage(String clusterId, Share servers, Share workers) implements StateRecord {
    /**
     * The usage by the servers or by the workers.
     *
     * @param limit how many may be out of service at once
     * @param out how many count as out of service
     * @param reasons the first few of those nodes, each with why it counts
     */
    public record Share(int limit, int out, List<String> reasons) {
        public Share {
            reasons = List.copyOf(reasons);
        }
    }

    /** Returns the usage of a cluster that has no such record. */
    public static NodeBudgetUsage unused(Cluster cluster) {
        int workers = cluster.nodes().total() - cluster.nodes().servers();
        return new NodeBudgetUsage(
                cluster.id(),
                new Share(1, 0, List.of()),
                new Share(cluster.policy().workersOutWithoutRollout().outOf(workers), 0, List.of()));
    }

    /** The dot keeps this key from colliding with a rollout's. */
    @Override
    public String key() {
        return clusterId + "/.node-budget";
    }
}
