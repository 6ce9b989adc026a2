package dev.slipway.planner.status;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.hold.MutableHold;
import dev.slipway.planner.ledger.LeaseView;
import dev.slipway.planner.lifecycle.HoldRules;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.planner.state.PlannerInput;
import dev.slipway.planner.tasks.DoneLabelTasks;
import dev.slipway.planner.tokens.TokenScheduler;
import java.util.Map;
import java.util.Optional;

/** Sets what the current rollout and each hold are waiting for. */
public final class WaitReasons {
    private WaitReasons() {}

    /**
     * Updates the waits. They stay as they are while the view, the Lease or a ledger write is pending, so that they do not flap.
     *
     * @param scheduled empty if the token scheduler could not run
     */
    public static void publish(
            MutablePlannerState state,
            Optional<TokenScheduler.Result> scheduled,
            Optional<Reason> scheduleClosed,
            Optional<Reason> storageShortage) {
        Optional<TokenScheduler.Result> settled =
                scheduled.filter(result -> result.write().isEmpty());
        explainHolds(
                state,
                obstacle(state, "hold").or(() -> storageShortage),
                settled.map(TokenScheduler.Result::holdWaits));
        Optional<Reason> obstacle = obstacle(state, "rollout").or(() -> storageShortage);
        if (obstacle.isPresent() || state.isRolloutIdle() || settled.isPresent()) {
            Reason reason = obstacle.or(() -> scheduleClosed)
                    .or(() -> scheduled.flatMap(TokenScheduler.Result::rolloutWait))
                    .or(() -> DoneLabelTasks.waitReason(state))
                    .orElse(null);
            state.rollouts()
                    .current()
                    .ifPresent(rollout -> rollout.waitFor(isPausedWithNoNodeOut(state, rollout) ? null : reason));
        }
    }

    /**
     * Sets what each hold is waiting for.
     *
     * @param obstacle what stops all work on the cluster
     * @param queueReasons by hold id, why each is still queued; empty while a ledger write or the Lease is pending
     */
    private static void explainHolds(
            MutablePlannerState state, Optional<Reason> obstacle, Optional<Map<String, Reason>> queueReasons) {
        for (MutableHold hold : state.holds().unfinished()) {
            Wait ofItsToken = state.tokens().of(hold).map(Token::waiting).orElse(null);
            if (hold.state() == Hold.State.QUEUED) {
                HoldRules.scheduleClosedFor(state, hold)
                        .or(() -> obstacle)
                        .or(() -> queueReasons.map(reasons -> reasons.get(hold.id())))
                        .ifPresent(hold::waitFor);
            } else if (obstacle.isPresent() && hold.state() != Hold.State.HELD) {
                hold.waitFor(obstacle.get());
            } else {
                hold.copyTokenWait(ofItsToken);
            }
        }
    }

    /** Returns what stops all work on the cluster. */
    private static Optional<Reason> obstacle(MutablePlannerState state, String work) {
        PlannerInput input = state.input();
        Cluster cluster = input.cluster();
        if (cluster == null) {
            return Optional.of(Reason.of(ReasonCode.CLUSTER_REMOVED, "the cluster is not in the inventory")
                    .withRemedy("add it again with `slipway cluster add`, and the " + work + " goes on"));
        }
        if (input.standby()) {
            return Optional.of(Reason.of(ReasonCode.STANDBY, "nothing is driving this " + work)
                    .withRemedy("run the command that started it again"));
        }
        if (cluster.problem() != null) {
            return Optional.of(cluster.problem().reason());
        }
        return input.lease() instanceof LeaseView.Unavailable(Reason reason) ? Optional.of(reason) : Optional.empty();
    }

    private static boolean isPausedWithNoNodeOut(MutablePlannerState state, MutableRollout rollout) {
        return rollout.state() == Rollout.State.PAUSED
                && state.tokens().ofRollouts().isEmpty();
    }
}
