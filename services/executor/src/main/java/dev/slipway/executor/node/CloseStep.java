package dev.slipway.executor.node;

import static dev.slipway.executor.node.StepContext.await;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.executor.node.NodeAction.Cordon;
import java.util.Objects;
import java.util.Optional;

/** Closes a token: it deletes the Job, waits until the node is healthy, undoes any surge, and lifts Slipway's cordon. */
record CloseStep(StepContext context) {
    /**
     * Rule 4: the token closes only when no Job can still start or run, the revert guard is disarmed, and a node that
     * a Job may have changed is healthy.
     */
    NodeAction close(Node node, Mark mark) {
        JobFacts cached = context.job();
        // A Job that has succeeded stays so. Any other state that would release the node must be read from the API
        // server.
        JobFacts job = context.usesCache() && cached.phase() != JobFacts.Phase.SUCCEEDED
                ? context.reader().job()
                : cached;
        RevertGuardStep guard = new RevertGuardStep(context);
        if (context.token().override() != null) {
            return removal(job)
                    .or(() -> guard.cleanUp(mark))
                    .orElseGet(() -> returnToService(mark, TokenOutcome.OVERRIDDEN));
        }
        if (job.mayAct()) {
            context.remember(context.memory().withSettleTimeReset());
            return await(node.healthProblem()
                    .map(problem -> context.reasons()
                            .withKeptTokenRemedy(context.reasons().unhealthy(problem)))
                    .orElseGet(job::asWait));
        }
        if (job.phase() != JobFacts.Phase.ABSENT) {
            return new NodeAction.DeleteJob();
        }
        Optional<NodeAction> cleanUp = RevertGuardStep.isArmed(mark) ? Optional.empty() : guard.cleanUp(mark);
        if (cleanUp.isPresent()) {
            return cleanUp.get();
        }
        TokenOutcome outcome = Objects.requireNonNullElse(mark.outcome(), TokenOutcome.UNVERIFIED);
        if (outcome == TokenOutcome.UNTOUCHED) {
            return returnToService(mark, outcome);
        }
        Optional<Reason> problem = new HealthWait(context).observe(node);
        if (problem.isPresent()) {
            return await(context.reasons().withKeptTokenRemedy(problem.get()));
        }
        if (RevertGuardStep.isArmed(mark)) {
            return guard.disarm(node, mark)
                    .orElseGet(() -> new HealthWait(context)
                            .afterSettling(await(context.reasons().leaseNotRenewed())));
        }
        // Without a new version to prove that the kubelet is back, a short settle time could pass on a stale Ready
        // condition.
        boolean alive = outcome == TokenOutcome.VERIFIED
                || context.memory().settleTracker().hasRenewedSinceHealthy();
        return new HealthWait(context)
                .afterSettling(
                        alive
                                ? returnToService(mark, outcome)
                                : await(context.reasons().leaseNotRenewed()));
    }

    private NodeAction returnToService(Mark mark, TokenOutcome outcome) {
        // Someone may have lifted Slipway's cordon and set their own.
        boolean ours = mark.ownsCordon() && !context.reader().isCordonedByAnotherClient();
        return reattachment(outcome == TokenOutcome.OVERRIDDEN)
                .orElseGet(() -> context.write(mark.closed(outcome), ours ? Cordon.LIFT : Cordon.LEAVE));
    }

    /** {@code givesUp} leaves a pod detached once the cluster has refused to put it back. */
    private Optional<NodeAction> reattachment(boolean givesUp) {
        boolean givenUp = givesUp && context.memory().drainProgress() instanceof DrainProgress.ReattachRefused;
        return !givenUp && context.reader().hasSurgedPods()
                ? Optional.of(new NodeAction.ReattachPods())
                : Optional.empty();
    }

    /** Cleans up after the Node was deleted. Its Job must not be left to run on a new Node of the same name. */
    NodeAction cleanUpDeletedNode() {
        // Its pods outlive it if the kubelet registers again before they are collected.
        Optional<NodeAction> removal = removal(context.reader().job())
                .or(() -> new RevertGuardStep(context).cleanUp(null))
                .or(() -> reattachment(true));
        context.remember(context.memory().at(removal.isEmpty() ? TokenStep.CLOSED : TokenStep.CLOSING, context.now()));
        return removal.orElseGet(NodeAction.Done::new);
    }

    /** The Job is deleted before its pods, because it would replace them. */
    private static Optional<NodeAction> removal(JobFacts job) {
        if (job.phase() != JobFacts.Phase.ABSENT) {
            return Optional.of(new NodeAction.DeleteJob());
        }
        return job.hasLivePods() ? Optional.of(new NodeAction.DeletePods()) : Optional.empty();
    }
}
