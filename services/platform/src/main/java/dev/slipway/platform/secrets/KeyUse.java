package dev.slipway.platform.secrets;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.internal.Sealed;
import dev.slipway.platform.kafka.Entry;
import dev.slipway.platform.kafka.Kafka;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How many of a topic's present documents one key has sealed. Counting takes no key. */
public record KeyUse(String keyId, String topic, long records) {

    /** In the order of key and topic. */
    public static List<KeyUse> survey(Kafka kafka) {
        Map<Entry.Tombstone, List<Sealed>> latest = new HashMap<>();
        kafka.replay(
                SealedParts.TOPICS.stream()
                        .flatMap(topic -> IntStream.range(0, kafka.topics().partitions())
                                .mapToObj(number -> kafka.topics().partition(topic, number)))
                        .toList(),
                records -> records.stream().map(kafka.wire()::decode).forEach(entry -> {
                    if (entry instanceof Entry.Tombstone gone) {
                        latest.remove(gone);
                    } else if (entry instanceof Entry.Value(Document document)) {
                        latest.put(Entry.Tombstone.of(document), SealedParts.of(document));
                    }
                }));
        return latest.entrySet().stream()
                .flatMap(document -> document.getValue().stream()
                        .map(Sealed::keyId)
                        .distinct()
                        .map(id -> Map.entry(
                                id, kafka.topics().nameOf(document.getKey().topic()))))
                .collect(Collectors.groupingBy(use -> use, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> new KeyUse(count.getKey().getKey(), count.getKey().getValue(), count.getValue()))
                .sorted(Comparator.comparing(KeyUse::keyId).thenComparing(KeyUse::topic))
                .toList();
    }
}
