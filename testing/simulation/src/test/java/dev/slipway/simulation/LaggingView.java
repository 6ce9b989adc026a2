package dev.slipway.simulation;

import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A cache that follows a value with a random delay, and never goes back to an older one. */
final class LaggingView<T> {
    /** The longest delay while faults are injected, in milliseconds. */
    static final int MAX_LAG = 20_000;

    private final Scheduler scheduler;
    private final BooleanSupplier slow;
    private final Consumer<T> reader;
    private T offered;
    private long readAt;

    LaggingView(Scheduler scheduler, BooleanSupplier slow, Consumer<T> reader) {
        this.scheduler = scheduler;
        this.slow = slow;
        this.reader = reader;
    }

    void offer(T value) {
        if (!value.equals(offered)) {
            offered = value;
            readAt = Math.max(
                    readAt + 1,
                    scheduler.now()
                            + (slow.getAsBoolean() && scheduler.chance(0.1) ? scheduler.between(500, MAX_LAG) : 5));
            scheduler.after(readAt - scheduler.now(), () -> reader.accept(value));
        }
    }
}
