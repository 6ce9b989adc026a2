package dev.slipway.planner.commands;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.OperatorOverride;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.command.PlannerCommand.OverrideToken;
import java.util.List;
import java.util.stream.Stream;

/**
 * Handles an operator's override of a stuck token. The token may be one that only the cluster knows of, so the override
 * is stored until the token has been inherited.
 */
public final class TokenOverrideHandler {
    private TokenOverrideHandler() {}

    static void request(MutablePlannerState state, OverrideToken command) {
        String node = command.node();
        List<String> ids = Stream.concat(
                        state.tokens().all().stream()
                                .filter(token -> token.node().equals(node))
                                .map(Token::id),
                        markedTokens(state.input().nodes().stream()
                                .filter(each -> each.name().equals(node))))
                .distinct()
                .toList();
        if (ids.isEmpty()) {
            Reason none =
                    Reason.of(ReasonCode.WRONG_STATE, "'" + MessageText.excerpt(node, 80) + "' holds no drain token");
            state.answers().refuse(command, none.withRemedy("see `slipway status`"), null);
            return;
        }
        OperatorOverride override = new OperatorOverride(
                command.header().requester(), command.reason(), state.input().now());
        ids.forEach(id -> state.tokens().addOverride(id, override));
        // The node may be in any state, so no other node starts until an operator has checked it.
        state.rollouts().halt(reasonFor(node, override), override.by());
        state.answers().accept(command, "the drain token of " + node + " is being closed", null);
    }

    public static void apply(MutablePlannerState state) {
        for (Token token : state.tokens().all()) {
            OperatorOverride override = state.tokens().removeOverride(token.id());
            if (override != null && token.override() == null) {
                apply(state, token, override);
            }
        }
        state.view()
                .ifPresent(view -> state.tokens()
                        .retainOverrides(markedTokens(view.nodes(Node::hasOpenMark).stream())
                                .toList()));
    }

    private static void apply(MutablePlannerState state, Token token, OperatorOverride override) {
        Reason reason = reasonFor(token.node(), override);
        EventContext about = EventContext.token(state.input().now(), token).by(override.by());
        state.tokens().put(token.overridden(override));
        state.holds().of(token).ifPresent(hold -> hold.end(reason.withRemedy("check the node"), override.by()));
        state.events().add(new Event.TokenOverridden(about, reason.message(), token.id(), override.reason()));
        state.rollouts()
                .current()
                .ifPresent(rollout -> rollout.members()
                        .named(token.node(), token.nodeUid())
                        .filter(member -> member.state() == RolloutNode.State.ACTIVE)
                        .ifPresent(member -> state.rollouts().failNode(rollout, member, reason, List.of())));
    }

    /** A mark that this release cannot read is left alone. */
    private static Stream<String> markedTokens(Stream<Node> nodes) {
        return nodes.flatMap(node -> Stream.ofNullable(node.mark()))
                .filter(mark -> !mark.isClosed() && mark.step() != TokenStep.UNKNOWN)
                .map(Mark::token);
    }

    private static Reason reasonFor(String node, OperatorOverride override) {
        return Reason.of(
                        ReasonCode.TOKEN_OVERRIDDEN,
                        override.by().title() + " overrode the drain token of " + node + ": "
                                + MessageText.excerpt(override.reason(), 1024))
                .about(ObjectRef.node(node))
                .withRemedy("check the node, then retry, skip or resume, as `slipway rollout show` lists");
    }
}
