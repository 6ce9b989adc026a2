package dev.slipway.platform.kafka;

import dev.slipway.contracts.Topic;
import dev.slipway.contracts.event.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads the events topic a page at a time, oldest first. A page is bounded in events, in bytes and in how far it looks,
 * and nothing is kept between pages, so a year of events costs no more memory than a day's.
 */
public final class EventLog {

    private static final int MAX_PAGE_BYTES = 4 << 20;
    private static final int MAX_SCANNED = 50_000;

    /** An event is written a moment after its time. The rest of this allows for a clock that is wrong. */
    private static final Duration LATEST_WRITE = Duration.ofDays(1);

    /**
     * What to read.
     *
     * @param clusterId absent for all clusters
     * @param after absent for the first page
     */
    public record Query(
            @Nullable String clusterId,
            @Nullable Instant since,
            @Nullable Instant until,
            Predicate<Event> wanted,
            int limit,
            @Nullable Bookmark after) {

        boolean matches(Event event) {
            Instant at = event.about().at();
            return (since == null || !at.isBefore(since))
                    && (until == null || at.isBefore(until))
                    && wanted.test(event);
        }

        boolean endsBefore(ConsumerRecord<?, ?> record) {
            return until != null
                    && Instant.ofEpochMilli(record.timestamp())
                            .minus(LATEST_WRITE)
                            .isAfter(until);
        }
    }

    /**
     * Some events. There may be few or none, and yet a next page.
     *
     * @param unreadable how many records were passed over that may have been wanted
     * @param expiredBefore present if retention has removed events that may have been wanted; none since this time
     */
    public record Page(
            List<Event> events,
            @Nullable Bookmark next,
            int unreadable,
            @Nullable Instant expiredBefore) {}

    private final ClientConfigs configs;
    private final Topics topics;
    private final Wire wire;

    EventLog(ClientConfigs configs, Topics topics, Wire wire) {
        this.configs = configs;
        this.topics = topics;
        this.wire = wire;
    }

    /** Throws a {@link KafkaException} if the broker does not answer. */
    public Page read(Query query) {
        Map<String, Object> config = configs.reader();
        config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10);
        config.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 256 << 10);
        config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 500);
        config.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) Interleaving.PATIENCE.toMillis());
        try (var consumer = new KafkaConsumer<String, byte[]>(config)) {
            List<TopicPartition> partitions = partitionsOf(query)
                    .map(number -> topics.partition(Topic.EVENTS, number))
                    .toList();
            consumer.assign(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            Instant expiredBefore = seek(consumer, query, ends);
            return fill(new Interleaving(consumer, ends), query, expiredBefore);
        }
    }

    private Stream<Integer> partitionsOf(Query query) {
        if (query.after != null) {
            return query.after.offsets().keySet().stream();
        }
        return query.clusterId == null
                ? IntStream.range(0, topics.partitions()).boxed()
                : Stream.of(topics.partitionFor(query.clusterId));
    }

    /** Moves to the page's start, and returns up to when wanted events may have expired, if any may. */
    private static @Nullable Instant seek(KafkaConsumer<?, ?> consumer, Query query, Map<TopicPartition, Long> ends) {
        long since = query.since == null || query.after != null ? 0 : Math.max(0, query.since.toEpochMilli());
        Map<TopicPartition, Long> beginnings = consumer.beginningOffsets(ends.keySet());
        Map<TopicPartition, OffsetAndTimestamp> firsts = firstsSince(consumer, ends.keySet(), since);
        List<TopicPartition> cut = new ArrayList<>();
        beginnings.forEach((partition, beginning) -> {
            OffsetAndTimestamp first = firsts.get(partition);
            long wanted = query.after != null
                    ? query.after.offsets().getOrDefault(partition.partition(), 0L)
                    : first != null ? first.offset() : ends.getOrDefault(partition, beginning);
            consumer.seek(partition, Math.max(beginning, wanted));
            if (beginning > (query.after == null ? 0 : wanted)) {
                cut.add(partition);
            }
        });
        Map<TopicPartition, OffsetAndTimestamp> oldest = firstsSince(consumer, cut, 0);
        return cut.stream()
                .map(partition -> Optional.ofNullable(oldest.get(partition))
                        .map(first -> Instant.ofEpochMilli(first.timestamp()))
                        .orElseGet(Instant::now))
                .max(Comparator.naturalOrder())
                .filter(kept -> query.since == null || query.since.isBefore(kept))
                .orElse(null);
    }

    private static Map<TopicPartition, OffsetAndTimestamp> firstsSince(
            KafkaConsumer<?, ?> consumer, Collection<TopicPartition> partitions, long millis) {
        return consumer.offsetsForTimes(
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> millis)));
    }

    private Page fill(Interleaving records, Query query, @Nullable Instant expiredBefore) {
        List<Event> events = new ArrayList<>();
        int unreadable = 0;
        long bytes = 0;
        for (int scanned = 0;
                scanned < MAX_SCANNED && events.size() < query.limit && bytes < MAX_PAGE_BYTES;
                scanned++) {
            ConsumerRecord<String, byte[]> record = records.next();
            if (record == null) {
                break;
            }
            if (query.endsBefore(record)) {
                records.abandon(record.partition());
            } else if (query.clusterId == null || query.clusterId.equals(record.key())) {
                if (!(wire.decode(record) instanceof Entry.Value(Event event))) {
                    unreadable++;
                } else if (query.matches(event)) {
                    events.add(event);
                    bytes += record.serializedValueSize();
                }
            }
        }
        return new Page(events, records.rest(), unreadable, expiredBefore);
    }
}
