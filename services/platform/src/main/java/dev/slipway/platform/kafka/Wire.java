package dev.slipway.platform.kafka;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageTypes;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.event.Event;
import io.cloudevents.CloudEvent;
import io.cloudevents.CloudEventData;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.kafka.KafkaMessageFactory;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import tools.jackson.core.JacksonException;

/** Messages as Kafka records: CloudEvents 1.0 in binary mode, so that a record's value is its plain JSON. */
public final class Wire {

    /** Just under a broker's default limit. Refusing here fails one cluster's step, and not a whole transaction. */
    static final int MAX_BYTES = 1_000_000;

    private final Topics topics;
    private final URI source;

    public Wire(Topics topics, String service) {
        this.topics = topics;
        this.source = URI.create("/slipway/" + service);
    }

    public ProducerRecord<String, byte[]> encode(Message message) {
        String type = MessageTypes.nameOf(message.getClass());
        byte[] data = Json.MAPPER.writeValueAsBytes(message);
        if (data.length > MAX_BYTES) {
            throw new IllegalArgumentException(
                    "a " + type + " of " + data.length + " bytes is over the limit of " + MAX_BYTES);
        }
        Instant time = message instanceof Event event ? event.about().at() : Instant.now();
        CloudEvent envelope = CloudEventBuilder.v1()
                .withId(UUID.randomUUID().toString())
                .withSource(source)
                .withType(type)
                .withSubject(message.key())
                .withTime(time.atOffset(ZoneOffset.UTC))
                .withData("application/json", data)
                .build();
        String topic = topics.nameOf(MessageTypes.topicOf(message.getClass()));
        return KafkaMessageFactory.createWriter(topic, topics.partitionFor(message.partitionKey()), message.key())
                .writeBinary(envelope);
    }

    public ProducerRecord<String, byte[]> encode(Entry.Tombstone tombstone) {
        return new ProducerRecord<>(
                topics.nameOf(tombstone.topic()), topics.partitionFor(tombstone.clusterId()), tombstone.key(), null);
    }

    public Entry decode(ConsumerRecord<String, byte[]> record) {
        Topic topic = topics.named(record.topic());
        if (record.value() == null && record.key() != null && topic.compacted()) {
            return new Entry.Tombstone(topic, record.key());
        }
        CloudEvent envelope;
        try {
            envelope = KafkaMessageFactory.createReader(record).toEvent();
        } catch (RuntimeException e) {
            return unreadable(record, "it is not a CloudEvent in binary mode");
        }
        Optional<Class<? extends Message>> type =
                MessageTypes.named(envelope.getType()).filter(known -> MessageTypes.topicOf(known) == topic);
        if (type.isEmpty()) {
            return unreadable(
                    record, "this release knows no type " + Words.excerpt(envelope.getType(), 100) + " on this topic");
        }
        CloudEventData data = envelope.getData();
        Message message;
        try {
            message = data == null ? null : Json.MAPPER.readValue(data.toBytes(), type.get());
        } catch (JacksonException e) {
            return unreadable(
                    record, "its data is not a valid " + envelope.getType() + " at '" + e.getPathReference() + "'");
        }
        if (message == null) {
            return unreadable(record, "it has no data");
        }
        // Two replicas would otherwise each decide for the same cluster.
        return topics.partitionFor(message.partitionKey()) == record.partition()
                ? new Entry.Value(message)
                : unreadable(record, "it is not in its cluster's partition");
    }

    private static Entry unreadable(ConsumerRecord<?, ?> record, String problem) {
        return new Entry.Unreadable(record.topic(), record.partition(), record.offset(), problem);
    }
}
