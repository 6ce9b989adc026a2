package dev.slipway.platform.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.event.About;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest {

    private static final Instant AT = Instant.parse("2026-03-01T10:15:30Z");
    private static final Event EVENT =
            new Event.ClusterAdded(About.cluster(AT, "21", "edge", Requester.SLIPWAY), "edge was added");
    private static final Node NODE =
            new Node("21", "w1", "uid", List.of(), "v1.33.7+k3s1", null, true, null, false, null, Map.of(), 1);

    private final Topics topics = new Topics("lab", 12);
    private final Wire wire = new Wire(topics, "inventory");

    @Test
    void aMessageIsABinaryCloudEventWhoseValueIsItsPlainJson() {
        ProducerRecord<String, byte[]> record = wire.encode(EVENT);

        Map<String, String> headers = new HashMap<>();
        record.headers().forEach(header -> headers.put(header.key(), new String(header.value(), UTF_8)));
        assertThat(headers)
                .containsKey("ce_id")
                .containsAllEntriesOf(Map.of(
                        "ce_specversion", "1.0",
                        "ce_type", "dev.slipway.cluster.added.v1",
                        "ce_source", "/slipway/inventory",
                        "ce_subject", "21",
                        "ce_time", "2026-03-01T10:15:30Z",
                        "content-type", "application/json"));
        assertThat(record.topic()).isEqualTo("lab.events");
        assertThat(Json.MAPPER.readValue(record.value(), Event.ClusterAdded.class))
                .isEqualTo(EVENT);
        assertThat(wire.decode(received(record))).isEqualTo(new Entry.Value(EVENT));
    }

    @Test
    void allOfAClusterSharesThePartitionThatKafkaGivesItsId() {
        // Kafka's murmur2 of "21" is -973932308.
        int partition = (-973932308 & Integer.MAX_VALUE) % 12;

        assertThat(List.of(wire.encode(EVENT), wire.encode(NODE), wire.encode(Entry.Tombstone.of(NODE))))
                .extracting(ProducerRecord::key, ProducerRecord::partition)
                .containsExactly(tuple("21", partition), tuple("21/w1", partition), tuple("21/w1", partition));
    }

    @Test
    void aTombstoneComesBackAsOne() {
        Entry.Tombstone tombstone = Entry.Tombstone.of(NODE);

        assertThat(wire.decode(received(wire.encode(tombstone)))).isEqualTo(tombstone);
    }

    @Test
    void aRecordOutsideItsClustersPartitionIsUnreadable() {
        ProducerRecord<String, byte[]> good = wire.encode(NODE);

        assertThat(problemOf(good, good.topic(), (good.partition() + 1) % 12, good.value()))
                .contains("partition");
    }

    @Test
    void aTypeOnAnotherTopicThanItsOwnIsUnreadable() {
        ProducerRecord<String, byte[]> good = wire.encode(NODE);

        assertThat(problemOf(good, "lab.tokens", good.partition(), good.value()))
                .contains("dev.slipway.node.v1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "hunter2", "{\"clusterId\": \"hunter2\"}", "{\"ready\": \"hunter2\"}"})
    void badDataIsUnreadableAndIsNotQuoted(String data) {
        ProducerRecord<String, byte[]> good = wire.encode(NODE);

        assertThat(problemOf(good, good.topic(), good.partition(), data.getBytes(UTF_8)))
                .contains("data")
                .doesNotContain("hunter2");
    }

    @Test
    void aRecordWithoutHeadersIsUnreadable() {
        assertThat(wire.decode(new ConsumerRecord<>("lab.events", 3, 8, "key", "{}".getBytes(UTF_8))))
                .isEqualTo(new Entry.Unreadable("lab.events", 3, 8, "it is not a CloudEvent in binary mode"));
    }

    @Test
    void aMessageOverTheBrokersLimitIsRefusedBeforeItIsSent() {
        Event huge = new Event.ClusterAdded(EVENT.about(), "x".repeat(Wire.MAX_BYTES));

        assertThatThrownBy(() -> wire.encode(huge)).hasMessageContaining("over the limit");
    }

    private String problemOf(ProducerRecord<String, byte[]> original, String topic, int partition, byte[] value) {
        Entry entry = wire.decode(
                received(new ProducerRecord<>(topic, partition, original.key(), value, original.headers())));
        return ((Entry.Unreadable) entry).problem();
    }

    private static ConsumerRecord<String, byte[]> received(ProducerRecord<String, byte[]> sent) {
        var record = new ConsumerRecord<>(sent.topic(), sent.partition(), 0, sent.key(), sent.value());
        sent.headers().forEach(record.headers()::add);
        return record;
    }
}
