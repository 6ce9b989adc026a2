package dev.slipway.simulator.cluster;

import java.time.Duration;

/**
 * How long things take on a simulated node.
 *
 * @param restart how long the node is NotReady when its service restarts
 * @param podStart from a pod's arrival on the node until its containers run
 * @param mirrorPodLag from the kubelet's return until RKE2's static pods run the new version
 * @param leaseRenewal the time between two renewals of the node's Lease
 */
public record Timing(Duration restart, Duration podStart, Duration mirrorPodLag, Duration leaseRenewal) {

    /** Long enough for a watch to show every stage, and no longer. */
    public static final Timing QUICK =
            new Timing(Duration.ofMillis(300), Duration.ZERO, Duration.ofMillis(200), Duration.ofSeconds(10));

    public Timing {
        if (!leaseRenewal.isPositive()) {
            throw new IllegalArgumentException("The time between Lease renewals must be above zero: " + leaseRenewal);
        }
    }
}
