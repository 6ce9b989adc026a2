package dev.slipway.contracts.api;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.HeldLease;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.PlanWatch;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is in progress or stuck in one cluster.
 *
 * @param stuck what needs an operator, derived from the other fields
 * @param rollouts the unfinished rollouts, oldest first
 * @param failed the nodes of those rollouts that wait for a retry or a skip
 * @param holds the unfinished holds, oldest first
 * @param tokens all open drain tokens
 * @param unavailable the nodes that are unhealthy or cordoned and have no drain token
 * @param lease absent unless this installation holds the cluster lease now
 * @param plans present if Slipway runs the cluster's system-upgrade-controller Plans
 * @param outdated present if a later release wrote one of these state records, so that an older version of it is shown,
 *     or none
 * @param blockedDrains the drains that a PodDisruptionBudget holds now. Healthy rollouts wait like this too, so such a drain
 *     moves to {@code stuck} only after five minutes
 * @param findings what deserves a look although no work is stuck, such as mixed versions or a fleet freeze
 */
public record ClusterStatus(
        Cluster cluster,
        List<Blocker> stuck,
        List<Rollout> rollouts,
        List<RolloutNode> failed,
        List<Hold> holds,
        List<Token> tokens,
        List<Node> unavailable,
        @Nullable HeldLease lease,
        @Nullable PlanWatch plans,
        @Nullable Reason outdated,
        List<Blocker> blockedDrains,
        List<Reason> findings) {

    public ClusterStatus {
        stuck = List.copyOf(stuck);
        findings = List.copyOf(findings);
        blockedDrains = List.copyOf(blockedDrains);
        rollouts = List.copyOf(rollouts);
        failed = List.copyOf(failed);
        holds = List.copyOf(holds);
        tokens = List.copyOf(tokens);
        unavailable = List.copyOf(unavailable);
    }
}
