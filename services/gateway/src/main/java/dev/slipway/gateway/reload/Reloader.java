package dev.slipway.gateway.reload;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads settings from their files at intervals, and applies them when they differ from those in force. It polls, because
 * a file watcher misses a swapped symbolic link, which is how the kubelet updates a mounted Secret. A change counts once
 * two reads in a row agree, so that a half-written file, or a certificate without its new key, is not judged.
 *
 * <p>Reading and applying refuse a change by throwing {@link IllegalArgumentException}, whose message is published.
 */
public final class Reloader<T> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private record Reading<T>(
            @Nullable T settings, @Nullable String problem) {}

    private final String name;
    private final Supplier<T> read;
    private final Consumer<T> apply;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private @Nullable T inForce;
    private @Nullable Reading<T> previous;
    private volatile @Nullable String refusal;

    /** The name appears in the log and in the metric. */
    public Reloader(String name, T inForce, Supplier<T> read, Consumer<T> apply) {
        this.name = name;
        this.inForce = inForce;
        this.read = read;
        this.apply = apply;
    }

    public void start(MeterRegistry meters) {
        Gauge.builder("slipway.reload.refused", () -> refusal == null ? 0 : 1)
                .description("1 while changed files are refused, and the old settings stay in force")
                .tag("settings", name)
                .register(meters);
        Thread.ofPlatform().daemon().name("reload-" + name).start(this::run);
    }

    /** Why the files, as they are now, are not in force. */
    public @Nullable String refusal() {
        return refusal;
    }

    /** Does not wait, so a change that is being applied may still finish. */
    @Override
    public void close() {
        stopping.countDown();
    }

    private void run() {
        try {
            while (!stopping.await(INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                poll();
            }
        } catch (InterruptedException e) {
            LOG.warn("The {} settings are no longer reloaded, because the thread was interrupted", name);
        }
    }

    void poll() {
        Reading<T> reading = readNow();
        boolean isSteady = reading.equals(previous);
        previous = reading;
        if (!isSteady) {
            return;
        }
        String problem = reading.settings == null ? reading.problem : putInForce(reading.settings);
        if (problem != null && !problem.equals(refusal)) {
            LOG.warn("The changed {} settings are refused, and the old ones stay in force: {}", name, problem);
        }
        refusal = problem;
    }

    private Reading<T> readNow() {
        try {
            return new Reading<>(read.get(), null);
        } catch (RuntimeException e) {
            return new Reading<>(null, describe(e));
        }
    }

    /** Returns the problem, if there is one. A refused change is tried again at each poll, since its cause may pass. */
    private @Nullable String putInForce(T settings) {
        if (settings.equals(inForce)) {
            return null;
        }
        try {
            apply.accept(settings);
            inForce = settings;
            LOG.info("The {} settings have changed, and are now in force", name);
            return null;
        } catch (RuntimeException e) {
            if (!(e instanceof IllegalArgumentException)) {
                // A part may have been applied, so even a return to the old files has to be applied.
                inForce = null;
            }
            return describe(e);
        }
    }

    /** Another exception's message may quote a secret. */
    private static String describe(RuntimeException e) {
        return e instanceof IllegalArgumentException
                ? String.valueOf(e.getMessage())
                : "they cannot be applied yet (" + e.getClass().getSimpleName() + ")";
    }
}
