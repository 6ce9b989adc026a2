package dev.slipway.planner.commands;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.Waiver;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.planner.tasks.PasswordCheckTasks;
import dev.slipway.protocol.command.PlannerCommand.ControlRollout;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Carries out the controls of a rollout. {@link RolloutControlRules} has accepted each of them first. */
record RolloutControlHandler(MutablePlannerState state, MutableRollout rollout, ControlRollout command) {
    private static final int MAX_PENDING_EVICTIONS = 20;

    /** A forced eviction that the rules accept is left to {@link PodDeletionReviews}, unless it has been {@code reviewed}. */
    static void apply(MutablePlannerState state, ControlRollout command, boolean reviewed) {
        // A dry run executes the control on a copy of the state, which is then discarded.
        MutablePlannerState subject = command.dryRun() ? state.copy() : state;
        MutableRollout rollout = named(subject, command.rolloutId()).orElse(null);
        if (rollout == null) {
            state.answers().refuse(command, notFound(command.rolloutId()), null);
            return;
        }
        Optional<Reason> refusal = new RolloutControlRules(subject, rollout)
                .refusalOf(command.control())
                .or(() -> command.control() instanceof RolloutControl.Approve
                        ? state.input()
                                .fleet()
                                .settings()
                                .refusalOfApproval(command.header().requester(), rollout.requester())
                        : Optional.empty());
        if (refusal.isPresent()) {
            state.answers().refuse(command, refusal.get(), null);
            return;
        }
        if (command.control() instanceof RolloutControl.Evict && !reviewed) {
            awaitReview(state, command);
            return;
        }
        new RolloutControlHandler(subject, rollout, command).execute();
        if (command.dryRun()) {
            state.answers()
                    .accept(
                            command,
                            rollout.id() + " would be " + rollout.state().wireName(),
                            state.view()
                                    .map(view -> planOfRemainingNodes(rollout, view))
                                    .orElse(null));
        } else {
            state.answers()
                    .accept(
                            command,
                            rollout,
                            rollout.id() + " is " + rollout.state().wireName(),
                            null);
        }
    }

    static Optional<MutableRollout> named(MutablePlannerState state, String id) {
        return state.rollouts().all().stream()
                .filter(rollout -> rollout.id().equals(id))
                .findFirst();
    }

    static Reason notFound(String id) {
        return Reason.of(
                        ReasonCode.ROLLOUT_NOT_FOUND,
                        "the cluster has no rollout '" + MessageText.excerpt(id, 40) + "'")
                .withRemedy("see `slipway rollout list`");
    }

    static Plan planOfRemainingNodes(MutableRollout rollout, ClusterWithNodes view) {
        boolean goesOn =
                rollout.state() != Rollout.State.ABORTING && !rollout.state().isFinished();
        List<String> left =
                rollout.members().unfinished().stream().map(RolloutNode::name).toList();
        return rollout.preflight(view)
                .planForRemainingNodes(
                        rollout.remainingHops(),
                        node -> goesOn
                                && (left.contains(node)
                                        || rollout.remainingHops().size() > 1));
    }

    private static void awaitReview(MutablePlannerState state, ControlRollout eviction) {
        if (state.pending().evictions().size() < MAX_PENDING_EVICTIONS) {
            state.pending().add(eviction);
        } else {
            state.answers()
                    .refuse(
                            eviction,
                            Reason.of(
                                            ReasonCode.QUEUE_FULL,
                                            MAX_PENDING_EVICTIONS
                                                    + " forced evictions in this cluster are being checked already")
                                    .withRemedy("try again in a moment"),
                            null);
        }
    }

    private void execute() {
        switch (command.control()) {
            case RolloutControl.Abort() -> abort();
            case RolloutControl.Pause() -> pause();
            case RolloutControl.Resume() -> resume();
            case RolloutControl.Retry retry -> {
                new RolloutControlRules(state, rollout).nodesOf(retry).forEach(this::retry);
                resumeIfClear();
            }
            case RolloutControl.Skip skip -> skip(skip.node());
            case RolloutControl.Approve approve
            when rollout.awaitsApproval() -> rollout.approve(by(), command.reason());
            case RolloutControl.Approve approve ->
                new ApprovalHandler(state, rollout).approve(approve, by(), command.reason());
            case RolloutControl.AnswerHook answer ->
                new ApprovalHandler(state, rollout).answer(answer, by(), command.reason());
            case RolloutControl.Evict evict -> evict(evict);
            case RolloutControl.Waive waive -> waive(waive.check());
            case RolloutControl.Withdraw() -> withdraw();
        }
    }

    private void evict(RolloutControl.Evict evict) {
        int failedBefore = failed().size();
        new EvictAndWaiveHandler(state, rollout).evict(evict, by(), command.reason());
        if (failed().size() < failedBefore) {
            resumeIfClear();
        }
    }

    private void waive(ReasonCode check) {
        if (new EvictAndWaiveHandler(state, rollout).waive(new Waiver(check, requireNonNull(command.reason())), by())) {
            resumeIfClear();
        }
    }

    private void withdraw() {
        if (rollout.isWanted()) {
            SupersedePolicy.retire(
                    state,
                    rollout,
                    Reason.of(ReasonCode.SUPERSEDED, request("withdrawn").message()),
                    by());
        }
    }

    private void pause() {
        if (rollout.state() == Rollout.State.PAUSED
                && rollout.cause().filter(MutableRollout::appliesToNewRevision).isEmpty()) {
            // A new revision would lift the pause of a failure, and must not lift this one.
            rollout.pause(request("paused"), by());
        }
        state.rollouts().pause(rollout, request("paused"), by());
    }

    private void resume() {
        if (rollout.state() == Rollout.State.PAUSED) {
            resumeWithFreshChecks();
        }
    }

    private void abort() {
        // A superseded rollout finishes its nodes in progress, unless it is aborted as well.
        if (rollout.isWanted()
                || (rollout.state() == Rollout.State.ABORTING && rollout.hasCause(ReasonCode.SUPERSEDED))) {
            SupersedePolicy.retire(state, rollout, request("aborted"), by());
            state.tokens().recall(token -> token.holder().equals(rollout.id()));
        }
    }

    /** A node that failed at a post hook still has its token, under which the hook runs again. */
    private void retry(RolloutNode member) {
        rollout.members().retry(member, rollout.about(by()), command.reason());
        RolloutNode retried = rollout.members().named(member.name()).orElseThrow();
        for (Token token : state.tokens().ofRollouts()) {
            if (token.work() != null && token.nodeUid().equals(member.uid())) {
                state.tokens().put(token.withWork(token.work().retryingPostHooks(retried.attempt())));
                rollout.members().activate(retried);
            }
        }
    }

    private void skip(String name) {
        RolloutControlRules rules = new RolloutControlRules(state, rollout);
        Optional<RolloutNode> unfinished = rules.unfinishedMember(name);
        if (rules.isExcusable(name)) {
            excuse(name);
        }
        if (unfinished.isPresent()) {
            rollout.members().skip(unfinished.get(), request("skipped"), rollout.about(by()));
            state.tokens().recall(token -> token.node().equals(name) && token.loan() == null);
            if (unfinished.get().state() == RolloutNode.State.FAILED) {
                resumeIfClear();
            }
        } else {
            state.events()
                    .add(new Event.NodeSkipped(
                            rollout.about(by()).onNode(name),
                            name + " no longer counts against the node budget",
                            request("skipped")));
        }
    }

    private void excuse(String name) {
        Rollout.Baseline baseline = rollout.baseline();
        rollout.setBaseline(new Rollout.Baseline(
                baseline.cordoned(),
                Stream.concat(baseline.excused().stream(), Stream.of(name))
                        .distinct()
                        .sorted()
                        .toList()));
    }

    /** Resolving a failure lifts only the pause that the failure caused. */
    private void resumeIfClear() {
        if (rollout.state() == Rollout.State.PAUSED
                && failed().isEmpty()
                && rollout.cause().filter(MutableRollout::appliesToNewRevision).isEmpty()) {
            resumeWithFreshChecks();
        }
    }

    /**
     * Pulls and password checks are repeated. During a pause a password may change, and the kubelet may garbage collect
     * an unused image.
     */
    private void resumeWithFreshChecks() {
        if (state.rollouts().current().equals(Optional.of(rollout))) {
            state.tasks().clearSucceeded();
            PasswordCheckTasks.reset(state);
        }
        rollout.resume(by(), command.reason());
    }

    private List<RolloutNode> failed() {
        return rollout.members().in(RolloutNode.State.FAILED);
    }

    private Requester by() {
        return command.header().requester();
    }

    private Reason request(String done) {
        return Reason.of(
                ReasonCode.OPERATOR_REQUEST, done + " by " + by().title() + MessageText.reasonSuffix(command.reason()));
    }
}
