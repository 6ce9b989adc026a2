package dev.slipway.executor.procedure;

import dev.slipway.contracts.token.Step;
import java.time.Duration;
import java.time.Instant;

/**
 * What an executor keeps between turns. Losing it is safe: the clocks start again, so it only ever waits longer.
 *
 * @param since when the present step began, or its Job was let run
 * @param jobMade whether a create has succeeded, which the mark tells only once the Job has been read back
 */
public record Memory(Step step, Instant since, DrainProgress drain, boolean jobMade, Convalescence convalescence) {

    public static Memory fresh(Instant now) {
        return new Memory(Step.CORDON, now, new DrainProgress.Waiting(null), false, Convalescence.UNOBSERVED);
    }

    public Memory with(DrainProgress progress) {
        return new Memory(step, since, progress, jobMade, convalescence);
    }

    public Memory withJobMade() {
        return new Memory(step, since, drain, true, convalescence);
    }

    /** After a failed read. Health that nobody saw does not count towards the settle time. */
    public Memory blinded() {
        return with(convalescence.interrupted());
    }

    Memory with(Convalescence next) {
        return new Memory(step, since, drain, jobMade, next);
    }

    Memory at(Step reached, Instant now) {
        return reached == step ? this : new Memory(reached, now, drain, jobMade, convalescence);
    }

    Memory restarted(Instant now) {
        return new Memory(step, now, drain, jobMade, convalescence);
    }

    boolean hasOutlasted(Duration timeout, Instant now) {
        return !now.isBefore(since.plus(timeout));
    }
}
