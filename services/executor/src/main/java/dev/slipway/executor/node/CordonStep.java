package dev.slipway.executor.node;

import static dev.slipway.executor.node.StepContext.afterPreHooks;
import static dev.slipway.executor.node.StepContext.await;
import static dev.slipway.executor.node.StepContext.bootIdOf;
import static dev.slipway.executor.node.StepContext.reboots;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.node.NodeAction.Cordon;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Opens a token: it checks that the node may be taken out, and then writes the first mark and the cordon in one patch. */
record CordonStep(StepContext context) {
    /** Rule 2: the Node was read before the ledger is, and the write succeeds only if the Node has not changed. */
    NodeAction open(Node node, Token.@Nullable Work work) {
        Token token = context.token();
        if (node.hasOpenMark()) {
            return await(context.reasons().foreignMark(node));
        }
        List<Ledger.Entry> ledger = context.reader().ledger();
        Mark earlier = node.mark();
        if (!ledger.contains(token.entry()) && (!token.isRecalled() || !lists(ledger, token.id()))) {
            return await(context.reasons().notListed());
        }
        if (earlier != null && lists(ledger, earlier.token())) {
            // Until the earlier token is released, only its closed mark keeps it from opening again.
            return await(context.reasons().foreignMark(node));
        }
        boolean overtaken = earlier != null && earlier.sequence() > token.sequence();
        if (token.step() == TokenStep.HELD && context.isStillHeld() && !overtaken) {
            // The mark is lost, but the ledger still counts the node, and the holder still has it. A cordon that was
            // lost with the mark is not set again: pods may be back, and a new cordon would hide that.
            return context.write(mark(node, 1, TokenStep.HELD, false, null, null));
        }
        // A token that is past this step, or that a later token has overtaken, has lost its mark and may not start
        // again.
        if (token.isRecalled()
                || token.step() != TokenStep.CORDON
                || overtaken
                || (work != null && hasNothingToStart(node, work))) {
            boolean acted = Set.of(TokenStep.ACT, TokenStep.VERIFY, TokenStep.POST_HOOKS, TokenStep.HELD)
                    .contains(token.step());
            Mark closing = mark(
                    node, 0, TokenStep.CLOSING, false, null, acted ? TokenOutcome.UNVERIFIED : TokenOutcome.UNTOUCHED);
            return context.write(acted ? new RevertGuardStep(context).armed(closing) : closing);
        }
        if (work == null) {
            // The token is a hold's. Only a hold may take an unhealthy node.
            return ServerPeerCheck.objection(node, token, context.reader())
                    .map(StepContext::await)
                    .orElseGet(() ->
                            context.write(mark(node, 1, TokenStep.DRAIN, !node.cordoned(), null, null), Cordon.SET));
        }
        Optional<Reason> objection = node.healthProblem()
                .map(context.reasons()::unhealthy)
                .or(() -> ServerPeerCheck.objection(node, token, context.reader()));
        if (objection.isPresent()) {
            return await(objection.get());
        }
        TokenStep first = work.action().isDoneOn(node)
                ? TokenStep.VERIFY
                : work.hooks().preDrain().isEmpty() ? afterPreHooks(work) : TokenStep.PRE_HOOKS;
        boolean cordons = work.cordons();
        return context.write(
                mark(
                        node,
                        work.attempt(),
                        first,
                        cordons && !node.cordoned(),
                        reboots(work) ? bootIdOf(node) : null,
                        null),
                cordons ? Cordon.SET : Cordon.LEAVE);
    }

    /** Whether the node is done and has no hook left to run, or the maintenance window has closed. */
    private boolean hasNothingToStart(Node node, Token.Work work) {
        return (work.action().isDoneOn(node) && !work.hooks().mayHavePendingPostHooksAt(work.attempt()))
                || work.isTooLateToDrain(context.now());
    }

    private Mark mark(
            Node node,
            int attempt,
            TokenStep step,
            boolean ownsCordon,
            @Nullable String bootId,
            @Nullable TokenOutcome outcome) {
        Token token = context.token();
        return new Mark(
                Mark.FORMAT,
                token.installation(),
                token.id(),
                token.sequence(),
                attempt,
                step,
                ownsCordon,
                token.namespace(),
                bootId,
                null,
                outcome,
                token.entry().claim(),
                node.mark() == null ? null : node.mark().guard());
    }

    private static boolean lists(List<Ledger.Entry> ledger, String tokenId) {
        return ledger.stream().anyMatch(entry -> entry.id().equals(tokenId));
    }
}
