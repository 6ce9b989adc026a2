package dev.slipway.executor.node;

import static dev.slipway.executor.node.StepContext.await;

import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.token.Token;
import java.time.Instant;

/**
 * Decides the next action for one drain token. It makes no change itself. A token goes through these steps:
 *
 * <ol>
 *   <li>{@link CordonStep} checks the ledger and the other servers, then marks and cordons the node.
 *   <li>{@link HookSteps} waits for the pre-drain hooks, if there are any.
 *   <li>{@link DrainStep} evicts the pods, and gives up at a permanent refusal or at the timeout.
 *   <li>{@link JobStep} creates the Job suspended, checks everything again, and resumes it.
 *   <li>{@link VerifyStep} waits until the node is back and has stayed healthy for the settle time.
 *   <li>{@link HookSteps} waits for the post hooks, if there are any.
 *   <li>{@link CloseStep} deletes the Job, lifts the cordon and closes the mark.
 * </ol>
 *
 * <p>A hold's token has no hooks, and {@link HoldStep} replaces steps 4 and 5. A token that the planner recalls goes straight
 * to step 7. The steps guarantee that:
 *
 * <ul>
 *   <li>The current step is read from the Node's mark, so any executor can take over, and two can work on the same token.
 *   <li>Each action changes at most one object, and a mark is written only if the Node has not changed since it was read.
 *   <li>A node is cordoned, and its Job is resumed, only if the ledger lists the token and, for a server, no other server is out.
 *   <li>An armed revert guard is disarmed, by {@link RevertGuardStep}, before its token closes.
 *   <li>A token runs at most one Job that acts on the node. A Job that someone deletes is not created again.
 *   <li>Unless an operator overrides it, a token closes only when its Job can no longer run and a node that it may have changed
 *       is healthy.
 *   <li>A pod is detached from its ReplicaSet only while the mark is at the drain, and is gone or put back before the mark closes.
 *   <li>A token is failed only after a fresh read, never on the basis of a stale cache.
 * </ul>
 */
public final class NodeStateMachine {
    private NodeStateMachine() {}

    /**
     * Decides the next action. It first tries the informers' cache, which costs no request, and reads the API server if
     * the action would be unsafe on stale data.
     */
    public static StepResult next(Token token, ReconcileMemory memory, NodeReader reader, Instant now) {
        StepContext cached = new StepContext(token, memory, reader, now, true);
        StepContext live = new StepContext(token, memory, reader, now, false);
        return reader.cachedNode()
                .map(node -> actionFor(cached, node))
                .filter(NodeAction::isSafeOnStaleCache)
                .map(action -> resultOf(cached, action))
                .orElseGet(() -> resultOf(
                        live,
                        reader.node()
                                .map(node -> actionFor(live, node))
                                .orElseGet(new CloseStep(live)::cleanUpDeletedNode)));
    }

    private static NodeAction actionFor(StepContext context, Node node) {
        Token token = context.token();
        Mark mark = node.mark();
        Token.Work work = token.work();
        if (mark == null || !mark.token().equals(token.id())) {
            // The token's step never moves back, because it alone tells a token that has lost its mark from a new one.
            context.remember(context.memory()
                    .at(
                            token.isRecalled() && token.step() == TokenStep.CORDON ? TokenStep.CLOSING : token.step(),
                            context.now()));
            return new CordonStep(context).open(node, work);
        }
        context.remember(context.memory().at(mark.step(), context.now()));
        return switch (mark.step()) {
            case PRE_HOOKS -> new HookSteps(context).preHooks(node, mark, work);
            case CORDON, DRAIN -> new DrainStep(context).drain(node, mark);
            case HELD -> new HoldStep(context).awaitRelease(node, mark);
            // The outcome is unverified even if the Job looks suspended: another executor may resume it before the mark
            // is written.
            case ACT ->
                work == null
                        ? context.write(mark.closing(TokenOutcome.UNVERIFIED))
                        : new JobStep(context).act(node, mark, work);
            case VERIFY ->
                work == null
                        ? context.write(mark.closing(TokenOutcome.UNVERIFIED))
                        : new VerifyStep(context).verify(node, mark, work);
            case POST_HOOKS ->
                work == null
                        ? context.write(mark.closing(TokenOutcome.UNVERIFIED))
                        : new HookSteps(context).postHooks(mark, work);
            case CLOSING -> new CloseStep(context).close(node, mark);
            // A stalled executor may have created its Job after all. It then finds the mark closed, and deletes the Job
            // here.
            case CLOSED ->
                context.reader().job().phase() == JobFacts.Phase.SUSPENDED
                        ? new NodeAction.DeleteJob()
                        : new NodeAction.Done();
            case UNKNOWN -> await(context.reasons().foreignMark(node));
        };
    }

    private static StepResult resultOf(StepContext context, NodeAction action) {
        return new StepResult(context.memory().step(), action, context.memory());
    }
}
