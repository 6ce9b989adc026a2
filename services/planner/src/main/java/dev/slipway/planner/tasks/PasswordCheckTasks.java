package dev.slipway.planner.tasks;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.JobTemplate;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Checks each node's password shortly before its drain, while the node is still running. The node budget acts on the
 * result.
 */
public final class PasswordCheckTasks {
    private static final Duration MAX_RESULT_AGE = Duration.ofMinutes(5);

    /** An inconclusive check is repeated sooner, because its cause may be temporary. */
    private static final Duration MAX_INCONCLUSIVE_AGE = Duration.ofMinutes(2);

    private PasswordCheckTasks() {}

    /**
     * Requests checks for nodes that have pulled their images, so that the check has its image and the two Jobs do not
     * compete for room on the node.
     */
    public static void request(
            MutablePlannerState state, ClusterWithNodes view, MutableRollout rollout, List<RolloutNode> pulled) {
        pulled.stream()
                .filter(member -> taskFor(state, member).isEmpty())
                .forEach(member -> createTask(state, view, rollout, member));
    }

    /**
     * Repeats the check of a node that is next if its result is stale. Checks run a few nodes ahead, and those nodes
     * may have taken long.
     */
    public static void repeatIfStale(
            MutablePlannerState state, ClusterWithNodes view, MutableRollout rollout, RolloutNode member) {
        Task.CheckPassword task = taskFor(state, member).orElse(null);
        PasswordCheck result =
                reportOn(state, member).map(Report.PasswordCheckResult::result).orElse(null);
        if (task == null || result == null) {
            return;
        }
        // The later of the two times counts, because the result's time is from the executor's clock.
        Instant made = Collections.max(List.of(task.about().at(), result.at()));
        boolean stale = made.plus(result.isConclusive() ? MAX_RESULT_AGE : MAX_INCONCLUSIVE_AGE)
                .isBefore(state.input().now());
        if (stale || view.passwords().isObsolete(member.uid(), result)) {
            state.tasks().remove(task.id());
            createTask(state, view, rollout, member);
        }
    }

    /** A mismatch that is found during a drain still keeps the node from being restarted. */
    public static void recallNodesWithBadPassword(MutablePlannerState state, ClusterWithNodes view) {
        for (Token token : state.tokens().all()) {
            if (token.work() != null && token.step().compareTo(TokenStep.ACT) < 0) {
                view.node(token.node(), token.nodeUid())
                        .flatMap(view.passwords()::lockout)
                        .ifPresent(lockout -> state.failAndRecall(token, lockout, List.of()));
            }
        }
    }

    /**
     * Returns why a worker whose check could not run must not be restarted. A server rejoins whatever its Secret holds,
     * and a node without a Secret creates one.
     */
    public static Optional<Reason> failure(
            MutablePlannerState state, ClusterWithNodes view, MutableRollout rollout, RolloutNode member) {
        return view.node(member.name(), member.uid())
                .filter(node -> !node.isServer()
                        && node.distribution() != Distribution.OTHER
                        && !rollout.spec().waives(ReasonCode.PASSWORD_UNCHECKED))
                .flatMap(node -> reportOn(state, member))
                .map(Report.PasswordCheckResult::result)
                .flatMap(PasswordCheck::failure)
                .map(
                        why -> why.withRemedy(
                                "fix the cause and use `slipway rollout resume`, or restart unchecked nodes with `slipway rollout waive --check password-unchecked`"));
    }

    /** Whether the check has finished, with any result. */
    public static boolean isFinished(MutablePlannerState state, RolloutNode member) {
        return reportOn(state, member).filter(Report::isFinal).isPresent();
    }

    public static Reason waitReason(MutablePlannerState state, RolloutNode member) {
        return reportOn(state, member)
                .map(Report.PasswordCheckResult::waiting)
                .orElseGet(() -> Reason.of(ReasonCode.CHECKING_NODE, member.name() + " is having its password checked")
                        .about(ObjectRef.node(member.name())));
    }

    /** A node keeps its check until the node is done, so that the registry is sure to receive the result. */
    public static void removeUnneeded(MutablePlannerState state) {
        state.tasks().removeIf(task -> task instanceof Task.CheckPassword check && !isWanted(state, check));
    }

    private static boolean isWanted(MutablePlannerState state, Task.CheckPassword check) {
        return state.rollouts()
                .current()
                .filter(rollout -> rollout.state() != Rollout.State.ABORTING
                        && rollout.id().equals(check.about().rolloutId()))
                .flatMap(rollout -> rollout.members().named(check.node(), check.nodeUid()))
                .filter(member -> switch (member.state()) {
                    case PENDING -> !state.tokens().isHeld(member);
                    case ACTIVE, FAILED -> true;
                    case DONE, SKIPPED, GONE -> false;
                })
                .isPresent();
    }

    public static void reset(MutablePlannerState state) {

        state.tasks().removeIf(task -> task instanceof Task.CheckPassword check && !isActive(state, check));
    }

    private static boolean isActive(MutablePlannerState state, Task.CheckPassword check) {
        return state.rollouts()
                .current()
                .flatMap(rollout -> rollout.members().named(check.node()))
                .filter(member -> member.state() == RolloutNode.State.ACTIVE)
                .isPresent();
    }

    private static void createTask(
            MutablePlannerState state, ClusterWithNodes view, MutableRollout rollout, RolloutNode member) {
        JobTemplate template = view.jobTemplateFor(rollout.groupSpecOf(member));
        // A user's own image may have no shell.
        Optional<String> image = template.image(rollout.spec().action())
                .filter(unused -> !(rollout.spec().action() instanceof Action.Job));
        // The id includes the time, so that no report of an earlier check can be taken for this one's.
        String id = "c-"
                + ShortId.of(rollout.id(), member.uid(), state.input().now().toString());
        state.tasks()
                .put(new Task.CheckPassword(
                        member.clusterId(),
                        id,
                        member.name(),
                        member.uid(),
                        rollout.about().onNode(member.name()),
                        image.orElse(null),
                        template.jobs(),
                        false));
    }

    private static Optional<Report.PasswordCheckResult> reportOn(MutablePlannerState state, RolloutNode member) {
        return taskFor(state, member)
                .flatMap(task -> state.input().report(Report.PasswordCheckResult.class, task.id()));
    }

    private static Optional<Task.CheckPassword> taskFor(MutablePlannerState state, RolloutNode member) {
        return state.tasks()
                .ofType(Task.CheckPassword.class)
                .filter(check -> check.nodeUid().equals(member.uid())
                        && member.rolloutId().equals(check.about().rolloutId()))
                .findFirst();
    }
}
