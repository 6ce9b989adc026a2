package dev.slipway.gateway.webhooks;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.Topic;
import dev.slipway.contracts.api.WebhookStatus;
import dev.slipway.gateway.reload.Reloader;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.kafka.LoadMode;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a {@link WebhookRelay} for each receiver, and replaces it when the receiver's settings change. The offsets belong
 * to the receiver's name, so the new relay continues where the old one stopped. Until it is started, it has no thread
 * and opens no connection.
 */
final class Webhooks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Webhooks.class);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(2);

    /** How long a reload lets a request in flight go on. */
    private static final Duration FINISH_TIMEOUT = Duration.ofSeconds(5);

    private record Running(WebhookRelay relay, List<Meter> meters) {}

    private final KafkaConnection kafka;
    private final MeterRegistry meters;
    private final BooleanSupplier suspended;
    private final ClusterLabels labels = new ClusterLabels();
    private final Map<String, Running> running = new ConcurrentSkipListMap<>();
    private boolean followsLabels;
    private volatile boolean closed;
    private volatile @Nullable Reloader<List<WebhookReceiver>> reloader;

    /** While {@code suspended} returns true, nothing is sent and events wait in Kafka. */
    Webhooks(KafkaConnection kafka, MeterRegistry meters, BooleanSupplier suspended) {
        this.kafka = kafka;
        this.meters = meters;
        this.suspended = suspended;
    }

    /** Delivers to these receivers, and then to those that {@code latest} returns. */
    void start(List<WebhookReceiver> receivers, Supplier<List<WebhookReceiver>> latest) {
        try {
            apply(receivers);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        var started = new Reloader<>("webhooks", receivers, latest, this::apply);
        reloader = started;
        started.start(meters);
    }

    List<WebhookStatus> statuses() {
        Reloader<?> files = reloader;
        String refusal = files == null ? null : files.refusal();
        return relays().stream()
                .map(relay -> relay.status().withRefusedChange(refusal))
                .toList();
    }

    /** Waits briefly for the last offset commits, but not for any receiver. */
    @Override
    public void close() {
        closed = true;
        Optional.ofNullable(reloader).ifPresent(Reloader::close);
        stop(relays());
    }

    /** Leaves the relays of unchanged receivers alone. After a failure, another call does what is left. */
    private void apply(List<WebhookReceiver> receivers) {
        if (!followsLabels
                && receivers.stream()
                        .anyMatch(receiver -> receiver.subscription().needsLabels())) {
            // Load every version, because a removed cluster's labels are in the record before its tombstone.
            kafka.follow(Set.of(Topic.CLUSTERS), LoadMode.ALL, labels::apply);
            followsLabels = true;
        }
        List<WebhookRelay> outdated = relays().stream()
                .filter(relay -> !receivers.contains(relay.receiver()))
                .toList();
        outdated.forEach(WebhookRelay::finish);
        stillRunningAfter(FINISH_TIMEOUT, outdated);
        stop(outdated);
        outdated.forEach(relay ->
                requireNonNull(running.remove(relay.receiver().name())).meters.forEach(meters::remove));
        for (WebhookReceiver receiver : receivers) {
            if (!closed && !running.containsKey(receiver.name())) {
                var relay = new WebhookRelay(receiver, kafka, labels, suspended);
                relay.start();
                running.put(receiver.name(), new Running(relay, WebhookMeters.register(meters, relay)));
                // A shutdown that began meanwhile has not seen this relay.
                if (closed) {
                    relay.stop();
                }
            }
        }
    }

    private List<WebhookRelay> relays() {
        return running.values().stream().map(Running::relay).toList();
    }

    private static void stop(List<WebhookRelay> relays) {
        relays.forEach(WebhookRelay::stop);
        stillRunningAfter(STOP_TIMEOUT, relays)
                .forEach(relay -> LOG.warn(
                        "Webhook {} did not stop in time, and may get its last event again",
                        relay.receiver().name()));
    }

    private static List<WebhookRelay> stillRunningAfter(Duration timeout, List<WebhookRelay> relays) {
        Instant deadline = Instant.now().plus(timeout);
        List<WebhookRelay> left = new ArrayList<>(relays);
        try {
            for (WebhookRelay relay : relays) {
                if (relay.awaitEnd(Duration.between(Instant.now(), deadline))) {
                    left.remove(relay);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return left;
    }
}
