package dev.slipway.gateway.webhooks;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.runtime.kafka.DecodedRecord;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Tracks each cluster's latest labels. Unlike the read model, it retains those of a removed cluster, whose last events
 * may still be undelivered.
 */
final class ClusterLabels {

    private static final int LOOKUP_TIMEOUT_SECONDS = 3;

    private final Map<String, CompletableFuture<Map<String, String>>> labels = new ConcurrentHashMap<>();

    void apply(List<DecodedRecord> entries) {
        for (DecodedRecord entry : entries) {
            if (entry instanceof DecodedRecord.Value(Cluster cluster)) {
                var awaited = labels.put(cluster.id(), CompletableFuture.completedFuture(cluster.labels()));
                if (awaited != null) {
                    awaited.complete(cluster.labels());
                }
            }
        }
    }

    /**
     * A new cluster's first event may be read before its state record, so the first lookup of an unknown cluster waits
     * briefly.
     */
    Map<String, String> of(String clusterId) {
        return labels.computeIfAbsent(
                        clusterId,
                        id -> new CompletableFuture<Map<String, String>>()
                                .completeOnTimeout(Map.of(), LOOKUP_TIMEOUT_SECONDS, TimeUnit.SECONDS))
                .join();
    }
}
