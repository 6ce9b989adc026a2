package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.runtime.kafka.DecodedRecord;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Shares the fleet's state between the thread that consumes the topics and the threads that serve requests. One lock
 * covers both updates and a new subscriber's snapshot, so that no change is lost between the snapshot and the stream.
 */
public final class FleetReadModel implements AutoCloseable {

    private final StreamQuota quota = new StreamQuota(1000);
    private final FleetStore store = new FleetStore();
    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private final ChangeCounter changes = new ChangeCounter();
    private final Set<Subscription> subscriptions = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** While {@code restoreUnconfirmed} is true, every cluster's status reports the unconfirmed restore. */
    public FleetReadModel(BooleanSupplier restoreUnconfirmed) {
        store.restoreUnconfirmed = restoreUnconfirmed;
    }

    public void apply(List<DecodedRecord> entries) {
        change(() -> entries.forEach(this::applyOne));
    }

    void showStalls(Function<String, List<Wait>> byClusterId) {
        change(() -> store.stalls = byClusterId);
    }

    /**
     * Queries the whole fleet, for the gateway's own use. The result is used outside the lock, so it must not be lazy,
     * as a stream is.
     */
    public <T> T read(Function<FleetQueries, T> query) {
        return withLock(lock.readLock(), () -> query.apply(new FleetQueries(store, Selector.EVERYTHING)));
    }

    /** Queries the part of the fleet that the caller may see. */
    public <T> T read(Caller caller, Function<FleetQueries, T> query) {
        return withLock(lock.readLock(), () -> query.apply(new FleetQueries(store, caller.clusters())));
    }

    /** Repeats the query after each change until it has a result. Returns empty if the timeout expires first. */
    public <T> Optional<T> await(Function<FleetQueries, Optional<T>> query, Duration timeout)
            throws InterruptedException {
        return await(() -> read(query), timeout);
    }

    /**
     * Repeats the query, on the part of the fleet that the caller may see, until it has a result or the timeout
     * expires.
     */
    public <T> Optional<T> await(Caller caller, Function<FleetQueries, Optional<T>> query, Duration timeout)
            throws InterruptedException {
        return await(() -> read(caller, query), timeout);
    }

    private <T> Optional<T> await(Supplier<Optional<T>> query, Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (true) {
            long seen = changes.value();
            boolean isLastAttempt = closed || deadline - System.nanoTime() <= 0;
            Optional<T> result = query.get();
            if (result.isPresent() || isLastAttempt) {
                return result;
            }
            changes.awaitGreaterThan(seen, Duration.ofNanos(deadline - System.nanoTime()));
        }
    }

    /**
     * Returns the number of changes that this replica has applied, once it exceeds {@code count}, the timeout expires,
     * or the read model is {@link #isClosed closed}.
     */
    public long awaitChangeSince(long count, Duration timeout) throws InterruptedException {
        return changes.awaitGreaterThan(count, closed ? Duration.ZERO : timeout);
    }

    /** Returns whether the gateway is stopping, in which case streams should end. */
    public boolean isClosed() {
        return closed;
    }

    public Subscription subscribe(Caller caller, SubscriptionScope scope) {
        return withLock(lock.writeLock(), () -> {
            if (closed) {
                throw ApiRefusal.stopping();
            }
            quota.take(caller);
            Subscription subscription = new Subscription(
                    scope, store, new VisibilityFilter(store, new FleetQueries(store, caller.clusters())), ended -> {
                        if (subscriptions.remove(ended)) {
                            quota.release(caller);
                        }
                    });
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

    private void applyOne(DecodedRecord entry) {
        switch (entry) {
            case DecodedRecord.Value(Message message) -> {
                store.put(message);
                notifySubscribers(message, new Change.Published(message));
            }
            case DecodedRecord.Tombstone tombstone ->
                store.remove(tombstone).ifPresent(removed -> notifySubscribers(removed, Change.Deleted.of(removed)));
            case DecodedRecord.Blocking blocking -> store.put(blocking);
            case DecodedRecord.Unreadable unreadable -> {}
        }
    }

    private void notifySubscribers(Message subject, Change change) {
        subscriptions.forEach(subscription -> subscription.offer(subject, change));
    }

    private void change(Runnable edit) {
        lock.writeLock().lock();
        try {
            edit.run();
        } finally {
            lock.writeLock().unlock();
        }
        changes.increment();
    }

    private static <T> T withLock(Lock held, Supplier<T> work) {
        held.lock();
        try {
            return work.get();
        } finally {
            held.unlock();
        }
    }
}
