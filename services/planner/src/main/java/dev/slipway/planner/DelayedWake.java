package dev.slipway.planner;

import dev.slipway.runtime.reconciler.KeyedActor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Wakes an actor whose reconcile visits many clusters. A large fleet changes hundreds of times a second, so the changes are collected for a time that grows with its size. */
final class DelayedWake implements Runnable {
    private static final Duration DELAY_PER_CLUSTER = Duration.ofMillis(1);
    private static final Duration MAX_DELAY = Duration.ofSeconds(2);

    private final KeyedActor actor;
    private final AtomicBoolean pending = new AtomicBoolean();
    private volatile int clusters;

    DelayedWake(KeyedActor actor) {
        this.actor = actor;
    }

    void setClusters(int count) {
        clusters = count;
    }

    @Override
    public void run() {
        if (pending.compareAndSet(false, true)) {
            long millis = Math.min(DELAY_PER_CLUSTER.toMillis() * clusters, MAX_DELAY.toMillis());
            CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> {
                        pending.set(false);
                        actor.wake();
                    });
        }
    }
}
