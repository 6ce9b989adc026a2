package dev.slipway.planner.lifecycle;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.NodeBudget;
import dev.slipway.planner.budget.NodeNames;
import dev.slipway.planner.gates.MaintenanceSchedule;
import dev.slipway.planner.hold.MutableHold;
import dev.slipway.planner.rollout.ClusterSettings;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.rollout.ScheduleBlock;
import dev.slipway.planner.state.MutablePlannerState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The node budget, the drain options and the schedule that apply to a hold. */
public final class HoldRules {
    /** The pods of a node that is down never confirm that they have terminated. */
    private static final Duration POD_WAIT_ON_DOWN_NODE = Duration.ofSeconds(1);

    private HoldRules() {}

    /**
     * The worker limit is the running rollout's, else the cluster policy's, else 1. A hold is not checked for conflicts,
     * so it does not get the limit of {@code auto}.
     */
    public static NodeBudget budgetFor(
            MutablePlannerState state, ClusterWithNodes view, List<Ledger.Entry> tokens, MutableHold hold) {
        return NodeBudget.of(
                view,
                tokens,
                baselineFor(state, view, hold),
                workersAllowed(
                        view,
                        state.rollouts()
                                .running()
                                .filter(rollout -> !nextWorkers(rollout).hasAutoConcurrency())));
    }

    /** Returns the limit for the rollout's next workers or, without a rollout, the cluster's own. */
    public static Concurrency workersAllowed(ClusterWithNodes view, Optional<MutableRollout> current) {
        return current.map(rollout -> Concurrency.of(view.workerLimit(nextWorkers(rollout))))
                .orElse(view.cluster().policy().workersOutWithoutRollout());
    }

    /**
     * An operator is assumed to know of existing cordons, as with a rollout. For an unattended hold they all count
     * against the node budget.
     */
    public static Rollout.Baseline baselineFor(MutablePlannerState state, ClusterWithNodes view, MutableHold hold) {
        return hold.isUnattended()
                ? Rollout.Baseline.NONE
                : state.rollouts()
                        .running()
                        .map(MutableRollout::baseline)
                        .orElseGet(() ->
                                new Rollout.Baseline(NodeNames.names(view.nodes(Node::isCordonedByOthers)), List.of()));
    }

    public static DrainOptions drainFor(ClusterWithNodes view, Node node, MutableHold hold) {
        DrainOptions asked =
                ClusterSettings.appliedTo(hold.request().drain(), view.cluster().policy());
        return asked.withEnabled(asked.enabled() && view.cluster().nodes().total() > 1)
                .withWaits(
                        asked.gracePeriod(),
                        asked.skipWaitAfter() == null && !node.ready() ? POD_WAIT_ON_DOWN_NODE : asked.skipWaitAfter());
    }

    /** Maintenance windows and freezes, including the fleet's, apply only to unattended holds. */
    public static Optional<Reason> scheduleClosedFor(MutablePlannerState state, MutableHold hold) {
        Optional<ScheduleBlock> block = Optional.ofNullable(state.input().cluster())
                .filter(unused -> hold.isUnattended())
                .flatMap(cluster -> MaintenanceSchedule.fleetFreeze(state, null)
                        .or(() -> cluster.policy()
                                .closureAt(state.input().now())
                                .map(closed -> new ScheduleBlock(closed.reason(), closed.until(), true))));
        block.ifPresent(closed -> state.requeueAt(closed.recheckAt()));
        return block.map(ScheduleBlock::reason);
    }

    private static EffectiveGroupSpec nextWorkers(MutableRollout rollout) {
        return rollout.members().unfinished().stream()
                .filter(member -> member.roles().isEmpty())
                .findFirst()
                .map(rollout::groupSpecOf)
                .orElseGet(() -> rollout.spec().effectiveGroups().getLast());
    }
}
