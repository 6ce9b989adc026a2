package dev.slipway.executor.node;

import static dev.slipway.executor.node.StepContext.await;
import static dev.slipway.executor.node.StepContext.bootIdOf;
import static dev.slipway.executor.node.StepContext.fail;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.token.Token;
import java.util.Optional;

/** Waits until the node is back with the expected version or boot, and has stayed healthy for the settle time. */
record VerifyStep(StepContext context) {
    NodeAction verify(Node node, Mark mark, Token.Work work) {
        Optional<Version> target = work.action().resultingVersion();
        Optional<NodeAction> reverted = RevertGuardStep.failure(node, mark);
        if (reverted.isPresent()) {
            return reverted.get();
        }
        Optional<Reason> problem;
        if (mark.bootId() != null && mark.bootId().equals(bootIdOf(node))) {
            context.remember(context.memory().withSettleTimeReset());
            problem = Optional.of(context.reasons().rebootPending(node));
        } else if (target.isEmpty() || work.action().isDoneOn(node)) {
            problem = new HealthWait(context).observe(node);
        } else {
            // A node that is healthy on its old version may have reverted itself.
            if (RevertGuardStep.isArmed(mark)) {
                new HealthWait(context).observe(node);
            } else {
                context.remember(context.memory().withSettleTimeReset());
            }
            problem = Optional.of(context.reasons().versionNotReported(node));
        }
        Optional<NodeAction> disarming = new RevertGuardStep(context).disarm(node, mark);
        if (disarming.isPresent() && (problem.isEmpty() || !context.hasTimedOut(work.timeout()))) {
            return disarming.get();
        }
        // After a restart no new version proves that the kubelet is back, and the old Ready condition lingers.
        if (problem.isEmpty()
                && target.isEmpty()
                && !context.memory().settleTracker().hasRenewedSinceHealthy()) {
            problem = Optional.of(context.reasons().leaseNotRenewed());
        }
        if (problem.isEmpty()) {
            return new HealthWait(context)
                    .afterSettling(context.write(
                            work.hooks().postAction().isEmpty()
                                    ? mark.closing(TokenOutcome.VERIFIED)
                                    : mark.advanceTo(TokenStep.POST_HOOKS)));
        }
        return context.hasTimedOut(work.timeout())
                ? fail(context.reasons()
                        .timedOut(
                                ReasonCode.NODE_TIMEOUT,
                                "did not come back"
                                        + target.map(version -> " on " + version)
                                                .orElse(""),
                                work.timeout(),
                                problem.get()))
                : await(problem.get());
    }
}
