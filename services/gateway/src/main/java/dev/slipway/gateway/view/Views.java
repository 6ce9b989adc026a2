package dev.slipway.gateway.view;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.Change;
import dev.slipway.gateway.refusal.Refusal;
import dev.slipway.platform.kafka.Entry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * Shares the {@link Fleet} between the thread that follows the topics and those that serve requests. One lock covers
 * both a change and a new subscriber's snapshot, so that no change falls between the snapshot and the stream.
 */
public final class Views implements AutoCloseable {

    static final int MAX_SUBSCRIPTIONS = 1000;

    private final Fleet fleet = new Fleet();
    private final Lock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final Set<Subscription> subscriptions = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    public void apply(List<Entry> entries) {
        change(() -> entries.forEach(this::applyOne));
    }

    /** The query's result must not be a live part of the fleet. */
    public <T> T read(Function<Fleet, T> query) {
        lock.lock();
        try {
            return query.apply(fleet);
        } finally {
            lock.unlock();
        }
    }

    /** Asks again after each change until the query has a result; empty if it has none in time. */
    public <T> Optional<T> await(Function<Fleet, Optional<T>> query, Duration patience) throws InterruptedException {
        lock.lock();
        try {
            long nanosLeft = patience.toNanos();
            Optional<T> result = query.apply(fleet);
            while (result.isEmpty() && nanosLeft > 0 && !closed) {
                nanosLeft = changed.awaitNanos(nanosLeft);
                result = query.apply(fleet);
            }
            return result;
        } finally {
            lock.unlock();
        }
    }

    public Subscription subscribe(Scope scope) {
        return read(now -> {
            if (closed) {
                throw Refusal.stopping();
            }
            if (subscriptions.size() >= MAX_SUBSCRIPTIONS) {
                throw new Refusal(Reason.of(
                                ReasonCode.SERVICE_UNAVAILABLE,
                                "this gateway already serves its limit of " + MAX_SUBSCRIPTIONS + " streams")
                        .withRemedy("close some, or read the topics instead"));
            }
            Subscription subscription = new Subscription(scope, now.documents(), subscriptions::remove);
            subscriptions.add(subscription);
            return subscription;
        });
    }

    /** Ends every stream and wait. Reading still works. */
    @Override
    public void close() {
        change(() -> {
            closed = true;
            subscriptions.forEach(Subscription::close);
        });
    }

    private void applyOne(Entry entry) {
        switch (entry) {
            case Entry.Value(Message message) -> {
                fleet.put(message);
                announce(message, new Change.Published(message));
            }
            case Entry.Tombstone tombstone ->
                fleet.remove(tombstone).ifPresent(gone -> announce(gone, Change.Deleted.of(gone)));
            case Entry.Later later -> fleet.put(later);
            case Entry.Unreadable unreadable -> {}
        }
    }

    private void announce(Message subject, Change change) {
        subscriptions.forEach(subscription -> subscription.offer(subject, change));
    }

    private void change(Runnable edit) {
        lock.lock();
        try {
            edit.run();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
