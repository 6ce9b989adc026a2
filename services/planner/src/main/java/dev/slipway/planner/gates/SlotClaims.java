package dev.slipway.planner.gates;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.Slot;
import dev.slipway.contracts.rules.SlotClaim;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.rules.SlotUsage;
import dev.slipway.planner.state.MutablePlannerState;
import java.util.Map;
import java.util.Optional;

/**
 * Claims and gives up the cluster's slot under the installation's limits for each label.
 *
 * <p>A rollout gets a drain token only while a slot answers the cluster's current claim. The claim ends only when no node is out, and the slot is freed only after that end has been read. So the limits hold however stale each side's cache is.
 */
public final class SlotClaims {
    private SlotClaims() {}

    /**
     * Opens, changes or ends the claim.
     *
     * @param scheduleOpen whether no window and no freeze stops the running rollout
     * @param busy whether a node is out, or may be about to be
     */
    static void update(MutablePlannerState state, boolean scheduleOpen, boolean busy) {
        Cluster cluster = state.input().cluster();
        Optional<SlotClaim> claim = state.claim();
        Optional<SlotClaim> open = claim.filter(SlotClaim::isOpen);
        Map<String, String> labels = cluster != null && needsSlot(state, cluster, scheduleOpen, busy)
                ? state.input().fleet().settings().limitedLabelsOf(cluster)
                : Map.of();
        long sequence = claim.map(SlotClaim::sequence).orElse(0L);
        // Only a restore can leave a slot that is newer than its claim.
        long granted = slot(state).map(Slot::sequence).orElse(0L);
        if (!labels.equals(claim.map(SlotClaim::labels).orElse(Map.of())) || granted > sequence) {
            state.setClaim(new SlotClaim(
                    state.clusterId(),
                    cluster == null ? state.clusterId() : cluster.name(),
                    Math.max(sequence, granted) + 1,
                    labels,
                    open.map(SlotClaim::since).orElse(state.input().now()),
                    busy));
        }
    }

    /** Returns why the running rollout may not take a node out yet. */
    public static Optional<Reason> waitReason(MutablePlannerState state) {
        FleetRules rules = state.input().fleet();
        if (rules.settings().concurrencyPerLabel().isEmpty() || holdsSlot(state)) {
            return Optional.empty();
        }
        return new SlotUsage(rules)
                .refusalOf(
                        state.clusterId(), state.claim().map(SlotClaim::labels).orElse(Map.of()))
                .or(() -> Optional.of(Reason.of(
                        ReasonCode.AWAITING_TURN,
                        "the cluster has asked for its slot under the installation's limits")));
    }

    private static boolean needsSlot(MutablePlannerState state, Cluster cluster, boolean scheduleOpen, boolean busy) {
        MutableRollout rollout = state.rollouts().current().orElse(null);
        boolean claimed = state.claim().filter(SlotClaim::isOpen).isPresent();
        if (rollout == null || busy) {
            return busy && (claimed || rollout != null);
        }
        boolean goesOn = rollout.state() == Rollout.State.RUNNING && scheduleOpen && cluster.problem() == null;
        boolean hasNodesLeft = !rollout.members().in(RolloutNode.State.PENDING).isEmpty();
        // The work may have left a node or the whole cluster down, so the site must not lose another cluster meanwhile.
        boolean mayBeDown =
                rollout.members().in(RolloutNode.State.FAILED).stream().anyMatch(member -> member.startedAt() != null)
                        || (cluster.problem() != null && rollout.hasTouchedNodes());
        return (goesOn && (hasNodesLeft || claimed)) || mayBeDown;
    }

    private static boolean holdsSlot(MutablePlannerState state) {
        return state.claim()
                .filter(SlotClaim::isOpen)
                .flatMap(claim -> slot(state).filter(slot -> slot.sequence() == claim.sequence()))
                .isPresent();
    }

    private static Optional<Slot> slot(MutablePlannerState state) {
        return state.input().fleet().slotOf(state.clusterId());
    }
}
