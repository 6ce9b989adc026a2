package dev.slipway.planner.commands;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.HookAnswer;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.gates.ApprovalGate;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Handles an operator's approval of a node, and answers to hooks. */
record ApprovalHandler(MutablePlannerState state, MutableRollout rollout) {

    Optional<Reason> refusalOf(RolloutControl.Approve approve) {
        return rollout.isWanted()
                        && awaitingApproval(approve).flatMap(this::nodeOf).isPresent()
                ? Optional.empty()
                : refusal(subject(approve.node()) + " waits for no approval; a hook is answered with --hook NAME");
    }

    void approve(RolloutControl.Approve approve, Requester by, @Nullable String reason) {
        RolloutNode member = awaitingApproval(approve).orElseThrow();
        rollout.members().approve(member, nodeOf(member).orElseThrow(), rollout.about(by), reason);
    }

    Optional<Reason> refusalOf(RolloutControl.AnswerHook answer) {
        List<Token> waiting = tokensAwaiting(answer);
        if (waiting.size() != 1) {
            return refusal(
                    waiting.isEmpty()
                            ? subject(answer.node()) + " is not waiting for a hook named "
                                    + MessageText.excerpt(answer.hook(), 320)
                            : MessageText.list(waiting.stream().map(Token::node).toList())
                                    + " are waiting for that hook; name one with --node");
        }
        Token token = waiting.getFirst();
        return requireNonNull(token.work())
                .answerTo(stepOf(token), answer.hook())
                .filter(earlier -> earlier.passed() != answer.passed())
                .flatMap(earlier -> refusal(earlier.by().title() + " has given the opposite answer already"));
    }

    /** Giving the same answer again changes nothing. */
    void answer(RolloutControl.AnswerHook answer, Requester by, @Nullable String reason) {
        Token token = tokensAwaiting(answer).getFirst();
        Token.Work work = requireNonNull(token.work());
        if (work.answerTo(stepOf(token), answer.hook()).isPresent()) {
            return;
        }
        state.tokens()
                .put(token.withWork(
                        work.withAnswer(new HookAnswer(stepOf(token), answer.hook(), answer.passed(), by, reason))));
        state.events()
                .add(new Event.HookAnswered(
                        rollout.about(by).onNode(token.node()),
                        "the hook " + answer.hook() + " of " + token.node() + " was "
                                + (answer.passed() ? "passed" : "failed") + " by " + by.title()
                                + MessageText.reasonSuffix(reason),
                        answer.hook(),
                        answer.passed()));
    }

    private Optional<RolloutNode> awaitingApproval(RolloutControl.Approve approve) {
        ApprovalGate gate = new ApprovalGate(state, rollout);
        return rollout.members().unfinished().stream()
                .filter(member -> gate.holds(member) && matchesNode(approve.node(), member.name()))
                .findFirst();
    }

    private Optional<Node> nodeOf(RolloutNode member) {
        return state.input().nodes().stream()
                .filter(node -> node.uid().equals(member.uid())
                        && rollout.spec().effectiveGroupFor(node).isPresent())
                .findFirst();
    }

    private List<Token> tokensAwaiting(RolloutControl.AnswerHook answer) {
        return state.tokens().all().stream()
                .filter(token -> token.holder().equals(rollout.id())
                        && matchesNode(answer.node(), token.node())
                        && token.work() != null
                        && token.work().hooksAt(stepOf(token)).stream()
                                .anyMatch(hook -> hook.name().equals(answer.hook())))
                .toList();
    }

    /** Returns the hook step that an answer is for. An answer can arrive before the executor has reported that step. */
    private static TokenStep stepOf(Token token) {
        return token.step().compareTo(TokenStep.DRAIN) < 0
                ? TokenStep.PRE_HOOKS
                : token.step() == TokenStep.VERIFY ? TokenStep.POST_HOOKS : token.step();
    }

    private static boolean matchesNode(@Nullable String requestedNode, String name) {
        return requestedNode == null || requestedNode.equals(name);
    }

    private String subject(@Nullable String node) {
        return node == null ? rollout.id() : MessageText.excerpt(node, 253);
    }

    private Optional<Reason> refusal(String message) {
        return Optional.of(Reason.of(ReasonCode.WRONG_STATE, message)
                .about(ObjectRef.rollout(rollout.id()))
                .withRemedy("see `slipway rollout show`"));
    }
}
