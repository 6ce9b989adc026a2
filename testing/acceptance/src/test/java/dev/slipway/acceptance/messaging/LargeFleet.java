package dev.slipway.acceptance.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.kafka.KafkaSettings;
import dev.slipway.testkit.TestBroker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Fills the public topics with the records of a fleet that no service manages, to measure their readers. Each cluster
 * has one rollout. Of every 50 clusters, one has a running rollout, one has a paused rollout, and one has a node that
 * is not Ready.
 */
public final class LargeFleet {
    private static final String FROM = "v1.33.5+rke2r1";
    private static final String TO = "v1.33.7+rke2r3";
    private static final List<String> REGIONS = List.of("eu", "us", "ap");

    private LargeFleet() {}

    /** The clusters are numbered from {@code edge-0000}, and have the labels {@code region} and {@code tier}. */
    public static void fill(KafkaSettings settings, int clusters, int nodesEach) {
        try (KafkaConnection kafka = KafkaConnection.connect(settings, "test");
                var producer = new KafkaProducer<>(
                        TestBroker.client(
                                settings.bootstrapServers(), settings.properties(), Map.of("batch.size", 1 << 18)),
                        new StringSerializer(),
                        new ByteArraySerializer())) {
            var sent = IntStream.range(0, clusters)
                    .boxed()
                    .flatMap(number -> stateRecordsOf(number, nodesEach).stream())
                    .map(stateRecord -> producer.send(kafka.serde().encode(stateRecord)))
                    .toList();
            sent.forEach(write -> assertThat(write).succeedsWithin(Duration.ofMinutes(2)));
        }
    }

    public static String nameOf(int number) {
        return String.format(Locale.ROOT, "edge-%04d", number);
    }

    private static List<StateRecord> stateRecordsOf(int number, int size) {
        String name = nameOf(number);
        String id = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
        Rollout.State state = switch (number % 50) {
            case 1 -> Rollout.State.RUNNING;
            case 2 -> Rollout.State.PAUSED;
            default -> Rollout.State.SUCCEEDED;
        };
        int done = state.isFinished() ? size : size / 2;
        List<Node> nodes = IntStream.range(0, size)
                .mapToObj(at -> node(id, at, at < done ? TO : FROM, number % 50 != 3 || at < size - 1))
                .toList();
        Instant began = Instant.now().minusSeconds(3600 + number);
        var cluster = new Cluster(
                id,
                name,
                "https://" + name + ".example.com:6443",
                Map.of(
                        "region",
                        REGIONS.get(number % REGIONS.size()),
                        "tier",
                        number % 10 == 0 ? "canary" : "production"),
                Policy.NONE,
                NodeSummary.of(nodes),
                null,
                began,
                1,
                null);
        Rollout rollout = rollout(cluster, state, done, began);
        List<StateRecord> stateRecords = new ArrayList<>(nodes);
        stateRecords.add(cluster);
        IntStream.range(0, size).forEach(at -> stateRecords.add(rolloutNode(rollout, nodes.get(at), at < done)));
        stateRecords.add(rollout);
        return stateRecords;
    }

    private static Node node(String clusterId, int at, String version, boolean ready) {
        String name = String.format(Locale.ROOT, at < 3 ? "server-%02d" : "worker-%02d", at);
        String zone = "zone-" + (char) ('a' + at % 3);
        return new Node(
                clusterId,
                name,
                "uid-" + name,
                at < 3 ? List.of(NodeRole.ETCD, NodeRole.CONTROL_PLANE) : List.of(),
                version,
                zone,
                ready,
                null,
                false,
                null,
                Map.of(
                        "kubernetes.io/hostname",
                        name,
                        "kubernetes.io/os",
                        "linux",
                        "kubernetes.io/arch",
                        "amd64",
                        "topology.kubernetes.io/zone",
                        zone),
                1);
    }

    private static Rollout rollout(Cluster cluster, Rollout.State state, int done, Instant began) {
        return new Rollout(
                Rollout.idOf(cluster.id(), "first"),
                cluster.id(),
                cluster.name(),
                RolloutSpec.of(new Action.Upgrade(Version.parse(TO), null)),
                new Requester("ci", null),
                state,
                state == Rollout.State.PAUSED
                        ? Reason.of(ReasonCode.DRAIN_TIMEOUT, "a node was not drained within 10m")
                        : null,
                null,
                new Rollout.Progress(cluster.nodes().total(), done, 0, 0, 0),
                Rollout.Baseline.NONE,
                List.of(),
                null,
                List.of(),
                List.of(),
                began,
                began,
                null,
                state.isFinished() ? began.plusSeconds(1800) : null,
                1,
                List.of(),
                null,
                null,
                null,
                null);
    }

    private static RolloutNode rolloutNode(Rollout rollout, Node node, boolean isDone) {
        return new RolloutNode(
                node.clusterId(),
                rollout.id(),
                node.name(),
                node.uid(),
                node.roles(),
                null,
                null,
                0,
                FROM,
                isDone ? RolloutNode.State.DONE : RolloutNode.State.PENDING,
                1,
                null,
                null,
                List.of(),
                null,
                List.of(),
                List.of(),
                isDone ? rollout.createdAt() : null,
                isDone ? rollout.createdAt().plusSeconds(90) : null,
                List.of());
    }
}
