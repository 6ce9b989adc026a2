package dev.slipway.platform.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Merges partitions by time, each in its own order and up to its given end. It holds one poll of each at most. */
final class Interleaving {

    static final Duration PATIENCE = Duration.ofSeconds(20);

    private final KafkaConsumer<String, byte[]> consumer;
    private final SortedMap<Integer, Lane> lanes = new TreeMap<>();

    private record Lane(TopicPartition partition, long end, Deque<ConsumerRecord<String, byte[]>> waiting) {}

    Interleaving(KafkaConsumer<String, byte[]> consumer, Map<TopicPartition, Long> ends) {
        this.consumer = consumer;
        ends.forEach(
                (partition, end) -> lanes.put(partition.partition(), new Lane(partition, end, new ArrayDeque<>())));
    }

    /** Null after the last. */
    @Nullable
    ConsumerRecord<String, byte[]> next() {
        refill();
        return lanes.values().stream()
                .map(Lane::waiting)
                .min(Comparator.comparingLong(waiting -> waiting.getFirst().timestamp()))
                .map(Deque::removeFirst)
                .orElse(null);
    }

    void abandon(int partition) {
        lanes.remove(partition);
    }

    /** Null if nothing is left. */
    @Nullable
    Bookmark rest() {
        refill();
        SortedMap<Integer, Long> offsets = new TreeMap<>();
        lanes.forEach(
                (number, lane) -> offsets.put(number, lane.waiting.getFirst().offset()));
        return offsets.isEmpty() ? null : new Bookmark(offsets);
    }

    /** Afterwards every lane has a record waiting; those that are at their end are gone. */
    private void refill() {
        Instant deadline = Instant.now().plus(PATIENCE);
        for (List<TopicPartition> empty = empty(); !empty.isEmpty(); empty = empty()) {
            if (Instant.now().isAfter(deadline)) {
                throw new KafkaException("the broker stopped answering while events were read");
            }
            consumer.pause(consumer.assignment());
            consumer.resume(empty);
            for (ConsumerRecord<String, byte[]> record : consumer.poll(Duration.ofMillis(20))) {
                Lane lane = lanes.get(record.partition());
                if (lane != null && record.offset() < lane.end) {
                    lane.waiting.add(record);
                }
            }
        }
    }

    private List<TopicPartition> empty() {
        lanes.values().removeIf(lane -> lane.waiting.isEmpty() && consumer.position(lane.partition) >= lane.end);
        return lanes.values().stream()
                .filter(lane -> lane.waiting.isEmpty())
                .map(Lane::partition)
                .toList();
    }
}
