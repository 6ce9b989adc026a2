package dev.slipway.contracts.event;

import dev.slipway.contracts.fleet.Cluster;
import java.time.Instant;

/** Names one state of a cluster's record. Revisions are compared only within one stay in the inventory, so it takes both. */
public record Edition(Instant addedAt, long revision) {

    public static Edition of(Cluster cluster) {
        return new Edition(cluster.addedAt(), cluster.revision());
    }
}
