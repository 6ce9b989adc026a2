package dev.slipway.executor.node;

import static dev.slipway.executor.node.StepContext.fail;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.token.HoldOrder;
import dev.slipway.contracts.token.Token;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Continues a drain, completes it, or gives it up. The single evictions are retried by {@code EvictionRetryTracker}. */
record DrainStep(StepContext context) {
    NodeAction drain(Node node, Mark mark) {
        return drainOptions()
                .map(options -> evictOrGiveUp(node, mark, options))
                .orElseGet(() -> context.write(mark.closing(TokenOutcome.UNTOUCHED)));
    }

    /** The drain is given up if an eviction is refused for good, if its timeout passes, or if someone lifts the cordon. */
    private NodeAction evictOrGiveUp(Node node, Mark mark, DrainOptions options) {
        if (!context.isCordonIntact(node)) {
            return giveUp(context.reasons().cordonLifted());
        }
        return switch (options.enabled() ? context.memory().drainProgress() : new DrainProgress.Drained()) {
            case DrainProgress.Drained() ->
                context.token().loan() == null
                        ? context.write(mark.advanceTo(TokenStep.ACT))
                        : new HoldStep(context).handOver(node, mark);
            case DrainProgress.PermanentlyRefused(Reason reason) ->
                giveUp(
                        context.token().loan() == null
                                ? reason
                                : reason.withRemedy(context.reasons().retryOrSkip()));
            case DrainProgress.ReattachRefused(Reason reason) -> fail(reason);
            // The pods were read before this mark was. Whoever closes the mark later changes them, and so fails a late
            // write.
            case DrainProgress.ReadyToDetach(List<PodVersion> pods) -> new NodeAction.DetachPods(pods);
            case DrainProgress.Waiting waiting ->
                context.hasTimedOut(timeoutOf(options))
                        ? giveUp(context.reasons()
                                .timedOut(
                                        ReasonCode.DRAIN_TIMEOUT,
                                        "was not drained",
                                        timeoutOf(options),
                                        waiting.reason()))
                        : new NodeAction.Evict(options);
        };
    }

    /** The default timeout grows with the node's virtual machines. One that the user has chosen is kept. */
    private Duration timeoutOf(DrainOptions options) {
        return options.timeout().equals(DrainOptions.DEFAULT.timeout())
                ? options.timeout().plus(context.memory().migrationTime())
                : options.timeout();
    }

    /** A failed token waits for the planner, which may be down, so detached pods are put back first. */
    private NodeAction giveUp(Reason reason) {
        boolean mayReattach =
                !context.usesCache() && !(context.memory().drainProgress() instanceof DrainProgress.ReattachRefused);
        return mayReattach && context.reader().hasSurgedPods() ? new NodeAction.ReattachPods() : fail(reason);
    }

    /** Returns empty once the planner has withdrawn the token's work, as after an abort. */
    private Optional<DrainOptions> drainOptions() {
        return Optional.ofNullable(context.token().work())
                .map(Token.Work::drain)
                .or(() -> Optional.ofNullable(context.token().loan()).map(HoldOrder::drain));
    }
}
