package dev.slipway.planner.commands;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.planner.preflight.VersionChecks;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Says whether a control would be accepted, and changes nothing. Both the control handler and the next actions use it,
 * so every control that is offered is also accepted.
 */
public record RolloutControlRules(MutablePlannerState state, MutableRollout rollout) {
    private static final Set<RolloutNode.State> UNFINISHED =
            Set.of(RolloutNode.State.PENDING, RolloutNode.State.ACTIVE, RolloutNode.State.FAILED);

    /** Empty if the control would be accepted. */
    public Optional<Reason> refusalOf(RolloutControl control) {
        boolean active = rollout.state() == Rollout.State.RUNNING || rollout.state() == Rollout.State.PAUSED;
        Optional<Reason> tooLateOrEarly = Optional.of(wrongState("cannot " + control.verb() + " " + rollout.id()
                + ": it is " + rollout.state().wireName()));
        Optional<MutableRollout> ahead = state.rollouts()
                .current()
                .filter(current -> rollout.isInProgress()
                        && !current.id().equals(rollout.id())
                        && !isPossibleBehind(current, control));
        if (ahead.isPresent()) {
            return Optional.of(wrongState(rollout.id()
                            + (ahead.get().isRevert()
                                    ? " stays paused until the revert "
                                    : " waits until the urgent rollout ")
                            + ahead.get().id() + " has ended")
                    .withRemedy("wait for that, or end it with `slipway rollout abort "
                            + ahead.get().id() + "`"));
        }
        return switch (control) {
            case RolloutControl.Abort() ->
                rollout.state() == Rollout.State.SUCCEEDED ? tooLateOrEarly : Optional.empty();
            case RolloutControl.Pause() -> active ? Optional.empty() : tooLateOrEarly;
            case RolloutControl.Resume() -> active ? refusalOfResume() : tooLateOrEarly;
            case RolloutControl.Retry retry -> active ? refusalOfRetry(retry) : tooLateOrEarly;
            case RolloutControl.Skip skip -> active ? refusalOfSkip(skip.node()) : tooLateOrEarly;
            case RolloutControl.Approve approve
            when rollout.awaitsApproval() && approve.node() == null -> Optional.empty();
            case RolloutControl.Approve approve ->
                rollout.isInProgress() ? new ApprovalHandler(state, rollout).refusalOf(approve) : tooLateOrEarly;
            case RolloutControl.AnswerHook answer ->
                rollout.isInProgress() ? new ApprovalHandler(state, rollout).refusalOf(answer) : tooLateOrEarly;
            case RolloutControl.Evict evict ->
                active ? new EvictAndWaiveHandler(state, rollout).refusalOf(evict) : tooLateOrEarly;
            case RolloutControl.Waive waive -> rollout.isWanted() ? Optional.empty() : tooLateOrEarly;
            // A typo can withdraw a rollout, and the pause must still be there when the typo is corrected.
            case RolloutControl.Withdraw() ->
                rollout.cause()
                        .filter(cause -> rollout.isWanted() && MutableRollout.appliesToNewRevision(cause))
                        .map(pause -> wrongState(
                                rollout.id() + " is paused, and stays so until an operator resumes or aborts it"));
        };
    }

    /** A rollout that another has gone ahead of has no node out, so only the controls that touch none of its nodes apply. */
    private boolean isPossibleBehind(MutableRollout ahead, RolloutControl control) {
        return switch (control) {
            case RolloutControl.Abort() -> true;
            case RolloutControl.Withdraw() -> true;
            case RolloutControl.Pause() -> rollout.state() == Rollout.State.RUNNING || !ahead.isRevert();
            case RolloutControl.Resume() -> !ahead.isRevert();
            default -> false;
        };
    }

    List<RolloutNode> nodesOf(RolloutControl.Retry retry) {
        return retry.node() == null
                ? rollout.members().in(RolloutNode.State.FAILED)
                : rollout.members().named(retry.node()).stream().toList();
    }

    Optional<RolloutNode> unfinishedMember(String name) {
        return rollout.members().named(name).filter(member -> UNFINISHED.contains(member.state()));
    }

    /** Any worker that is out counts against the node budget, even one that is done or was never selected. */
    public boolean isExcusable(String name) {
        return live(name)
                .filter(node -> !node.isServer() && (!node.isHealthy() || node.isCordonedByOthers()))
                .isPresent();
    }

    private Optional<Reason> refusalOfResume() {
        List<String> failed = rollout.members().in(RolloutNode.State.FAILED).stream()
                .map(RolloutNode::name)
                .toList();
        if (failed.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Reason.of(
                        ReasonCode.WRONG_STATE, MessageText.list(failed) + " failed, so the rollout cannot just go on")
                .about(failed.stream().map(ObjectRef::node).toList())
                .withRemedy("use `slipway rollout retry` or `slipway rollout skip`"));
    }

    private Optional<Reason> refusalOfRetry(RolloutControl.Retry retry) {
        List<RolloutNode> members = nodesOf(retry);
        if (members.isEmpty()) {
            return Optional.of(
                    retry.node() == null
                            ? wrongState("no node of " + rollout.id() + " has failed")
                                    .withRemedy("a paused rollout goes on with `slipway rollout resume`")
                            : notAMember(retry.node()));
        }
        return members.stream()
                .flatMap(member -> objectionToRetry(member).stream())
                .findFirst();
    }

    private Optional<Reason> objectionToRetry(RolloutNode member) {
        if (member.state() != RolloutNode.State.FAILED && member.state() != RolloutNode.State.SKIPPED) {
            return Optional.of(wrongState(member.name() + " is "
                    + member.state().wireName() + "; only a failed or skipped node can be retried"));
        }
        // The node may have been skipped because the upgrade would harm it.
        return live(member.name())
                .filter(node -> !rollout.spec().isDoneOn(node))
                .flatMap(node -> VersionChecks.blockerFor(
                        rollout.spec(), node, state.input().versionRules()));
    }

    private Optional<Reason> refusalOfSkip(String name) {
        if (unfinishedMember(name).isPresent() || isExcusable(name)) {
            return Optional.empty();
        }
        return Optional.of(rollout.members()
                .named(name)
                .map(over -> wrongState(name + " is " + over.state().wireName() + " already"))
                .orElseGet(() -> notAMember(name)));
    }

    private Optional<Node> live(String name) {
        return state.input().nodes().stream()
                .filter(node -> node.name().equals(name))
                .findFirst();
    }

    private Reason wrongState(String message) {
        return Reason.of(ReasonCode.WRONG_STATE, message).about(ObjectRef.rollout(rollout.id()));
    }

    private Reason notAMember(String name) {
        return Reason.of(
                        ReasonCode.NODE_NOT_FOUND,
                        "'" + MessageText.excerpt(name, 80) + "' is not a node of " + rollout.id())
                .withRemedy("see `slipway rollout show`");
    }
}
