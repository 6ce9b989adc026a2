package dev.slipway.kubernetes.client;

import dev.slipway.kubernetes.client.ClusterException.Kind;
import dev.slipway.runtime.tracing.LogContext;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Caches a list of a cluster's objects, using a virtual thread that lists and then watches.
 *
 * <p>It caches either the objects or the values that its owner maps them to, and notifies only when a cached value
 * changes. Objects have no managedFields, and Nodes have no images. Cached values are shared, so do not change them.
 * While the informer is down, it retains the last values that it saw. Read {@link #state()} before {@link #items()}, so
 * that the items are at least as recent as the state.
 */
public final class Informer<F> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Informer.class);

    /** While changes are expected, a watch that has been silent for this long is reopened. */
    private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(8);

    private static final Duration ACTIVE_AFTER_CHANGE = Duration.ofMinutes(1);

    public sealed interface State {}

    /** No attempt has succeeded or failed yet. */
    public record Connecting() implements State {}

    /** The list is complete and its watch is open. */
    public record Live() implements State {}

    /** The last attempt failed. The informer keeps retrying, whatever the cause. */
    public record Down(ClusterException cause) implements State {}

    private final ListWatch<?, F> listWatch;
    private final Runnable onChange;
    private final Consumer<Informer<F>> onClose;
    private final LogContext context = LogContext.current().clusterOnly();
    private final Thread thread = Thread.ofVirtual().name("informer").unstarted(() -> context.run(this::run));
    private final Map<String, F> items = new TreeMap<>();
    private volatile State state = new Connecting();
    private volatile boolean closed;
    private volatile @Nullable Predicate<F> expectsChanges;
    private long changedAt = System.nanoTime() - ACTIVE_AFTER_CHANGE.toNanos();

    /** Counts the attempts since the last watch that stayed open. Only the informer's thread uses it. */
    private int attempts;

    Informer(ListWatch<?, F> listWatch, Runnable onChange, Consumer<Informer<F>> onClose) {
        this.listWatch = listWatch;
        this.onChange = onChange;
        this.onClose = onClose;
    }

    void start() {
        thread.start();
    }

    /** Returns the items, ordered by namespace and name. */
    public List<F> items() {
        synchronized (items) {
            return List.copyOf(items.values());
        }
    }

    /** Pass a null namespace for a cluster-scoped object. */
    public Optional<F> find(@Nullable String namespace, String name) {
        synchronized (items) {
            return Optional.ofNullable(items.get(key(namespace, name)));
        }
    }

    /**
     * Reopens a silent watch early while any item matches, and for a minute after each change. A connection whose
     * packets are being dropped would otherwise look idle for minutes.
     */
    public Informer<F> expectingChangesWhile(Predicate<F> matching) {
        expectsChanges = matching;
        return this;
    }

    public boolean isLive() {
        return state instanceof Live;
    }

    public State state() {
        return state;
    }

    /** Does not wait, so an {@code onChange} call that has started may still finish. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        onClose.accept(this);
    }

    private void run() {
        while (!closed) {
            try {
                listAndWatch(listWatch);
            } catch (RuntimeException e) {
                fail(e);
            }
            backOff();
        }
    }

    /** Lists, and then watches until a new list is needed. */
    private <T extends HasMetadata> void listAndWatch(ListWatch<T, F> source) {
        ListWatch.ListResult<F> listing = source.list();
        String version = listing.version();
        while (version != null && !closed) {
            try (WatchStream<T> stream = source.watch(version)) {
                if (listing != null) {
                    replace(listing.items());
                    listing = null;
                }
                version = apply(stream, source, version);
            }
            if (version != null) {
                backOff();
            }
        }
    }

    /**
     * Returns the resource version to resume from, or null if the connection broke. Only a new list shows whether the
     * cluster is still reachable.
     */
    private <T extends HasMetadata> @Nullable String apply(WatchStream<T> stream, ListWatch<T, F> source, String from) {
        long opened = System.nanoTime();
        String version = from;
        try {
            while (true) {
                if (isExpectingChanges() && !stream.awaitData(SILENCE_TIMEOUT)) {
                    return version;
                }
                WatchStream.Event<T> event = stream.next(WatchStream.MAX_SILENCE);
                if (event == null) {
                    return version;
                }
                version = event.item().getMetadata().getResourceVersion();
                if (!event.type().equals("BOOKMARK")) {
                    store(key(event.item()), event.type().equals("DELETED") ? null : source.map(event.item()));
                }
            }
        } catch (RuntimeException e) {
            ClusterException failure = listWatch.translate(e);
            if (failure.kind() != Kind.UNREACHABLE || ClusterErrors.isTimeout(failure)) {
                throw failure;
            }
            return null;
        } finally {
            if (System.nanoTime() - opened > Duration.ofSeconds(1).toNanos()) {
                attempts = 0;
            }
        }
    }

    private void store(String key, @Nullable F item) {
        F before;
        synchronized (items) {
            before = item == null ? items.remove(key) : items.put(key, item);
        }
        if (!Objects.equals(before, item)) {
            changedAt = System.nanoTime();
            notifyListener();
        }
    }

    private boolean isExpectingChanges() {
        Predicate<F> matching = expectsChanges;
        return matching != null
                && (System.nanoTime() - changedAt < ACTIVE_AFTER_CHANGE.toNanos()
                        || items().stream().anyMatch(matching));
    }

    private void replace(Map<String, F> listed) {
        synchronized (items) {
            items.clear();
            items.putAll(listed);
        }
        if (state instanceof Down) {
            LOG.info("Watching {} again", listWatch);
        }
        state = new Live();
        notifyListener();
    }

    private void fail(RuntimeException e) {
        ClusterException cause = listWatch.translate(e);
        boolean versionExpired =
                cause.status() != null && Objects.equals(cause.status().getCode(), 410);
        if (closed
                || versionExpired
                || (state instanceof Down down && down.cause().reason().equals(cause.reason()))) {
            return;
        }
        if (!(state instanceof Down)) {
            LOG.warn("Cannot watch {}: {}", listWatch, cause.getMessage());
            LOG.debug("The failure in full", cause);
        }
        state = new Down(cause);
        notifyListener();
    }

    private void notifyListener() {
        try {
            if (!closed) {
                onChange.run();
            }
        } catch (RuntimeException e) {
            LOG.error("A listener of {} failed", listWatch, e);
        }
    }

    private void backOff() {
        try {
            Thread.sleep(delay(attempts++));
        } catch (InterruptedException e) {
            closed = true;
        }
    }

    /**
     * Returns the backoff: none at first, at most 2 s for the minutes that a server restart takes, and then at most 30
     * s.
     */
    static Duration delay(int attempts) {
        long millis = attempts < 400 ? Math.min(2_000, 50L * attempts * attempts) : 30_000;
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1));
    }

    static String key(HasMetadata item) {
        ObjectMeta metadata = item.getMetadata();
        return key(metadata.getNamespace(), metadata.getName());
    }

    private static String key(@Nullable String namespace, String name) {
        return namespace + " " + name;
    }
}
