package dev.slipway.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.MachineIds;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.identity.PasswordSecret;
import dev.slipway.registry.identity.MutableIdentities;
import dev.slipway.registry.identity.ObservedCluster;
import dev.slipway.registry.identity.RegistryState;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.kafka.KafkaSettings;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.SlipwayCli;
import dev.slipway.testkit.TestBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/**
 * Measures what a fleet's node identities cost in {@code slipway serve}. It runs only by name, and asserts no timing.
 */
class IdentityBenchmark {
    private static final int CLUSTERS = 1000;
    private static final int NODES = 20;
    private static final int REBOOTS = 4;

    @Test
    void theServerLoadsTheIdentitiesOf20000Nodes() {
        try (var slipway = new SlipwayCli()) {
            String token = UUID.randomUUID().toString();
            slipway.set("SLIPWAY_API_TOKEN", token);
            int port = Ports.free();
            int kafkaPort = Ports.free();
            Object[] serve = {"serve", "--port", port, "--kafka-port", kafkaPort};
            RunningProgram empty = slipway.spawn(serve).awaitOutput("SLIPWAY_URL");
            Measurement.print("With no cluster", "peak resident %d MiB", new ProcessUsage(empty).peakResidentMib());
            store(
                    "127.0.0.1:" + kafkaPort,
                    TestBroker.loginOf(slipway.stateHome().resolve("slipway/serve")));
            empty.signal("TERM").awaitExit().assertSuccess();

            Instant start = Instant.now();
            RunningProgram full = slipway.spawn(serve).awaitOutput("SLIPWAY_URL");
            Path log = slipway.stateHome().resolve("slipway/serve/logs/slipway.log");
            full.awaitWhileAlive(
                    "every service to load",
                    () -> Stream.of("inventory", "planner", "registry").allMatch(service -> loads(log, service) >= 2));
            GatewayClient api = new GatewayClient(URI.create("http://127.0.0.1:" + port), token, null, null);
            assertThat(api.clusters(Selector.EVERYTHING).stream()
                            .mapToInt(cluster ->
                                    api.identities(cluster.id()).items().size())
                            .sum())
                    .isEqualTo(CLUSTERS * NODES);
            Measurement.print(
                    "With " + CLUSTERS * NODES + " identities",
                    "loaded and listed in %d s; peak resident %d MiB",
                    Duration.between(start, Instant.now()).toSeconds(),
                    new ProcessUsage(full).peakResidentMib());
        }
    }

    private static long loads(Path log, String service) {
        try (Stream<String> lines = Files.lines(log)) {
            return lines.filter(line -> line.contains(service + " owns partitions [0]"))
                    .count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The clusters have no credentials, so nothing is watched. */
    private static void store(String servers, Map<String, String> login) {
        try (KafkaConnection kafka = KafkaConnection.connect(
                        new KafkaSettings(servers, "slipway", 1, (short) 1, login), "benchmark");
                var producer = new KafkaProducer<>(
                        TestBroker.client(servers, login, Map.of("linger.ms", 50, "batch.size", 500_000)),
                        new StringSerializer(),
                        new ByteArraySerializer())) {
            IntStream.range(0, CLUSTERS)
                    .boxed()
                    .flatMap(IdentityBenchmark::stateRecordsOf)
                    .map(kafka.serde()::encode)
                    .forEach(producer::send);
        }
    }

    private static Stream<StateRecord> stateRecordsOf(int number) {
        String id = UUID.randomUUID().toString();
        RegistryState state = RegistryState.BLANK;
        List<Node> nodes = List.of();
        Cluster cluster = null;
        for (int boot = 0; boot <= REBOOTS; boot++) {
            nodes = IntStream.range(0, NODES)
                    .mapToObj(node -> node(id, "worker-" + node))
                    .toList();
            cluster = new Cluster(
                    id,
                    "edge-" + number,
                    "https://127.0.0.1:6443",
                    Map.of(),
                    Policy.NONE,
                    NodeSummary.of(nodes),
                    null,
                    Instant.now(),
                    1,
                    null);
            Map<String, PasswordSecret> secrets = nodes.stream()
                    .collect(Collectors.toMap(
                            Node::name,
                            node -> new PasswordSecret(
                                    node.name() + ".node-password.rke2",
                                    node.uid(),
                                    "rke2.cattle.io/node-password",
                                    "0123456789",
                                    Instant.EPOCH,
                                    null)));
            state = new MutableIdentities(
                            state,
                            cluster,
                            new ObservedCluster(nodes, secrets, List.of(), List.of(), List.of(), null),
                            Instant.now())
                    .finish()
                    .state();
        }
        return Stream.of(nodes, List.of(cluster), state.records()).flatMap(List::stream);
    }

    private static Node node(String clusterId, String name) {
        String uuid = UUID.nameUUIDFromBytes((clusterId + name).getBytes(StandardCharsets.UTF_8))
                .toString();
        return new Node(
                clusterId,
                name,
                uuid,
                List.of(),
                "v1.33.5+rke2r1",
                null,
                true,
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
                        "node.kubernetes.io/instance-type",
                        "rke2"),
                new MachineIds(uuid.replace("-", ""), uuid, UUID.randomUUID().toString(), "rke2://" + name, false),
                null,
                null,
                List.of(),
                List.of(),
                1,
                null,
                null);
    }
}
