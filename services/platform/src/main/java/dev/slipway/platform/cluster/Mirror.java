package dev.slipway.platform.cluster;

import java.util.Optional;
import dev.slipway.platform.cluster.ClusterException.Kind;
import dev.slipway.platform.trace.LogContext;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A live copy of a list in a cluster, kept by a virtual thread that lists and then watches.
 *
 * <p>The items lack their managedFields, and Nodes their images. They are shared, so do not change them. While the
 * mirror is down it keeps the last that it saw. Read {@link #state()} before {@link #items()}: the items are then at
 * least as new as the state.
 */
public final class Mirror<T extends HasMetadata> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Mirror.class);

    public sealed interface State {}

    /** No attempt has succeeded or failed yet. */
    public record Connecting() implements State {}

    /** The list is complete and its watch is open. */
    public record Live() implements State {}

    /** Attempts go on, whatever the cause. */
    public record Down(ClusterException cause) implements State {}

    private final Feed<T> feed;
    private final Runnable onChange;
    private final Consumer<Mirror<T>> onClose;
    private final LogContext context = LogContext.current().clusterOnly();
    private final Thread thread = Thread.ofVirtual().name("mirror").unstarted(() -> context.run(this::run));
    private final Map<String, T> items = new TreeMap<>();
    private volatile State state = new Connecting();
    private volatile boolean closed;

    /** Since the last watch that lasted. Only the mirror's thread uses it. */
    private int attempts;

    Mirror(Feed<T> feed, Runnable onChange, Consumer<Mirror<T>> onClose) {
        this.feed = feed;
        this.onChange = onChange;
        this.onClose = onClose;
    }

    void start() {
        thread.start();
    }

    /** In order of namespace and name. */
    public List<T> items() {
        synchronized (items) {
            return List.copyOf(items.values());
        }
    }

    /** The namespace is null for what has none. */
    public Optional<T> find(@Nullable String namespace, String name) {
        synchronized (items) {
            return Optional.ofNullable(items.get(key(namespace, name)));
        }
    }

    public boolean isLive() {
        return state instanceof Live;
    }

    public State state() {
        return state;
    }

    /** Does not wait, so an {@code onChange} that has begun may still finish. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        onClose.accept(this);
    }

    private void run() {
        while (!closed) {
            try {
                follow();
            } catch (RuntimeException e) {
                fail(e);
            }
            pause();
        }
    }

    /** Lists, and watches until that list can be followed no further. */
    private void follow() {
        Feed.Listing<T> listing = feed.list();
        String version = listing.version();
        while (version != null && !closed) {
            try (WatchStream<T> stream = feed.watch(version)) {
                if (listing != null) {
                    replace(listing.items());
                    listing = null;
                }
                version = apply(stream, version);
            }
            if (version != null) {
                pause();
            }
        }
    }

    /** Returns the version to carry on from, or null if the connection broke: only a new list shows if that matters. */
    private @Nullable String apply(WatchStream<T> stream, String from) {
        long opened = System.nanoTime();
        String version = from;
        try {
            for (var event = stream.next(WatchStream.SILENCE);
                    event != null;
                    event = stream.next(WatchStream.SILENCE)) {
                version = event.item().getMetadata().getResourceVersion();
                if (!event.type().equals("BOOKMARK")) {
                    store(event);
                }
            }
            return version;
        } catch (RuntimeException e) {
            ClusterException failure = feed.explain(e);
            if (failure.kind() != Kind.UNREACHABLE || Failures.isTimeout(failure)) {
                throw failure;
            }
            return null;
        } finally {
            if (System.nanoTime() - opened > Duration.ofSeconds(1).toNanos()) {
                attempts = 0;
            }
        }
    }

    private void store(WatchStream.Event<T> event) {
        synchronized (items) {
            if (event.type().equals("DELETED")) {
                items.remove(key(event.item()));
            } else {
                items.put(key(event.item()), event.item());
            }
        }
        changed();
    }

    private void replace(List<T> listed) {
        synchronized (items) {
            items.clear();
            listed.forEach(item -> items.put(key(item), item));
        }
        if (state instanceof Down) {
            LOG.info("Watching {} again", feed);
        }
        state = new Live();
        changed();
    }

    private void fail(RuntimeException e) {
        ClusterException cause = feed.explain(e);
        boolean versionExpired =
                cause.status() != null && Objects.equals(cause.status().getCode(), 410);
        if (closed
                || versionExpired
                || (state instanceof Down down && down.cause().reason().equals(cause.reason()))) {
            return;
        }
        if (!(state instanceof Down)) {
            LOG.warn("Cannot watch {}: {}", feed, cause.getMessage());
            LOG.debug("The failure in full", cause);
        }
        state = new Down(cause);
        changed();
    }

    private void changed() {
        try {
            if (!closed) {
                onChange.run();
            }
        } catch (RuntimeException e) {
            LOG.error("A listener of {} failed", feed, e);
        }
    }

    private void pause() {
        try {
            Thread.sleep(delay(attempts++));
        } catch (InterruptedException e) {
            closed = true;
        }
    }

    /** None at first, at most 2 s for the minutes that a server's restart takes, and in the end at most 30 s. */
    static Duration delay(int attempts) {
        long millis = attempts < 400 ? Math.min(2_000, 50L * attempts * attempts) : 30_000;
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1));
    }

    private static String key(HasMetadata item) {
        ObjectMeta metadata = item.getMetadata();
        return key(metadata.getNamespace(), metadata.getName());
    }

    private static String key(@Nullable String namespace, String name) {
        return namespace + " " + name;
    }
}
