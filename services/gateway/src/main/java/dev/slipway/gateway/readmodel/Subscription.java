package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.api.Change;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Queues a snapshot and then the later changes for one client. If the client falls too far behind, the subscription
 * ends instead of dropping a change.
 */
public final class Subscription implements AutoCloseable {

    static final int MAX_BACKLOG = 10_000;

    private final SubscriptionScope scope;
    private final FleetStore store;
    private final VisibilityFilter visibility;
    private final Consumer<Subscription> onClose;
    private final BlockingQueue<Optional<Change>> pending = new LinkedBlockingQueue<>();
    private final int capacity;
    private volatile boolean open = true;

    Subscription(
            SubscriptionScope scope, FleetStore store, VisibilityFilter visibility, Consumer<Subscription> onClose) {
        this.scope = scope;
        this.onClose = onClose;
        this.store = store;
        this.visibility = visibility;
        String owner = scope.clusterId() != null ? scope.clusterId() : scope.campaignId();
        (owner == null ? store.records() : store.recordsOf(owner))
                .filter(visibility::isVisible)
                .forEach(record -> enqueue(record, new Change.Published(record)));
        pending.add(Optional.of(new Change.Synced()));
        capacity = pending.size() + MAX_BACKLOG;
    }

    /** Never blocks, because a slow client must not delay the read model. */
    void offer(Message subject, Change change) {
        boolean wasVisible = !visibility.tracksAsShared(subject) && visibility.isVisible(subject);
        List<VisibilityFilter.VisibilityChange> visibilityChanges = visibility.update(subject);
        // A deleted record is no longer in the store, so send it here. Any other record whose visibility changed is
        // sent below, with the rest of its cluster or campaign.
        if (wasVisible && (visibility.isVisible(subject) || change instanceof Change.Deleted)) {
            enqueue(subject, change);
        }
        for (VisibilityFilter.VisibilityChange visibilityChange : visibilityChanges) {
            store.recordsOf(visibilityChange.owner())
                    .forEach(record -> enqueue(
                            record,
                            visibilityChange.appeared() ? new Change.Published(record) : Change.Deleted.of(record)));
        }
        visibility.updateShared(subject, change).forEach(this::enqueue);
        if (pending.size() > capacity) {
            close();
        }
    }

    /** Returns the next changes. The list is empty if the timeout expired or the subscription has ended. */
    public List<Change> take(Duration timeout) throws InterruptedException {
        Optional<Change> first = pending.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
        if (first == null) {
            return List.of();
        }
        List<Optional<Change>> batch = new ArrayList<>(List.of(first));
        pending.drainTo(batch, 500);
        return open ? batch.stream().flatMap(Optional::stream).toList() : List.of();
    }

    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
        onClose.accept(this);
        pending.clear();
        // Wake the thread that is blocked in take().
        pending.add(Optional.empty());
    }

    private void enqueue(Message subject, Change change) {
        if (scope.covers(subject)) {
            pending.add(Optional.of(change));
        }
    }
}
