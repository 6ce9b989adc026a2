package dev.slipway.planner.decision;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Policy;
import dev.slipway.contracts.internal.Task;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rollout.RolloutSpec;
import dev.slipway.contracts.rollout.Schedule;
import dev.slipway.contracts.rollout.Terms;
import dev.slipway.planner.rollout.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Windows and freezes, the cluster's and the rollout's, and soak times. They decide when a node may start, and never
 * touch one that has.
 */
final class Timetable {
    /** With a window a day on each side, these span three months. */
    private static final int MAX_OPENINGS = 200;

    private record Shut(Reason reason, Instant lookAgain) {}

    private Timetable() {}

    /** For a plan, which shows the rollout's own schedule anyway: what the cluster's adds to it. */
    static List<Finding> findings(Policy policy, RolloutSpec spec, Instant now) {
        return spec.terms().stream()
                .filter(terms -> !terms.isDisabled())
                .flatMap(terms ->
                        shut(policy, terms, now)
                                .filter(both -> !shut(Policy.NONE, terms, now).equals(Optional.of(both)))
                                .stream())
                .map(Shut::reason)
                .distinct()
                .map(Finding::warning)
                .toList();
    }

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
        Optional<Shut> shut = shut(policyOf(draft), terms, draft.facts().now());
        shut.ifPresent(closed -> draft.wakeAt(closed.lookAgain));
        return shut.map(Shut::reason);
    }

    /** A node starts only while both are open, so each opening of one is tried on the other. */
    private static Optional<Shut> shut(Policy policy, Terms terms, Instant now) {
        Function<Instant, Optional<Schedule.Closure>> either =
                moment -> policy.closureAt(moment).or(() -> terms.closureAt(moment));
        return either.apply(now).map(first -> {
            Instant opening = first.until();
            for (int tried = 0; tried < MAX_OPENINGS; tried++) {
                Optional<Schedule.Closure> next = either.apply(opening);
                if (next.isEmpty()) {
                    Schedule.Closure whole = opening.equals(first.until())
                                    || policy.closureAt(now).isPresent()
                            ? first
                            : first.by("the rollout's schedule");
                    return new Shut(whole.lastingUntil(opening).reason(), opening);
                }
                opening = next.get().until();
            }
            return new Shut(
                    Reason.of(
                                    ReasonCode.WINDOW_CLOSED,
                                    "the cluster's windows and the rollout's are never open together")
                            .withRemedy(
                                    "change the cluster's with `slipway cluster set --window`, or abort the rollout and start it with others"),
                    opening);
        });
    }

    private static Policy policyOf(Draft draft) {
        Cluster cluster = draft.facts().cluster();
        return cluster == null ? Policy.NONE : cluster.policy();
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
