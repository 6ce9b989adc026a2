package dev.slipway.planner.gates;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.budget.NodeNames;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.rollout.ScheduleBlock;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.planner.state.PlannerInput;
import dev.slipway.planner.tasks.ImagePullTasks;
import dev.slipway.planner.tasks.PasswordCheckTasks;
import dev.slipway.protocol.task.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Applies maintenance windows and freezes, the fleet's, the cluster's and the rollout's, as well as the installation's limits and soak times. They decide when a
 * node may start, and never interrupt one that has reached its drain.
 */
public final class MaintenanceSchedule {

    private MaintenanceSchedule() {}

    /** Returns warnings for a plan about what the cluster's schedule adds. The plan already shows the rollout's own. */
    public static List<Finding> findings(Policy policy, RolloutSpec spec, Instant now) {
        return spec.effectiveGroups().stream()
                .filter(groupSpec -> !groupSpec.isDisabled())
                .flatMap(groupSpec -> ScheduleBlock.at(policy, groupSpec, now)
                        .filter(both ->
                                !ScheduleBlock.at(Policy.NONE, groupSpec, now).equals(Optional.of(both)))
                        .stream())
                .map(ScheduleBlock::reason)
                .distinct()
                .map(Finding::warning)
                .toList();
    }

    /**
     * Returns why the running rollout's next node may not start. Once no node is out either, the rollout is idle until
     * the schedule opens.
     */
    public static Optional<Reason> apply(MutablePlannerState state) {
        state.rollouts().current().ifPresent(rollout -> setDeadlines(state, rollout));
        Optional<Reason> scheduleClosed =
                state.rollouts().running().flatMap(rollout -> closedForNextNode(state, rollout));
        boolean busy = isBusy(state);
        SlotClaims.update(state, scheduleClosed.isEmpty(), busy);
        Optional<Reason> closure = scheduleClosed.or(() -> state.rollouts()
                .running()
                .flatMap(MaintenanceSchedule::nextNode)
                .flatMap(next -> SlotClaims.waitReason(state)));
        if (closure.isPresent() && !busy) {
            state.markRolloutIdle();
            // During the wait a password may change, and an unused image may be garbage collected.
            ImagePullTasks.reset(state);
            PasswordCheckTasks.reset(state);
        }
        return closure;
    }

    /** Whether the rollout has no node out, and nothing but a window or a freeze keeps its next one from starting. */
    public static boolean onlyWaitsForSchedule(MutablePlannerState state, MutableRollout rollout) {
        return rollout.state() == Rollout.State.RUNNING
                && !isBusy(state)
                && closedForNextNode(state, rollout).isPresent();
    }

    private static boolean isBusy(MutablePlannerState state) {
        return !state.tokens().ofRollouts().isEmpty()
                || !state.ledger().pendingGrants().isEmpty()
                || state.input().nodes().stream().anyMatch(NodeNames::isOutForARollout)
                || state.tasks().all().stream().anyMatch(Task.Prepare.class::isInstance);
    }

    private static Optional<RolloutNode> nextNode(MutableRollout rollout) {
        return rollout.members().unfinished().stream()
                .findFirst()
                .flatMap(first -> rollout.members().in(RolloutNode.State.PENDING).stream()
                        .findFirst()
                        .filter(next -> next.stage().equals(first.stage())));
    }

    private static Optional<Reason> closedForNextNode(MutablePlannerState state, MutableRollout rollout) {
        return nextNode(rollout).flatMap(next -> closedFor(state, rollout, rollout.groupSpecOf(next)));
    }

    /**
     * The executor enforces a token's deadline, so it applies even while the planner is down. It never interrupts a
     * drain.
     */
    private static void setDeadlines(MutablePlannerState state, MutableRollout rollout) {
        Instant now = state.input().now();
        for (Token token : state.tokens().ofRollouts()) {
            Token.Work work = token.work();
            if (work != null && token.step().compareTo(TokenStep.DRAIN) < 0) {
                rollout.members()
                        .named(token.node(), token.nodeUid())
                        .map(rollout::groupSpecOf)
                        .ifPresent(groupSpec -> {
                            Instant deadline =
                                    blockOf(state, rollout, groupSpec).isEmpty()
                                            ? ScheduleBlock.next(policyOf(state), groupSpec, now)
                                                    .orElse(null)
                                            : work.isTooLateToDrain(now) ? work.drainBefore() : now;
                            state.tokens().put(token.withWork(work.withDrainBefore(deadline)));
                        });
            }
        }
    }

    public static Optional<Reason> closedFor(
            MutablePlannerState state, MutableRollout rollout, EffectiveGroupSpec groupSpec) {
        Optional<ScheduleBlock> block = blockOf(state, rollout, groupSpec);
        block.ifPresent(closed -> state.requeueAt(closed.recheckAt()));
        return block.map(ScheduleBlock::reason);
    }

    /** Returns the fleet freeze that stops a rollout in this cluster or, given none, any other work. */
    public static Optional<ScheduleBlock> fleetFreeze(MutablePlannerState state, @Nullable String rolloutId) {
        PlannerInput input = state.input();
        return Optional.ofNullable(input.cluster())
                .flatMap(cluster -> input.fleet().freezeOn(cluster, rolloutId, input.now()))
                .map(freeze -> ScheduleBlock.of(freeze, rolloutId, input.now()));
    }

    private static Optional<ScheduleBlock> blockOf(
            MutablePlannerState state, MutableRollout rollout, EffectiveGroupSpec groupSpec) {
        return fleetFreeze(state, rollout.id())
                .or(() -> ScheduleBlock.at(
                        policyOf(state), groupSpec, state.input().now()));
    }

    private static Policy policyOf(MutablePlannerState state) {
        Cluster cluster = state.input().cluster();
        return cluster == null ? Policy.NONE : cluster.policy();
    }

    /**
     * Returns the finished nodes that still count against the limit during their soak time, including those of earlier
     * rollouts.
     *
     * @param justDone whether a node that is still active finishes with this very decision
     */
    public static List<RolloutNode> soaking(MutablePlannerState state, Predicate<RolloutNode> justDone) {
        List<RolloutNode> soaking = new ArrayList<>();
        for (MutableRollout rollout : state.rollouts().all()) {
            if (rollout.spec().effectiveGroups().stream()
                    .allMatch(groupSpec -> groupSpec.soak().isZero())) {
                continue;
            }
            for (RolloutNode member : rollout.members().in(RolloutNode.State.ACTIVE, RolloutNode.State.DONE)) {
                Instant end = requireNonNullElse(
                                member.finishedAt(), state.input().now())
                        .plus(rollout.groupSpecOf(member).soak());
                boolean actedOn =
                        member.state() == RolloutNode.State.DONE ? member.startedAt() != null : justDone.test(member);
                if (actedOn && end.isAfter(state.input().now())) {
                    soaking.add(member);
                    state.requeueAt(end);
                }
            }
        }
        return soaking;
    }

    public static Reason soakReason(List<RolloutNode> soaking) {
        List<String> names = soaking.stream().map(RolloutNode::name).toList();
        return Reason.of(
                        ReasonCode.SOAKING,
                        MessageText.list(names) + (names.size() == 1 ? " is" : " are")
                                + " back in service, and the soak time is not over")
                .about(names.stream().map(ObjectRef::node).toList());
    }
}
