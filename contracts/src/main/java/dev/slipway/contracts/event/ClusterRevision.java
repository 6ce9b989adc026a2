package dev.slipway.contracts.event;

import dev.slipway.contracts.cluster.Cluster;
import java.time.Instant;

/**
 * Identifies one version of a cluster's record. Revisions can be compared only if the cluster was not removed and added
 * again in between, which {@code addedAt} shows.
 */
public record ClusterRevision(Instant addedAt, long revision) {

    public static ClusterRevision of(Cluster cluster) {
        return new ClusterRevision(cluster.addedAt(), cluster.revision());
    }
}
