package dev.slipway.executor.node;

import static dev.slipway.executor.node.StepContext.await;
import static dev.slipway.executor.node.StepContext.fail;
import static dev.slipway.executor.node.StepContext.reboots;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.gates.rules.ChartGate;
import java.time.Duration;
import java.util.Optional;

/** The step ACT. It creates the token's Job suspended, records it in the mark, resumes it and waits for it to end. */
record JobStep(StepContext context) {
    /** The informer reports every change of a running Job, so it is rarely polled. */
    private static final Duration RUNNING_JOB_POLL_INTERVAL = Duration.ofSeconds(10);

    /**
     * Kubernetes ends the Job at its deadline and gives the reason. Slipway's own timeout applies only if that does not
     * happen.
     */
    private static final Duration DEADLINE_GRACE = Duration.ofSeconds(10);

    /** A pod's default grace period, plus a margin. */
    private static final Duration POD_TERMINATION = Duration.ofSeconds(40);

    NodeAction act(Node node, Mark mark, Token.Work work) {
        JobFacts job = context.job();
        boolean isDone = work.action().isDoneOn(node);
        if (job.uid() != null && mark.job() == null) {
            // The UID is recorded before the Job can run, so that no executor creates a second Job if this one is
            // deleted.
            return context.write(new RevertGuardStep(context).armed(mark.withJob(job.uid())));
        }
        if (job.uid() != null && !job.uid().equals(mark.job())) {
            return fail(context.reasons().jobDeleted(job));
        }
        return switch (job.phase()) {
            case ABSENT -> isDone ? context.write(mark.advanceTo(TokenStep.VERIFY)) : create(mark, job, work);
            case SUSPENDED -> isDone ? context.write(mark.advanceTo(TokenStep.VERIFY)) : resume(node.isServer(), work);
            case PENDING, RUNNING ->
                context.hasTimedOut(work.timeout().plus(DEADLINE_GRACE))
                        ? new NodeAction.Fail(
                                context.reasons()
                                        .timedOut(
                                                ReasonCode.NODE_TIMEOUT,
                                                "did not finish its Job",
                                                work.timeout(),
                                                job.asWaitOn(node)),
                                job.log())
                        : new NodeAction.Await(
                                job.asWaitOn(node),
                                job.phase() == JobFacts.Phase.RUNNING
                                        ? RUNNING_JOB_POLL_INTERVAL
                                        : StepContext.POLL_INTERVAL);
            case SUCCEEDED -> context.write(mark.advanceTo(TokenStep.VERIFY));
            // A successful upgrade often kills its own pod, and so does a reboot. The node's state then decides.
            case FAILED ->
                isDone || (reboots(work) && job.wasKilled())
                        ? context.write(mark.advanceTo(TokenStep.VERIFY))
                        : failedOrReverted(job, node, mark, work);
        };
    }

    /** A revert ends the Job's pods, and is then the real cause of its failure. */
    private NodeAction failedOrReverted(JobFacts job, Node node, Mark mark, Token.Work work) {
        if (RevertGuardStep.isArmed(mark) && job.neverHadAPod()) {
            return context.write(mark.withGuard(null));
        }
        if (RevertGuardStep.isArmed(mark)
                && !job.hasLivePods()
                && !context.hasTimedOut(work.timeout().plus(POD_TERMINATION))
                && new HealthWait(context).observe(node).isEmpty()) {
            return new RevertGuardStep(context)
                    .disarm(node, mark)
                    .orElseGet(() -> await(context.reasons().leaseNotRenewed()));
        }
        return RevertGuardStep.failure(node, mark).orElseGet(() -> failed(job, node, work));
    }

    /**
     * At the Job's deadline its pod is still running. This waits until the kubelet has stopped it and reported its last
     * log lines.
     */
    private NodeAction failed(JobFacts job, Node node, Token.Work work) {
        Reason reason = job.reason(ReasonCode.JOB_FAILED, "failed");
        return job.hasLivePods()
                        && job.log().isEmpty()
                        && node.isHealthy()
                        && !context.hasTimedOut(work.timeout().plus(POD_TERMINATION))
                ? await(job.reason(ReasonCode.JOB_RUNNING, "is stopping"))
                : new NodeAction.Fail(reason.withRemedy(context.reasons().retryOrSkip()), job.log());
    }

    private NodeAction create(Mark mark, JobFacts job, Token.Work work) {
        if (mark.job() != null || context.memory().jobCreated() || job.hasLivePods()) {
            return fail(context.reasons().jobDeleted(job));
        }
        if (context.hasTimedOut(work.timeout())) {
            return fail(context.reasons()
                    .timedOut(ReasonCode.JOB_REJECTED, "could not get its Job created", work.timeout(), null));
        }
        return new NodeAction.CreateJob(work);
    }

    /**
     * Rule 3: the mark is read again now that the Job exists. Whoever closes the mark after this read will find the
     * Job.
     */
    private NodeAction resume(boolean isServer, Token.Work work) {
        // The gates were read before the drain, and a Helm pod that the drain evicted may have started again elsewhere.
        Optional<Reason> helm = isServer && work.awaitsHelmPods()
                ? ChartGate.running(context.reader().helmPods())
                : Optional.empty();
        if (helm.isPresent()) {
            return context.hasTimedOut(work.timeout())
                    ? fail(context.reasons()
                            .timedOut(ReasonCode.NODE_TIMEOUT, "could not be restarted", work.timeout(), helm.get()))
                    : await(helm.get());
        }
        context.remember(context.memory().restarted(context.now()));
        Optional<Node> again = context.reader()
                .node()
                .filter(node -> node.mark() != null
                        && node.mark().token().equals(context.token().id())
                        && node.mark().step() == TokenStep.ACT
                        && !work.action().isDoneOn(node));
        if (again.isEmpty()) {
            return new NodeAction.Await(null, Duration.ZERO);
        }
        if (!context.isCordonIntact(again.get())) {
            return fail(context.reasons().cordonLifted());
        }
        if (!context.reader().ledger().contains(context.token().entry())) {
            return await(context.reasons().notListed());
        }
        return ServerPeerCheck.objection(again.get(), context.token(), context.reader())
                .map(StepContext::await)
                .orElseGet(NodeAction.ResumeJob::new);
    }
}
