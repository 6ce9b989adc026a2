package dev.slipway.planner.lifecycle;

import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.RevertGuards;
import dev.slipway.contracts.mark.RevertGuard;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;

/** Fails an upgrade's nodes that have been reverted, so that only a retry upgrades them again. */
public final class RevertedNodes {
    private RevertedNodes() {}

    public static void fail(MutablePlannerState state, ClusterWithNodes view) {
        state.rollouts()
                .current()
                .filter(rollout ->
                        rollout.isWanted() && rollout.spec().action().target().isPresent())
                .ifPresent(rollout -> view.nodes(
                                node -> RevertGuards.ofReverted(node).isPresent() && !node.hasOpenMark())
                        .forEach(node -> fail(state, rollout, node)));
    }

    private static void fail(MutablePlannerState state, MutableRollout rollout, Node node) {
        RevertGuard guard = RevertGuards.ofReverted(node).orElseThrow();
        rollout.members()
                .named(node.name(), node.uid())
                // A later attempt was asked for by an operator.
                .filter(member -> member.state() == RolloutNode.State.DONE
                        || (member.state() == RolloutNode.State.PENDING && member.attempt() == 1))
                .filter(member -> !rollout.spec().isDoneOn(node))
                .ifPresent(member ->
                        state.rollouts().failNode(rollout, member, guard.revertReason(node.name()), guard.log()));
    }
}
