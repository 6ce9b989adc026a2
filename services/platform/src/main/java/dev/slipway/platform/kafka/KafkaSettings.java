package dev.slipway.platform.kafka;

import java.util.Map;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code slipway.kafka}.
 *
 * @param partitions for topics that do not exist yet. It bounds how many replicas of a service have work
 * @param replicationFactor for topics that do not exist yet; -1 takes the broker's default
 * @param properties ordinary Kafka client properties, given to every client
 */
public record KafkaSettings(
        @DefaultValue("127.0.0.1:9092") String bootstrapServers,
        @DefaultValue("slipway") String topicPrefix,
        @DefaultValue("12") int partitions,
        @DefaultValue("-1") short replicationFactor,
        @DefaultValue Map<String, String> properties) {

    /** Leaves out the client properties, which may hold a password. */
    @Override
    public String toString() {
        return topicPrefix + ".* on " + bootstrapServers;
    }
}
