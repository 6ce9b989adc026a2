package dev.slipway.planner.gates;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.planner.preflight.WaysBack;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Decides which of a rollout's nodes wait for an operator's approval. An instance serves one decision. */
public final class ApprovalGate {
    private final MutableRollout rollout;
    private final WaysBack waysBack;
    /** The cluster's nodes by UID, or none once the rollout has no point of no return left to wait at. */
    private final Map<String, Node> nodes = new HashMap<>();

    public ApprovalGate(MutablePlannerState state, MutableRollout rollout) {
        this.rollout = rollout;
        waysBack = new WaysBack(rollout.spec(), state.input().versionRules());
        if (rollout.spec().gates().waitsAtPointOfNoReturn()) {
            state.input().nodes().forEach(node -> nodes.put(node.uid(), node));
            if (isPointOfNoReturnApproved()) {
                nodes.clear();
            }
        }
    }

    public boolean holds(RolloutNode member) {
        return rollout.needsApproval(member)
                || (member.state() == RolloutNode.State.PENDING
                        && whyIrreversible(member).isPresent());
    }

    public Reason waitReason(RolloutNode member) {
        return Reason.of(
                        ReasonCode.APPROVAL_NEEDED,
                        member.name() + " needs approval before its turn"
                                + whyIrreversible(member)
                                        .map(why -> ", which is the point of no return: " + why)
                                        .orElse(""))
                .about(ObjectRef.node(member.name()))
                .withRemedy("give it with `slipway rollout approve " + member.rolloutId() + " --node " + member.name()
                        + "`");
    }

    /** One approval covers a hop. The next hop starts its nodes' records afresh, except those of skipped and deleted nodes. */
    private boolean isPointOfNoReturnApproved() {
        return rollout.members().all().stream()
                .anyMatch(member -> member.approvedBy() != null
                        && member.state() != RolloutNode.State.SKIPPED
                        && whyIrreversible(member).isPresent());
    }

    private Optional<String> whyIrreversible(RolloutNode member) {
        return Optional.ofNullable(nodes.get(member.uid()))
                .flatMap(node -> waysBack.whyIrreversible(node, member.fromVersion()));
    }
}
