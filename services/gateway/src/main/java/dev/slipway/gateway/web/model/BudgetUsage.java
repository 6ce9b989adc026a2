package dev.slipway.gateway.web.model;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.rollout.NodeBudgetUsage;
import java.util.List;

/** The servers' or the workers' share of the node budget, as the planner published it. */
public record BudgetUsage(String name, int nodes, NodeBudgetUsage.Share share) {
    static List<BudgetUsage> of(Cluster cluster, NodeBudgetUsage usage) {
        int servers = cluster.nodes().servers();
        return List.of(
                new BudgetUsage("Servers", servers, usage.servers()),
                new BudgetUsage("Workers", cluster.nodes().total() - servers, usage.workers()));
    }

    public Badge badge() {
        int room = share.limit() - share.out();
        if (room < 0) {
            return new Badge("Over the limit", Badge.Tone.BAD);
        }
        return room == 0 ? new Badge("Full", Badge.Tone.WAITING) : new Badge("Room for " + room, Badge.Tone.GOOD);
    }
}
