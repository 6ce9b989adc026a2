package dev.slipway.planner.campaign;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.planner.rollout.ClusterSettings;
import dev.slipway.planner.rollout.ScheduleBlock;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Tells which clusters a maintenance window or a freeze blocks at one moment. Most fleets have few distinct policies,
 * so each is evaluated once.
 */
final class ClusterWindows {
    private final RolloutSpec rollout;
    private final Instant now;
    private final Map<Policy, Optional<ScheduleBlock>> known = new HashMap<>();

    ClusterWindows(RolloutSpec rollout, Instant now) {
        this.rollout = rollout;
        this.now = now;
    }

    /** Returns empty if the cluster may start now. */
    Optional<ScheduleBlock> scheduleBlockOf(Cluster cluster) {
        return known.computeIfAbsent(
                cluster.policy(),
                policy -> ScheduleBlock.at(
                        policy,
                        ClusterSettings.inLocalTime(rollout, policy)
                                .effectiveGroups()
                                .getFirst(),
                        now));
    }
}
