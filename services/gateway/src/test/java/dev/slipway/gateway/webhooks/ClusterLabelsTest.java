package dev.slipway.gateway.webhooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.runtime.kafka.DecodedRecord;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ClusterLabelsTest {

    private static final Cluster CLUSTER = new Cluster(
            "c1",
            "edge",
            "https://127.0.0.1:6443",
            Map.of("env", "prod"),
            Policy.NONE,
            NodeSummary.of(List.of()),
            null,
            Samples.AT,
            1,
            null);

    private final ClusterLabels labels = new ClusterLabels();

    @Test
    void waitsForANewClustersRecordAndKeepsItAfterItsRemoval() throws Exception {
        FutureTask<Map<String, String>> lookup = new FutureTask<>(() -> labels.of("c1"));
        Thread thread = Thread.ofPlatform().start(lookup);
        await().until(() -> thread.getState() == Thread.State.WAITING);
        labels.apply(List.of(new DecodedRecord.Value(CLUSTER), DecodedRecord.Tombstone.of(CLUSTER)));

        assertThat(lookup.get()).isEqualTo(CLUSTER.labels());
        assertThat(labels.of("c1")).isEqualTo(CLUSTER.labels());
    }
}
