package dev.slipway.server.gitops;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One kind of work on one object. It runs once at a time, and backs off exponentially while it fails. */
public final class RateLimitedTask {
    private static final Logger LOG = LoggerFactory.getLogger(RateLimitedTask.class);
    private static final Duration MAX_BACKOFF = Duration.ofMinutes(5);

    private final Duration afterSuccess;
    private boolean running;
    private int failures;
    private Instant notBefore = Instant.MIN;
    private boolean resetWhileRunning;

    public RateLimitedTask(Duration afterSuccess) {
        this.afterSuccess = afterSuccess;
    }

    /** Makes the task due now, because its input has changed. */
    public synchronized void reset() {
        failures = 0;
        notBefore = Instant.MIN;
        resetWhileRunning = running;
    }

    public synchronized boolean isRunning() {
        return running;
    }

    public synchronized boolean isDue(Instant now) {
        return !running && !now.isBefore(notBefore);
    }

    /** Queues the attempt, which returns whether it succeeded. Repeats have a lane of their own, and so never delay new input. */
    public synchronized void start(Lanes lanes, String lane, BooleanSupplier attempt) {
        running = true;
        lanes.run(notBefore.equals(Instant.MIN) ? lane : lane + "-again", () -> {
            boolean succeeded = false;
            try {
                succeeded = attempt.getAsBoolean();
            } catch (RuntimeException e) {
                LOG.error("A task in the queue {} failed", lane, e);
            } finally {
                finish(succeeded);
            }
        });
    }

    private synchronized void finish(boolean succeeded) {
        if (!resetWhileRunning) {
            failures = succeeded ? 0 : failures + 1;
            notBefore = Instant.now()
                    .plus(succeeded ? afterSuccess : failures > 8 ? MAX_BACKOFF : Duration.ofSeconds(1L << failures));
        }
        running = false;
        resetWhileRunning = false;
    }
}
