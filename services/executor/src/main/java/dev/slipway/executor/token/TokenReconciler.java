package dev.slipway.executor.token;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.node.DrainProgress;
import dev.slipway.executor.node.NodeAction;
import dev.slipway.executor.node.NodeStateMachine;
import dev.slipway.executor.node.PodVersion;
import dev.slipway.executor.node.ReconcileMemory;
import dev.slipway.executor.node.StepResult;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.protocol.task.Report;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles one token: it asks {@link NodeStateMachine} for the next action, carries it out, and updates the report.
 * It has no thread and never sleeps.
 */
public final class TokenReconciler {
    /**
     * When to reconcile the token again.
     *
     * @param onChange whether a change to its Node or Job triggers the reconcile earlier
     */
    public record Requeue(Duration atMost, boolean onChange) {
        static final Requeue NONE = new Requeue(Duration.ZERO, false);

        static Requeue watching(Duration atMost) {
            return new Requeue(atMost, true);
        }
    }

    private static final Requeue BETWEEN_EVICTIONS = Requeue.watching(Duration.ofSeconds(1));
    /** A replacement is on another node, which the drain does not watch. */
    private static final Requeue WHILE_REPLACING = Requeue.watching(Duration.ofMillis(300));

    private static final Requeue AFTER_CONFLICT = Requeue.watching(Duration.ofMillis(50));
    private static final Requeue AFTER_ERROR = Requeue.watching(Duration.ofSeconds(1));
    private static final Requeue AFTER_REFUSAL = Requeue.watching(Duration.ofSeconds(10));
    private static final Requeue UNTIL_RECALLED = new Requeue(Duration.ofHours(1), false);

    /** A closed token is withdrawn within moments. If it is not, an etcd restore may have reverted its mark. */
    private static final Requeue ONCE_CLOSED = new Requeue(Duration.ofSeconds(5), false);

    private final NodeWriter writer;
    private final InstantSource clock;
    private Report.TokenProgress report;
    private ReconcileMemory memory;
    private int attempt;

    /** {@code stored} is the last report of an earlier reconciler of this token. */
    public TokenReconciler(NodeWriter writer, InstantSource clock, Token token, Report.@Nullable TokenProgress stored) {
        this.writer = writer;
        this.clock = clock;
        this.report = stored != null ? stored : Report.TokenProgress.blank(token);
        // Kubernetes enforces a Job's deadline, so that step's start need not be carried over.
        Instant since = report.step() == TokenStep.ACT ? null : report.stepSince();
        this.memory = since == null
                ? ReconcileMemory.fresh(clock.instant())
                : ReconcileMemory.takenOver(report.step(), since, clock.instant());
    }

    public Report.TokenProgress currentReport() {
        return report;
    }

    public Requeue reconcile(Token token) {
        if (report.failure() != null && !token.isRecalled()) {
            return UNTIL_RECALLED;
        }
        attempt = token.work() == null ? report.attempt() : token.work().attempt();
        try {
            StepResult result = NodeStateMachine.next(token, memory, writer, clock.instant());
            memory = result.memory();
            if (result.step() != TokenStep.DRAIN) {
                writer.stopEvicting();
            }
            return perform(result.step(), result.action());
        } catch (ClusterException e) {
            if (e.isStaleRead()) {
                return AFTER_CONFLICT;
            }
            memory = memory.withSettleTimeReset();
            report = report.withWait(Wait.after(report.waiting(), e.reason(), clock.instant()));
            return AFTER_ERROR;
        }
    }

    private Requeue perform(TokenStep step, NodeAction action) {
        switch (action) {
            case NodeAction.WriteMark write -> {
                writer.writeMark(write);
                Mark mark = write.mark();
                // The planner learns of a closed mark from the inventory, and a report would only delay that.
                if (mark.isClosed()) {
                    return ONCE_CLOSED;
                }
                reportWait(mark.step(), null);
            }
            case NodeAction.Evict(DrainOptions options) -> {
                memory = memory.with(writer.evict(options));
                if (memory.drainProgress() instanceof DrainProgress.Waiting waiting) {
                    // A drain that was taken over knows no cause until its pods are listed. The reported wait, and so
                    // its age, lasts until then.
                    if (waiting.reason() != null || report.step() != step) {
                        reportWait(step, waiting.reason());
                    }
                    return waiting.reason() != null && waiting.reason().code() == ReasonCode.REPLACEMENT_PENDING
                            ? WHILE_REPLACING
                            : BETWEEN_EVICTIONS;
                }
            }
            case NodeAction.DetachPods(List<PodVersion> pods) -> {
                // Whatever becomes of the writes, the pods must be read again before the next.
                memory = memory.with(new DrainProgress.Waiting(null));
                writer.detachPods(pods)
                        .ifPresent(refusal -> memory = memory.with(new DrainProgress.PermanentlyRefused(refusal)));
            }
            case NodeAction.ReattachPods() -> {
                Optional<Reason> refusal = writer.reattachPods();
                if (refusal.isPresent()) {
                    memory = memory.with(new DrainProgress.ReattachRefused(refusal.get()));
                    reportWait(step, refusal.get());
                    return AFTER_ERROR;
                }
            }
            case NodeAction.CreateJob(Token.Work work) ->
                writer.createJob(work)
                        .ifPresentOrElse(
                                refusal -> fail(step, refusal, List.of()), () -> memory = memory.withJobCreated());
            case NodeAction.ResumeJob() -> writer.resumeJob();
            case NodeAction.DeleteJob() -> writer.deleteJob();
            case NodeAction.DeletePods() -> writer.deletePods();
            case NodeAction.CreateDisarmJob(boolean runsNewVersion) -> {
                Optional<Reason> refusal = writer.createDisarmJob(runsNewVersion);
                refusal.ifPresent(reason -> reportWait(step, reason));
                return refusal.isPresent() ? AFTER_REFUSAL : Requeue.NONE;
            }
            case NodeAction.DeleteDisarmJob() -> writer.deleteDisarmJob();
            case NodeAction.Await await -> {
                reportWait(step, await.reason());
                return Requeue.watching(await.atMost());
            }
            case NodeAction.Fail(Reason reason, List<String> log) -> fail(step, reason, log);
            case NodeAction.Done() -> {
                reportWait(step, null);
                return ONCE_CLOSED;
            }
        }
        return Requeue.NONE;
    }

    private void reportWait(TokenStep step, @Nullable Reason reason) {
        report(step, Wait.after(report.waiting(), reason, clock.instant()), report.failure(), report.log());
    }

    private void fail(TokenStep step, Reason reason, List<String> log) {
        writer.stopEvicting();
        report(step, null, reason, log);
    }

    private void report(TokenStep step, @Nullable Wait wait, @Nullable Reason failure, List<String> log) {
        boolean sameStep = step == report.step() && attempt == report.attempt() && report.stepSince() != null;
        report = new Report.TokenProgress(
                report.clusterId(),
                report.id(),
                step,
                wait,
                failure,
                log,
                attempt,
                sameStep ? report.stepSince() : clock.instant());
    }
}
