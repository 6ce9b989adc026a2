package dev.slipway.contracts;

/** The present state of one thing, on a compacted topic. A tombstone under the same key says that it is gone. */
public interface Document extends Message {

    String clusterId();

    /** The cluster's id, alone or followed by a slash and more, so that even a tombstone tells its cluster. */
    @Override
    String key();

    @Override
    default String partitionKey() {
        return clusterId();
    }
}
