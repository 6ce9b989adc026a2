package dev.slipway.executor.token;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.executor.worker.Worker;
import dev.slipway.protocol.task.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * Delays the report of a routine wait, such as for pods to stop or a Job to start. Reporting each one would cost every
 * service a reconcile and the history two events. A wait that lasts is reported with its true start time.
 */
final class WaitDebouncer {
    private static final Set<ReasonCode> ROUTINE = Set.of(
            ReasonCode.REPLACEMENT_PENDING,
            ReasonCode.PODS_TERMINATING,
            ReasonCode.POD_FINALIZER,
            ReasonCode.JOB_PENDING,
            ReasonCode.JOB_RUNNING);

    private WaitDebouncer() {}

    static Report.TokenProgress debounce(Report.TokenProgress current, Instant now) {
        return remainingDelay(current, now).isEmpty() ? current : current.withWait(null);
    }

    /** Returns how much longer the wait is withheld, or empty if none is. */
    static Optional<Duration> remainingDelay(Report.TokenProgress current, Instant now) {
        return Optional.ofNullable(current.waiting())
                .filter(wait -> ROUTINE.contains(wait.reason().code()))
                .map(wait -> Duration.between(now, wait.since().plus(Worker.MIN_REPORTED_WAIT)))
                .filter(Duration::isPositive);
    }
}
