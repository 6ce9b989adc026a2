package dev.slipway.cli.progress;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits for the result of a short task. */
public final class Polling {
    private static final Duration INTERVAL = Duration.ofMillis(200);

    private Polling() {}

    /** Polls until the value matches or the timeout expires, and returns the last value. */
    public static <T> T poll(Supplier<T> read, Predicate<T> isDone, Duration atMost) {
        Instant deadline = Instant.now().plus(atMost);
        T seen = read.get();
        while (!isDone.test(seen) && Instant.now().isBefore(deadline)) {
            LockSupport.parkNanos(INTERVAL.toNanos());
            seen = read.get();
        }
        return seen;
    }
}
