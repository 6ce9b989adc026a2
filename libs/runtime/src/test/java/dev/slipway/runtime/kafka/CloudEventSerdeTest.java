package dev.slipway.runtime.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.contracts.DeadLetter.Cause;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CloudEventSerdeTest {

    private static final Instant AT = Instant.parse("2026-03-01T10:15:30Z");
    private static final Event EVENT =
            new Event.ClusterAdded(EventContext.cluster(AT, "21", "edge", Requester.SLIPWAY), "edge was added");
    private static final Node NODE =
            new Node("21", "w1", "uid", List.of(), "v1.33.7+k3s1", null, true, null, false, null, Map.of(), 1);

    private final Topics topics = new Topics("lab", 12);
    private final CloudEventSerde serde = new CloudEventSerde(topics, "inventory");

    @Test
    void aMessageIsABinaryCloudEventWhoseValueIsItsPlainJson() {
        ProducerRecord<String, byte[]> record = serde.encode(EVENT);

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
        assertThat(serde.decode(received(record))).isEqualTo(new DecodedRecord.Value(EVENT));
    }

    @Test
    void allOfAClusterSharesThePartitionThatKafkaGivesItsId() {
        // Kafka's murmur2 of "21" is -973932308.
        int partition = (-973932308 & Integer.MAX_VALUE) % 12;

        assertThat(List.of(serde.encode(EVENT), serde.encode(NODE), serde.encode(DecodedRecord.Tombstone.of(NODE))))
                .extracting(ProducerRecord::key, ProducerRecord::partition)
                .containsExactly(tuple("21", partition), tuple("21/w1", partition), tuple("21/w1", partition));
    }

    @Test
    void aTombstoneComesBackAsOne() {
        DecodedRecord.Tombstone tombstone = DecodedRecord.Tombstone.of(NODE);

        assertThat(serde.decode(received(serde.encode(tombstone)))).isEqualTo(tombstone);
    }

    @Test
    void aRecordOutsideItsClustersPartitionIsUnreadable() {
        ProducerRecord<String, byte[]> good = serde.encode(NODE);

        assertThat(problemOf(good, good.topic(), (good.partition() + 1) % 12, good.value()))
                .contains("partition");
    }

    @Test
    void aTypeOnAnotherTopicThanItsOwnIsUnreadable() {
        ProducerRecord<String, byte[]> good = serde.encode(NODE);

        assertThat(problemOf(good, "lab.tokens", good.partition(), good.value()))
                .contains("dev.slipway.node.v1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "hunter2", "{\"clusterId\": \"hunter2\"}", "{\"ready\": \"hunter2\"}"})
    void badDataIsUnreadableAndIsNotQuoted(String data) {
        ProducerRecord<String, byte[]> good = serde.encode(NODE);

        assertThat(problemOf(good, good.topic(), good.partition(), data.getBytes(UTF_8)))
                .contains("data")
                .doesNotContain("hunter2");
    }

    @Test
    void aProblemNamesTheFieldAndNoKeyOrUnknownFieldOfTheData() {
        assertThat(changed(NODE, "\"labels\":{}", "\"labels\":{\"hunter2\":[]}"))
                .extracting("problem")
                .isEqualTo("its data is not a valid dev.slipway.node.v1 at 'labels'");
        assertThat(changed(NODE, "\"labels\":{}", "\"hunter2\":{\"hunter2\":"))
                .asString()
                .contains("DAMAGED")
                .doesNotContain("hunter2");
        assertThat(retyped(NODE, "hunter2")).asString().contains("DAMAGED").doesNotContain("hunter2");
    }

    @Test
    void unknownFieldsAreIgnored() {
        assertThat(changed(NODE, "\"labels\"", "\"rack\":{\"row\":[1]},\"labels\""))
                .isEqualTo(new DecodedRecord.Value(NODE));
    }

    @Test
    void aLaterReleasesRecordIsDistinguishedFromADamagedOne() {
        Rollout rollout = rollout();
        assertThat(List.of(
                        retyped(NODE, "dev.slipway.node.v2"),
                        changed(NODE, "\"roles\":[]", "\"roles\":[\"hunter2\"]"),
                        changed(rollout, "\"running\"", "\"hunter2\""),
                        changed(rollout, "\"upgrade\"", "\"hunter2\""),
                        changed(rollout, "\"waivers\":[]", "\"waivers\":[{\"check\":\"hunter2\",\"reason\":\"x\"}]")))
                .allSatisfy(entry -> assertThat(entry)
                        .isInstanceOf(DecodedRecord.Blocking.class)
                        .asString()
                        .contains("LATER_FORMAT")
                        .doesNotContain("hunter2"));
        assertThat(retyped(NODE, "dev.slipway.rack.v1"))
                .isInstanceOf(DecodedRecord.Blocking.class)
                .extracting("record.cause")
                .isEqualTo(Cause.UNKNOWN_TYPE);
        assertThat(changed(rollout, "\"state\"", "\"other\""))
                .extracting("cause")
                .isEqualTo(Cause.DAMAGED);
    }

    @Test
    void aStateRecordThatFailsValidationBlocksItsClusterWithoutBlamingALaterRelease() {
        Rollout rollout = rollout();
        String tooLong = "hunter2".repeat(10_000);
        assertThat(List.of(
                        changed(rollout, "v1.33.7+k3s1", "hunter2"),
                        changed(
                                rollout,
                                "\"waivers\":[]",
                                "\"waivers\":[{\"check\":\"downgrade\",\"reason\":\"" + tooLong + "\"}]")))
                .allSatisfy(entry -> assertThat(entry)
                        .isInstanceOfSatisfying(DecodedRecord.Blocking.class, blocking -> {
                            assertThat(blocking.isOfKnownKind()).isTrue();
                            assertThat(blocking.record().cause()).isEqualTo(Cause.DAMAGED);
                            assertThat(blocking.reason().code()).isEqualTo(ReasonCode.INTERNAL_ERROR);
                            assertThat(blocking.reason().toString())
                                    .contains("fails validation", "backup")
                                    .doesNotContain("later release", "hunter2");
                        }));
    }

    @Test
    void anEventThatFailsValidationIsDamagedButWellFormed() {
        assertThat(changed(
                        new Event.RolloutQueued(
                                EVENT.about(), "queued", rollout().spec()),
                        "v1.33.7+k3s1",
                        "x"))
                .extracting("cause", "wellFormed")
                .containsExactly(Cause.DAMAGED, true);
    }

    @Test
    void aLaterReleasesEventIsMerelyUnreadable() {
        assertThat(retyped(EVENT, "dev.slipway.cluster.moved.v1"))
                .extracting("cause")
                .isEqualTo(Cause.UNKNOWN_TYPE);
    }

    @Test
    void aRecordUnderTheWrongKafkaKeyAndAMisplacedTombstoneAreDamaged() {
        ProducerRecord<String, byte[]> good = serde.encode(NODE);

        assertThat(changed(NODE, "\"w1\"", "\"w2\""))
                .extracting("problem")
                .isEqualTo("its key is not that of its data");
        assertThat(problemOf(good, good.topic(), (good.partition() + 1) % 12, null))
                .contains("partition");
    }

    @Test
    void aRecordWithoutHeadersIsUnreadable() {
        assertThat(serde.decode(new ConsumerRecord<>("lab.events", 3, 8, "key", "{}".getBytes(UTF_8))))
                .isEqualTo(new DecodedRecord.Unreadable(
                        "lab.events", 3, 8, Cause.DAMAGED, "it is not a CloudEvent in binary mode"));
    }

    @Test
    void aMessageOverTheBrokersLimitIsRefusedBeforeItIsSent() {
        Event huge = new Event.ClusterAdded(EVENT.about(), "x".repeat(CloudEventSerde.MAX_BYTES));

        assertThatThrownBy(() -> serde.encode(huge)).hasMessageContaining("over the limit");
    }

    private DecodedRecord changed(Message message, String from, String to) {
        ProducerRecord<String, byte[]> good = serde.encode(message);
        String json = new String(good.value(), UTF_8);
        assertThat(json).contains(from);
        return serde.decode(received(new ProducerRecord<>(
                good.topic(),
                good.partition(),
                good.key(),
                json.replace(from, to).getBytes(UTF_8),
                good.headers())));
    }

    private DecodedRecord retyped(Message message, String type) {
        ProducerRecord<String, byte[]> record = serde.encode(message);
        record.headers().remove("ce_type").add("ce_type", type.getBytes(UTF_8));
        return serde.decode(received(record));
    }

    private String problemOf(ProducerRecord<String, byte[]> original, String topic, int partition, byte[] value) {
        DecodedRecord entry = serde.decode(
                received(new ProducerRecord<>(topic, partition, original.key(), value, original.headers())));
        return ((DecodedRecord.Unreadable) entry).problem();
    }

    private static ConsumerRecord<String, byte[]> received(ProducerRecord<String, byte[]> sent) {
        var record = new ConsumerRecord<>(sent.topic(), sent.partition(), 0, sent.key(), sent.value());
        sent.headers().forEach(record.headers()::add);
        return record;
    }

    private static Rollout rollout() {
        var spec = RolloutSpec.of(new Action.Upgrade(Version.parse("v1.33.7+k3s1"), null));
        return new Rollout(
                "r",
                "21",
                "edge",
                spec,
                Requester.SLIPWAY,
                Rollout.State.RUNNING,
                null,
                null,
                new Rollout.Progress(0, 0, 0, 0, 0),
                Rollout.Baseline.NONE,
                List.of(),
                null,
                List.of(),
                List.of(),
                AT,
                null,
                null,
                null,
                1,
                List.of(),
                null,
                null,
                null,
                null);
    }
}
