package dev.slipway.gateway.metrics;

import org.jspecify.annotations.Nullable;

/** Lists the fleet's gauges, each with its label if it has one. */
enum FleetGauge {
    CLUSTERS("clusters", "state", "Clusters by the first state that applies: unreachable, stuck, busy or idle"),
    NODES("nodes", "version", "Nodes by the version that their kubelets report"),
    NODES_UNREADY("nodes.unready", null, "Nodes that are not Ready"),
    TOKENS("tokens.open", "step", "Open drain tokens"),
    TOKEN_AGE("token.oldest.age.seconds", "kind", "The age of the oldest open drain token"),
    ROLLOUTS("rollouts", "state", "Unfinished rollouts"),
    ROLLOUTS_STUCK(
            "rollouts.stuck",
            null,
            "Rollouts that need attention, not counting an operator's pause or a wait for approval"),
    ROLLOUT_NODES("rollout.nodes", "state", "The nodes of unfinished rollouts"),
    HOLDS("holds", "state", "Unfinished holds"),
    HOLDS_OVERDUE("holds.overdue", null, "Nodes that are held for longer than expected"),
    CAMPAIGNS("campaigns", "state", "Unfinished campaigns"),
    WAITS("waits", "reason", "Rollouts, drain tokens, holds and campaigns that are waiting"),
    WAIT_AGE("wait.oldest.age.seconds", "reason", "The age of the oldest current wait"),
    HOLDUPS("holdups", "reason", "What `slipway status` lists as stuck"),
    CLUSTER_UNREACHABLE(
            "cluster.unreachable", "cluster_name", "Unreachable clusters, with a limited number of them named"),
    CLUSTER_ROLLOUTS_STUCK(
            "cluster.rollouts.stuck", "cluster_name", "Stuck rollouts, with a limited number of clusters named"),
    CLUSTER_NODES_FAILED(
            "cluster.nodes.failed", "cluster_name", "Failed nodes, with a limited number of clusters named"),
    CLUSTER_HOLDS_OVERDUE(
            "cluster.holds.overdue", "cluster_name", "Overdue holds, with a limited number of clusters named");

    final String meter;
    final @Nullable String label;
    final String description;

    FleetGauge(String name, @Nullable String label, String description) {
        this.meter = "slipway." + name;
        this.label = label;
        this.description = description;
    }
}
