package dev.slipway.runtime.reconciler;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.MessageTypes;
import dev.slipway.contracts.event.Event;
import dev.slipway.protocol.EventAmount;
import dev.slipway.runtime.tracing.LogContext;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs and counts what a replica does. An event is recorded only by the replica that wrote it, and only after the
 * commit, so a second replica, a replay or an aborted transaction adds nothing.
 */
final class EventRecorder {
    private static final Logger LOG = LoggerFactory.getLogger(LogContext.EVENTS);
    private static final Logger CONNECTIONS = LoggerFactory.getLogger("dev.slipway.connections");
    private static final int MAX_LENGTH = 2000;

    private final MeterRegistry meters;
    private final Map<Class<?>, Counter> events = new HashMap<>();
    private final Counter faults;
    private final Counter reloads;
    private final Timer commits;
    private final Map<EventAmount, Counter> amounts = new EnumMap<>(EventAmount.class);

    EventRecorder(MeterRegistry meters) {
        this.meters = meters;

        // The counters are registered in advance, because Prometheus sees no increase in one that first appears at 1.
        MessageTypes.all().values().stream()
                .filter(Event.class::isAssignableFrom)
                .forEach(type -> events.put(
                        type,
                        Counter.builder("slipway.events")
                                .description("Events that this replica has committed")
                                .tag("type", shortName(type))
                                .register(meters)));
        for (EventAmount amount : EventAmount.values()) {
            amounts.put(
                    amount,
                    Counter.builder(amount.metric())
                            .description(amount.description())
                            .register(meters));
        }
        faults = Counter.builder("slipway.faults")
                .description("Times that a cluster's reconciler failed and was restarted")
                .register(meters);
        reloads = Counter.builder("slipway.reloads")
                .description("Times that a partition failed, so that the replica dropped its state")
                .register(meters);
        commits = Timer.builder("slipway.commit.duration")
                .description("Kafka transactions that were committed")
                .serviceLevelObjectives(IntStream.of(5, 10, 25, 50, 100, 250, 1000, 5000)
                        .mapToObj(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(meters);
    }

    /** The type's name as {@code slipway history --type} accepts it. */
    static String shortName(Class<? extends Message> type) {
        String name = MessageTypes.nameOf(type);
        return name.substring("dev.slipway.".length(), name.lastIndexOf('.')).replace("internal.", "");
    }

    void recordEvent(Event event, LogContext context) {
        Objects.requireNonNull(events.get(event.getClass())).increment();
        amounts.forEach((amount, counter) -> counter.increment(amount.in(event)));
        if (event instanceof Event.WaitEnded ended) {
            Timer.builder("slipway.wait.duration")
                    .description("Waits that have ended")
                    .tag("reason", ended.code().wireName())
                    .register(meters)
                    .record(Duration.between(ended.since(), ended.about().at()));
        }
        context.eventType(shortName(event.getClass())).run(() -> log(event));
    }

    void fault() {
        faults.increment();
    }

    void reload() {
        reloads.increment();
    }

    void committed(Duration took) {
        commits.record(took);
    }

    private static void log(Event event) {
        String line = MessageText.excerpt(event.message(), MAX_LENGTH);
        if (event instanceof Event.ClusterObserved || event instanceof Event.IdentityChanged) {
            // These come with every change to a node, even in clusters where Slipway is doing nothing.
            LOG.debug(line);
        } else if (event instanceof Event.ClusterConnected || event instanceof Event.ClusterDisconnected) {
            // A flapping cluster repeats these endlessly, so they go to a logger that suppresses repeats.
            CONNECTIONS.info(line);
        } else {
            LOG.info(line);
        }
    }
}
