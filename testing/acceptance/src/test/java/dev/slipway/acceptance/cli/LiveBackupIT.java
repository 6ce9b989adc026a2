package dev.slipway.acceptance.cli;

import static dev.slipway.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.server.broker.EmbeddedBroker;
import dev.slipway.server.broker.LogDirSnapshot;
import dev.slipway.simulator.SimulatedCluster;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.RunningProgram;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests backups that are taken while the broker writes. */
class LiveBackupIT extends SimulatedClusters {
    private static final List<String> COMPACTED = List.of("slipway.a", "slipway.b", "slipway.c");
    private static final String HISTORY = "slipway.history";
    private static final int KEYS = 5;
    private static final int SNAPSHOTS = Integer.getInteger("snapshots", 6);

    private final AtomicInteger committed = new AtomicInteger();
    private volatile boolean writing = true;

    @Test
    void aBackupFromTheMiddleOfARolloutRestoresAndTheRolloutFinishes() throws IOException {
        SimulatedCluster edge = cluster("edge", 2);
        Kubelet held = edge.kubelets().node("worker-1").holdUpgrades();
        RunningProgram original =
                spawn("serve --port 0 -o json --data-dir ~/old").awaitOutput("}");
        run("cluster add edge --kubeconfig ~/edge.yaml --data-dir ~/old").assertSuccess();
        String rollout = json("upgrade --cluster edge --data-dir ~/old --settle 300ms --yes --no-wait --to " + NEW)
                .at("/rollout/id")
                .asString();
        eventually("the worker's Job").until(() -> held.upgradePods() == 1);

        run("backup ~/b.zip --data-dir ~/old --key-file ~/b.key").assertSuccess();
        run("cluster set edge --label after=backup --data-dir ~/old").assertSuccess();
        original.signal("TERM").awaitExit().assertSuccess();
        held.releaseUpgrades();

        run("restore ~/b.zip --key-file ~/b.key --data-dir ~/new").assertSuccess();
        spawn("serve --port 0 -o json --data-dir ~/new").awaitOutput("}");
        assertThat(run("cluster show edge --data-dir ~/new").assertSuccess().stdout())
                .doesNotContain("after=backup");
        run("confirm-restore --api-tokens keep --yes --data-dir ~/new").assertSuccess();
        run("rollout resume --wait " + rollout + " --data-dir ~/new").assertSuccess();
        assertThat(edge.kubelets().all()).map(Kubelet::version).containsOnly(NEW);
        assertThat(edge.kubelets().all()).map(Kubelet::upgradePods).containsOnly(1);
        run("audit --data-dir ~/new").assertSuccess();
    }

    @Test
    void eachTransactionIsOnAllItsTopicsOrOnNoneWhileSegmentsRollAndAreCompacted(@TempDir Path folder)
            throws Exception {
        Path live = folder.resolve("live");
        Map<Path, Integer> committedBefore = new LinkedHashMap<>();
        try (EmbeddedBroker broker = EmbeddedBroker.start(live, 0)) {
            createTopics(broker);
            CompletableFuture<Void> writer =
                    CompletableFuture.runAsync(() -> write(broker), task -> new Thread(task).start());
            try {
                for (int i = 0; i < SNAPSHOTS; i++) {
                    int least = committed.get() + 10;
                    eventually("more transactions").until(() -> committed.get() >= least || writer.isDone());
                    Path copy = folder.resolve("copy-" + i);
                    committedBefore.put(copy, committed.get());
                    try (LogDirSnapshot snapshot = LogDirSnapshot.take(live)) {
                        if (i % 3 == 2) {
                            awaitCompactionOf(snapshot, live);
                        }
                        save(snapshot, copy);
                    }
                }
            } finally {
                writing = false;
                writer.join();
            }
        }
        committedBefore.forEach(LiveBackupIT::assertConsistent);
        assertDamageIsRefused(live);
    }

    private static void assertDamageIsRefused(Path live) throws IOException {
        Path name = Path.of(HISTORY + "-0", "0".repeat(20) + ".log");
        byte[] bytes = Files.readAllBytes(live.resolve(name));
        bytes[70] ^= 1;
        Files.write(live.resolve(name), bytes);
        try (LogDirSnapshot snapshot = LogDirSnapshot.take(live)) {
            assertThatThrownBy(() -> snapshot.copy(name, OutputStream.nullOutputStream()))
                    .hasMessageContaining("is damaged");
        }
    }

    private static void awaitCompactionOf(LogDirSnapshot snapshot, Path live) {
        eventually("the cleaner to delete a segment of the snapshot")
                .until(() -> snapshot.files().stream().anyMatch(file -> Files.notExists(live.resolve(file))));
    }

    private static void save(LogDirSnapshot snapshot, Path copy) throws IOException {
        for (Path file : snapshot.files()) {
            Files.createDirectories(copy.resolve(file).getParent());
            try (OutputStream out = Files.newOutputStream(copy.resolve(file))) {
                snapshot.copy(file, out);
            }
        }
    }

    private static void createTopics(EmbeddedBroker broker) throws Exception {
        Map<String, String> compacted = Map.of("cleanup.policy", "compact", "segment.ms", "100");
        try (Admin admin = Admin.create(client(broker))) {
            admin.createTopics(Stream.concat(
                                    COMPACTED.stream().map(name -> new NewTopic(name, 1, (short) 1).configs(compacted)),
                                    Stream.of(new NewTopic(HISTORY, 1, (short) 1)))
                            .toList())
                    .all()
                    .get();
        }
    }

    /** Transaction N writes N to every topic. An aborted one comes before every third. */
    private void write(EmbeddedBroker broker) {
        try (KafkaProducer<String, String> producer = producer(broker)) {
            for (int number = 1; writing; number++) {
                if (number % 3 == 0) {
                    send(producer, number, "aborted");
                    producer.abortTransaction();
                }
                send(producer, number, Integer.toString(number));
                producer.commitTransaction();
                committed.set(number);
            }
        }
    }

    private static void send(KafkaProducer<String, String> producer, int number, String value) {
        producer.beginTransaction();
        for (String topic :
                Stream.concat(COMPACTED.stream(), Stream.of(HISTORY)).toList()) {
            assertThat(producer.send(new ProducerRecord<>(topic, "key-" + number % KEYS, value)))
                    .succeedsWithin(Duration.ofSeconds(30));
        }
    }

    private static void assertConsistent(Path copy, int committedBefore) {
        try (EmbeddedBroker broker = EmbeddedBroker.start(copy, 0)) {
            // As a service does at its start, this ends the transaction that was open.
            producer(broker).close();
            List<ConsumerRecord<String, String>> history = read(broker, HISTORY);
            assertThat(history)
                    .hasSizeGreaterThanOrEqualTo(committedBefore)
                    .map(ConsumerRecord::value)
                    .isEqualTo(IntStream.rangeClosed(1, history.size())
                            .mapToObj(Integer::toString)
                            .toList());
            for (String topic : COMPACTED) {
                assertThat(latest(read(broker, topic)))
                        .as("%s in %s", topic, copy)
                        .isEqualTo(latest(history));
            }
        }
    }

    private static Map<String, String> latest(List<ConsumerRecord<String, String>> records) {
        return records.stream()
                .collect(Collectors.toMap(ConsumerRecord::key, ConsumerRecord::value, (older, newer) -> newer));
    }

    private static List<ConsumerRecord<String, String>> read(EmbeddedBroker broker, String topic) {
        Map<String, Object> settings = client(broker);
        settings.putAll(Map.of("isolation.level", "read_committed", "fetch.max.wait.ms", 10));
        List<TopicPartition> partition = List.of(new TopicPartition(topic, 0));
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
                var uncommitted =
                        new KafkaConsumer<>(client(broker), new StringDeserializer(), new StringDeserializer())) {
            long end = uncommitted.endOffsets(partition).get(partition.getFirst());
            consumer.assign(partition);
            consumer.seekToBeginning(partition);
            eventually("the end of " + topic).pollInSameThread().until(() -> {
                consumer.poll(Duration.ofMillis(50)).forEach(records::add);
                return consumer.position(partition.getFirst()) >= end;
            });
        }
        return records;
    }

    private static KafkaProducer<String, String> producer(EmbeddedBroker broker) {
        Map<String, Object> settings = client(broker);
        settings.putAll(Map.of("transactional.id", "writer", "linger.ms", 0));
        var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        producer.initTransactions();
        return producer;
    }

    private static Map<String, Object> client(EmbeddedBroker broker) {
        Map<String, Object> settings = new HashMap<>(broker.login());
        settings.put("bootstrap.servers", broker.bootstrapServers());
        return settings;
    }
}
