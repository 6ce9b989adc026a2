package dev.slipway.contracts.remedy;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.spec.Gates;
import dev.slipway.contracts.token.HoldOrder;
import dev.slipway.contracts.token.Token;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Lists what an operator can do about the wait of a drain token, the most helpful first. The planner publishes these on
 * the token, and the executor on the event that reports the wait.
 */
public final class TokenActions {

    private static final Set<ReasonCode> CLOSES_BY_ITSELF =
            Set.of(ReasonCode.JOB_PENDING, ReasonCode.JOB_RUNNING, ReasonCode.SETTLING);

    private TokenActions() {}

    public static List<NextAction> of(Token token, TokenStep step, Reason wait, RemedyCommands remedies) {
        if (step == TokenStep.CLOSING) {
            // An override deletes the Job and uncordons the node unchecked, so it is no answer to a wait that will end.
            return CLOSES_BY_ITSELF.contains(wait.code())
                    ? List.of()
                    : List.of(remedies.complete(NextAction.overrideToken(token.node())));
        }
        HoldOrder hold = token.loan();
        if (hold != null) {
            return List.of(remedies.complete(
                    NextAction.release(token.node(), hold.claim().holder())));
        }
        // A token without work is on its way back already.
        return token.work() == null
                ? List.of()
                : NextAction.distinct(Stream.concat(
                        controlsFor(token.node(), step, wait)
                                .map(control -> NextAction.of(token.holder(), control, wait.code())),
                        SuggestedCommand.actionsIn(remedies.forToken(token).complete(wait))));
    }

    /** Returns the waiver of a gate or a check that a running rollout can go on without. */
    public static Stream<RolloutControl> waiverOf(Reason reason) {
        return Gates.CODES.contains(reason.code()) || reason.code() == ReasonCode.MANAGED_ELSEWHERE
                ? Stream.of(new RolloutControl.Waive(reason.code()))
                : Stream.empty();
    }

    private static Stream<RolloutControl> controlsFor(String node, TokenStep step, Reason wait) {
        if (wait.code() == ReasonCode.HOOK_PENDING) {
            return wait.objects().stream()
                    .flatMap(hook -> Stream.of(
                            new RolloutControl.AnswerHook(node, hook.name(), true),
                            new RolloutControl.AnswerHook(node, hook.name(), false)));
        }
        // Deleting a pod is offered only if the remedy advises it, because the drain may still finish by itself.
        boolean skipHelps =
                step == TokenStep.DRAIN || (step == TokenStep.CORDON && wait.code() == ReasonCode.NODE_UNHEALTHY);
        return skipHelps ? Stream.of(new RolloutControl.Skip(node)) : waiverOf(wait);
    }
}
