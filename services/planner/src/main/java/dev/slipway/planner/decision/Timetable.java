package dev.slipway.planner.decision;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.internal.Task;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rollout.Schedule;
import dev.slipway.contracts.rollout.Terms;
import dev.slipway.planner.rollout.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Windows, freezes and soak times. They decide when a node may start, and never touch one that has. */
final class Timetable {
    private Timetable() {}

    /** Why the running rollout's next node may not start. Once none is out either, the rollout rests until it may. */
    static Optional<Reason> consult(Draft draft) {
        Optional<Reason> closure = draft.running()
                .flatMap(run -> run.members().unfinished().stream()
                        .findFirst()
                        .flatMap(first -> run.members().in(RolloutNode.State.PENDING).stream()
                                .findFirst()
                                .filter(next -> next.stage().equals(first.stage())))
                        .flatMap(next -> closure(draft, run.termsOf(next))));
        boolean busy = !draft.tokens().isEmpty()
                || !draft.checkpoint().writeGrants().isEmpty()
                || draft.facts().nodes().stream().anyMatch(Node::hasOpenMark)
                || draft.tasks().values().stream().anyMatch(Task.Prepare.class::isInstance);
        if (closure.isPresent() && !busy) {
            draft.rest();
            // The wait may outlast a password, and an unused image.
            Pulls.forget(draft);
            PasswordChecks.forget(draft);
        }
        return closure;
    }

    static Optional<Reason> closure(Draft draft, Terms terms) {
        Optional<Schedule.Closure> closure = terms.closureAt(draft.facts().now());
        closure.ifPresent(closed -> draft.wakeAt(closed.until()));
        return closure.map(Schedule.Closure::reason);
    }

    /**
     * The nodes that keep their places although they are done, those of earlier rollouts too.
     *
     * @param justDone whether a node that still counts as active is done with this very decision
     */
    static List<RolloutNode> soaking(Draft draft, Predicate<RolloutNode> justDone) {
        List<RolloutNode> soaking = new ArrayList<>();
        for (Run run : draft.runs()) {
            if (run.spec().terms().stream().allMatch(terms -> terms.soak().isZero())) {
                continue;
            }
            for (RolloutNode member : run.members().in(RolloutNode.State.ACTIVE, RolloutNode.State.DONE)) {
                Instant end = requireNonNullElse(
                                member.finishedAt(), draft.facts().now())
                        .plus(run.termsOf(member).soak());
                boolean actedOn =
                        member.state() == RolloutNode.State.DONE ? member.startedAt() != null : justDone.test(member);
                if (actedOn && end.isAfter(draft.facts().now())) {
                    soaking.add(member);
                    draft.wakeAt(end);
                }
            }
        }
        return soaking;
    }

    static Reason waitFor(List<RolloutNode> soaking) {
        List<String> names = soaking.stream().map(RolloutNode::name).toList();
        return Reason.of(
                        ReasonCode.SOAKING,
                        Words.list(names) + (names.size() == 1 ? " is" : " are")
                                + " back in service, and the soak time is not over")
                .about(names.stream().map(ObjectRef::node).toList());
    }
}
