package dev.slipway.planner.decision;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.internal.Task;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Has each node's password checked shortly before its turn, while the node still runs. The budget judges the result. */
final class PasswordChecks {
    private PasswordChecks() {}

    /** After the pull, so that the check has its image and the two Jobs do not compete for room on the node. */
    static void request(Draft draft) {
        draft.running()
                .ifPresent(run -> run.members().in(RolloutNode.State.PENDING).stream()
                        .filter(member -> Pulls.isDone(draft, member)
                                && taskFor(draft, member).isEmpty())
                        .map(member -> new Task.Check(
                                member.clusterId(),
                                // With the time in it, no report of an earlier check can pass for this one's.
                                "c-"
                                        + ShortId.of(
                                                run.id(),
                                                member.uid(),
                                                draft.facts().now().toString()),
                                member.name(),
                                member.uid(),
                                run.about().onNode(member.name()),
                                run.spec().action().imageReference().orElse(null),
                                false))
                        .forEach(task -> draft.tasks().put(task.id(), task)));
    }

    /** Whatever came of it: a check that cannot tell holds nothing up. */
    static boolean isOver(Draft draft, RolloutNode member) {
        return reportOn(draft, member).filter(Report::isFinal).isPresent();
    }

    static Reason waitFor(Draft draft, RolloutNode member) {
        return reportOn(draft, member)
                .map(Report.Checked::waiting)
                .orElseGet(() -> Reason.of(ReasonCode.CHECKING_NODE, member.name() + " is having its password checked")
                        .about(ObjectRef.node(member.name())));
    }

    /** A failed node keeps its check, so that the registry is sure to hear of the result. */
    static void withdrawUnwanted(Draft draft) {
        Set<String> wanted = draft.current().stream()
                .filter(run -> run.state() != Rollout.State.ABORTING)
                .flatMap(run -> run.members().in(RolloutNode.State.PENDING, RolloutNode.State.FAILED).stream())
                .map(RolloutNode::uid)
                .collect(Collectors.toSet());
        draft.tasks().values().removeIf(task -> task instanceof Task.Check check && !wanted.contains(check.nodeUid()));
    }

    static void forget(Draft draft) {
        draft.tasks().values().removeIf(Task.Check.class::isInstance);
    }

    private static Optional<Report.Checked> reportOn(Draft draft, RolloutNode member) {
        return taskFor(draft, member).flatMap(task -> draft.facts().report(Report.Checked.class, task.id()));
    }

    private static Optional<Task> taskFor(Draft draft, RolloutNode member) {
        return draft.tasks().values().stream()
                .filter(task ->
                        task instanceof Task.Check check && check.nodeUid().equals(member.uid()))
                .findFirst();
    }
}
