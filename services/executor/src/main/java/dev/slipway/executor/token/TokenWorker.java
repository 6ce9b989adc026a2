package dev.slipway.executor.token;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.rollout.DrainOptions;
import dev.slipway.contracts.token.Mark;
import dev.slipway.contracts.token.Step;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.drain.Drain;
import dev.slipway.executor.job.Jobs;
import dev.slipway.executor.job.Manifests;
import dev.slipway.executor.job.Patches;
import dev.slipway.executor.procedure.DrainProgress;
import dev.slipway.executor.procedure.Memory;
import dev.slipway.executor.procedure.Move;
import dev.slipway.executor.procedure.Procedure;
import dev.slipway.executor.procedure.Turn;
import dev.slipway.executor.worker.Lookout;
import dev.slipway.executor.worker.Worker;
import dev.slipway.platform.cluster.ClusterApi;
import dev.slipway.platform.cluster.ClusterException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Asks {@link Procedure} for one token's next move and makes it, until the token is closed. */
public final class TokenWorker extends Worker {
    private static final Duration DRAIN_TICK = Duration.ofSeconds(1);

    private final ClusterApi api;
    private final Jobs jobs;
    private final Lookout lookout;

    private volatile Token token;
    private Report.Working standing;
    private Memory memory = Memory.fresh(Instant.now());
    private @Nullable Drain drain;

    /** {@code stored} is what an earlier worker last reported of this token. */
    public TokenWorker(
            ClusterApi api, Lookout lookout, Token token, Report.@Nullable Working stored, Runnable onReport) {
        super(onReport);
        this.api = api;
        this.jobs = new Jobs(api);
        this.lookout = lookout;
        this.token = token;
        this.standing = stored != null
                ? stored
                : new Report.Working(token.clusterId(), token.id(), token.step(), null, null, List.of());
    }

    /** The record also changes to repeat this worker's own reports, which is no news to it. */
    public void update(Token latest) {
        boolean recalled = token.work() != null && latest.work() == null;
        token = latest;
        if (recalled) {
            wake();
        }
    }

    @Override
    protected boolean advance() throws InterruptedException {
        Token current = token;
        if (standing.failure() != null && current.work() != null) {
            rest(Duration.ofHours(1), () -> false);
            return true;
        }
        boolean waitsForPeers =
                standing.waiting() != null && standing.waiting().reason().code() == ReasonCode.OTHER_SERVER_OUT;
        BooleanSupplier changed = lookout.changesTo(current.id(), name -> waitsForPeers || name.equals(current.node()));
        LiveEvidence evidence = new LiveEvidence(api, current);
        try {
            Turn turn = Procedure.next(current, memory, evidence, Instant.now());
            memory = turn.memory();
            if (turn.step() != Step.DRAIN) {
                finish();
            }
            make(turn, evidence, changed);
            return !(turn.move() instanceof Move.Done);
        } catch (ClusterException e) {
            // After a conflict, or an object gone, the next turn simply reads what is there now.
            boolean overtaken =
                    e.kind() == ClusterException.Kind.CONFLICT || e.kind() == ClusterException.Kind.NOT_FOUND;
            if (!overtaken) {
                memory = memory.blinded();
                tell(standing.step(), e.reason());
            }
            rest(overtaken ? Duration.ofMillis(50) : PAUSE_AFTER_ERROR, changed);
            return true;
        }
    }

    @Override
    protected void finish() {
        if (drain != null) {
            drain.close();
            drain = null;
        }
    }

    private void make(Turn turn, LiveEvidence evidence, BooleanSupplier changed) throws InterruptedException {
        Step step = turn.step();
        switch (turn.move()) {
            case Move.WriteMark(Mark mark, Move.Cordon cordon) -> {
                Map<String, Boolean> spec =
                        cordon == Move.Cordon.LEAVE ? Map.of() : Map.of("unschedulable", cordon == Move.Cordon.SET);
                Patches.ifUnchanged(api, "nodes", evidence.nodeAsRead(), Map.of(Mark.ANNOTATION, mark.toJson()), spec);
                // The planner hears of a closed mark from the inventory, and a report would only be in that news's way.
                if (!mark.isClosed()) {
                    tell(mark.step(), null);
                }
            }
            case Move.Evict(DrainOptions options) -> evict(options, changed);
            case Move.CreateJob(Token.Work work) ->
                jobs.create(Manifests.acting(token, work))
                        .ifPresentOrElse(
                                refusal -> fail(step, refusal, List.of()), () -> memory = memory.withJobSeen());
            case Move.ResumeJob() ->
                jobs.resume(Objects.requireNonNull(evidence.jobAsRead().job()));
            case Move.DeleteJob() ->
                jobs.delete(Objects.requireNonNull(evidence.jobAsRead().job()));
            case Move.DeletePods() -> jobs.deleteAtOnce(evidence.jobAsRead().pods());
            case Move.Await await -> {
                tell(step, await.reason());
                rest(await.atMost(), changed);
            }
            case Move.Fail(Reason reason, List<String> log) -> fail(step, reason, log);
            case Move.Done() -> tell(step, null);
        }
    }

    private void evict(DrainOptions options, BooleanSupplier changed) throws InterruptedException {
        if (drain == null) {
            drain = new Drain(api, token.node(), options, this::wake);
        }
        DrainProgress progress = drain.pass();
        memory = memory.with(progress);
        if (progress instanceof DrainProgress.Waiting waiting) {
            tell(Step.DRAIN, waiting.reason());
            rest(DRAIN_TICK, changed);
        }
    }

    private void tell(Step step, @Nullable Reason reason) {
        standing = new Report.Working(
                standing.clusterId(),
                standing.id(),
                step,
                Wait.after(standing.waiting(), reason, Instant.now()),
                standing.failure(),
                standing.log());
        report(standing);
    }

    private void fail(Step step, Reason reason, List<String> log) {
        finish();
        standing = new Report.Working(standing.clusterId(), standing.id(), step, null, reason, log);
        report(standing);
    }
}
