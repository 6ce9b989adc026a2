package dev.slipway.contracts;

/** Anything that travels on a Slipway topic. Its class carries a {@link MessageType}. */
public interface Message {

    /** What picks the partition: the cluster's id, so that one replica of a service sees all of a cluster. */
    String partitionKey();

    /** The Kafka record's key. */
    default String key() {
        return partitionKey();
    }
}
