package dev.slipway.platform.kafka;

import dev.slipway.contracts.Topic;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Utils;

/** One installation's topics as they are on the broker. */
public record Topics(String prefix, int partitions) {

    private static final Duration EVENT_RETENTION = Duration.ofDays(365);
    private static final Duration LOG_RETENTION = Duration.ofDays(7);
    private static final int DESCRIBE_ATTEMPTS = 100;

    /** Creates the topics that are missing. Every service does, so they may start in any order. */
    static Topics ensure(Admin admin, KafkaSettings settings) throws ExecutionException, InterruptedException {
        Set<String> present = admin.listTopics().names().get();
        Map<Boolean, List<Topic>> topics = Arrays.stream(Topic.values())
                .collect(Collectors.partitioningBy(topic -> present.contains(topic.nameUnder(settings.topicPrefix()))));
        List<Topic> existing = topics.getOrDefault(true, List.of());
        List<Topic> missing = topics.getOrDefault(false, List.of());
        // A topic that a later release adds has to match those that are there, whatever the setting says by then.
        int partitions = existing.isEmpty() ? settings.partitions() : partitionsOf(admin, settings, existing);
        if (missing.isEmpty()) {
            return new Topics(settings.topicPrefix(), partitions);
        }
        List<NewTopic> wanted = missing.stream()
                .map(topic -> new NewTopic(
                                topic.nameUnder(settings.topicPrefix()), partitions, settings.replicationFactor())
                        .configs(retention(topic)))
                .toList();
        for (KafkaFuture<Void> creation : admin.createTopics(wanted).values().values()) {
            try {
                creation.get();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                    throw e;
                }
            }
        }
        return new Topics(settings.topicPrefix(), partitionsOf(admin, settings, List.of(Topic.values())));
    }

    public String nameOf(Topic topic) {
        return topic.nameUnder(prefix);
    }

    public TopicPartition partition(Topic topic, int partition) {
        return new TopicPartition(nameOf(topic), partition);
    }

    /** The partition that the Java client would pick for this key. */
    public int partitionFor(String partitionKey) {
        return Utils.toPositive(Utils.murmur2(partitionKey.getBytes(StandardCharsets.UTF_8))) % partitions;
    }

    Topic named(String name) {
        return Arrays.stream(Topic.values())
                .filter(topic -> nameOf(topic).equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Map<String, String> retention(Topic topic) {
        if (topic.compacted()) {
            // Only closed segments are compacted, so a day bounds how long replaced credentials stay.
            return Map.of(
                    TopicConfig.CLEANUP_POLICY_CONFIG,
                    TopicConfig.CLEANUP_POLICY_COMPACT,
                    TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG,
                    Long.toString(Duration.ofDays(1).toMillis()));
        }
        Duration kept = topic == Topic.EVENTS ? EVENT_RETENTION : LOG_RETENTION;
        return Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_DELETE,
                TopicConfig.RETENTION_MS_CONFIG,
                Long.toString(kept.toMillis()));
    }

    private static int partitionsOf(Admin admin, KafkaSettings settings, List<Topic> topics)
            throws ExecutionException, InterruptedException {
        List<String> names = topics.stream()
                .map(topic -> topic.nameUnder(settings.topicPrefix()))
                .toList();
        Map<String, Integer> counts = new TreeMap<>();
        describe(admin, names)
                .forEach((name, topic) -> counts.put(name, topic.partitions().size()));
        if (Set.copyOf(counts.values()).size() > 1) {
            throw new IllegalStateException(
                    "Slipway's topics must all have the same number of partitions, but have " + counts);
        }
        return counts.values().iterator().next();
    }

    /** A broker learns of a new topic a moment after the controller has confirmed it. */
    private static Map<String, TopicDescription> describe(Admin admin, List<String> names)
            throws ExecutionException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            try {
                return admin.describeTopics(names).allTopicNames().get();
            } catch (ExecutionException e) {
                if (attempt == DESCRIBE_ATTEMPTS || !(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
                Thread.sleep(100);
            }
        }
    }
}
