package dev.slipway.contracts.rollout;

import dev.slipway.contracts.MessageText;
import java.time.Duration;

/**
 * What one rollout, or several together, did to the workloads.
 *
 * @param outages how often a workload lost its last ready pod on a node that the rollout had out of service
 * @param ongoing how many of those outages had not ended when they were last observed
 * @param downtime the time without a ready pod, summed over the workloads
 * @param pods how many pods were moved. A replacement that is moved again does not count again
 * @param unobserved for how long the pods were not watched while a node was out or an outage was ongoing. Outages and evictions in that time may be missing
 */
public record DisruptionTotals(
        int outages, int ongoing, Duration downtime, int pods, int evictions, Duration unobserved) {
    public static final DisruptionTotals NONE = new DisruptionTotals(0, 0, Duration.ZERO, 0, 0, Duration.ZERO);

    public static DisruptionTotals unobservedFor(Duration time) {
        return new DisruptionTotals(0, 0, Duration.ZERO, 0, 0, time);
    }

    public DisruptionTotals plus(DisruptionTotals other) {
        return new DisruptionTotals(
                outages + other.outages,
                ongoing + other.ongoing,
                downtime.plus(other.downtime),
                pods + other.pods,
                evictions + other.evictions,
                unobserved.plus(other.unobserved));
    }

    /** Whether the pods were unobserved for long enough to mention it. */
    public boolean hasGap() {
        return unobserved.toSeconds() > 0;
    }

    /** Returns text such as {@code 0 outages, 143 pods moved once}. */
    public String summary() {
        String moved = MessageText.count(pods, "pod") + " moved"
                + (pods == 0 ? "" : evictions == pods ? " once" : " in " + MessageText.count(evictions, "eviction"));
        return MessageText.count(outages, "outage")
                + (hasGap() ? " seen" : "")
                + (outages == 0
                        ? ""
                        : " (" + describe(downtime) + " without a ready pod"
                                + (ongoing == 0 ? "" : ", " + ongoing + " not over") + ")")
                + ", " + moved
                + (hasGap() ? "; not observed for " + describe(unobserved) : "");
    }

    /** Rounds to seconds, and never shows an outage as {@code 0s}. */
    static String describe(Duration time) {
        return time.toSeconds() == 0 ? "under 1s" : MessageText.elapsed(time.plusMillis(500));
    }
}
