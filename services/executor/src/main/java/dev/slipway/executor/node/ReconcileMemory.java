package dev.slipway.executor.node;

import dev.slipway.contracts.mark.TokenStep;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * What an executor remembers between the reconciles of one token. Losing it is safe: the settle time starts again, so
 * the executor only waits longer.
 *
 * @param since when the current step began, or when its Job was resumed
 * @param takenOverAt when this executor began to work on the token
 * @param migrationTime the most that the drain has allowed for migrating virtual machines
 * @param jobCreated whether creating the Job has succeeded, which the mark shows only once the Job has been read back
 */
public record ReconcileMemory(
        TokenStep step,
        Instant since,
        Instant takenOverAt,
        DrainProgress drainProgress,
        Duration migrationTime,
        boolean jobCreated,
        SettleTracker settleTracker) {

    /** The extra time for a step whose timeout expired while no executor was working on it. */
    private static final Duration TAKEOVER_GRACE = Duration.ofMinutes(5);

    public static ReconcileMemory fresh(Instant now) {
        return takenOver(TokenStep.CORDON, now, now);
    }

    /** Continues a step that another executor began, so that its timeout does not start again. */
    public static ReconcileMemory takenOver(TokenStep step, Instant since, Instant now) {
        return new ReconcileMemory(
                step, since, now, new DrainProgress.Waiting(null), Duration.ZERO, false, SettleTracker.UNOBSERVED);
    }

    public ReconcileMemory with(DrainProgress progress) {
        Duration longest = progress instanceof DrainProgress.Waiting waiting
                ? Collections.max(List.of(migrationTime, waiting.migrationTime()))
                : migrationTime;
        return new ReconcileMemory(step, since, takenOverAt, progress, longest, jobCreated, settleTracker);
    }

    public ReconcileMemory withJobCreated() {
        return new ReconcileMemory(step, since, takenOverAt, drainProgress, migrationTime, true, settleTracker);
    }

    /** Restarts the settle time, for example after a failed read. Only observed health counts towards it. */
    public ReconcileMemory withSettleTimeReset() {
        return with(settleTracker.interrupted());
    }

    public ReconcileMemory with(SettleTracker next) {
        return new ReconcileMemory(step, since, takenOverAt, drainProgress, migrationTime, jobCreated, next);
    }

    ReconcileMemory at(TokenStep reached, Instant now) {
        return reached == step
                ? this
                : new ReconcileMemory(
                        reached, now, takenOverAt, drainProgress, migrationTime, jobCreated, settleTracker);
    }

    ReconcileMemory restarted(Instant now) {
        return new ReconcileMemory(step, now, takenOverAt, drainProgress, migrationTime, jobCreated, settleTracker);
    }

    boolean hasTimedOut(Duration timeout, Instant now) {
        Instant deadline = since.plus(timeout);
        return !now.isBefore(
                deadline.isAfter(takenOverAt)
                        ? deadline
                        : takenOverAt.plus(Collections.min(List.of(timeout, TAKEOVER_GRACE))));
    }
}
