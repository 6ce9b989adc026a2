package dev.slipway.gateway.view;

import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.platform.kafka.Kafka;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Who took a cluster's lease is an event, not a document, so a new gateway has to look back for it. That may be a long
 * read and only the status needs it, so it runs while the gateway already serves.
 */
public final class LeaseHistory implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(LeaseHistory.class);

    private final Thread thread;

    public LeaseHistory(Kafka kafka, Views views) {
        thread = Thread.ofPlatform().name("lease-history").daemon().start(() -> recall(kafka, views));
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private static void recall(Kafka kafka, Views views) {
        Map<String, Instant> busy = new HashMap<>();
        for (Cluster cluster : views.read(Fleet::clusters)) {
            views.read(fleet -> fleet.busySince(cluster)).ifPresent(since -> busy.put(cluster.id(), since));
        }
        try {
            kafka.history(busy, event -> {
                if (event instanceof Event.LeaseAcquired) {
                    views.recall(event);
                }
            });
        } catch (KafkaException e) {
            LOG.warn("The status may lack leases that were taken before this gateway started: {}", e.toString());
        }
    }
}
