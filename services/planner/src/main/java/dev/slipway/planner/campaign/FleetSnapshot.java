package dev.slipway.planner.campaign;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.task.ChannelQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The input of a campaign's decision. Its clusters and rollouts come from a cache, and may be stale.
 *
 * @param watchingSince when this replica took over the campaign
 * @param standby whether nothing may be started yet
 * @param clusters the inventory, by id
 * @param rollouts finds a rollout by its {@link Rollout#key()}
 * @param busyClusters finds the ids of the clusters that have an unfinished rollout
 * @param firstNodeFailure finds why the first failed node of a rollout failed
 * @param usesSqlite whether the cluster with this id is known to store its data in SQLite, and so has no etcd
 */
public record FleetSnapshot(
        Instant now,
        Instant watchingSince,
        boolean standby,
        JobPolicy jobPolicy,
        VersionRules versionRules,
        Map<String, Cluster> clusters,
        Function<String, Optional<Rollout>> rollouts,
        Supplier<Set<String>> busyClusters,
        Function<Rollout, Optional<Reason>> firstNodeFailure,
        Predicate<String> usesSqlite,
        List<ChannelQuery.Answer> channels,
        FleetRules rules) {
    /** How long the inventory may need to reconnect to a cluster: twice its longest backoff. */
    static final Duration RECONNECT_TIME = Duration.ofMinutes(1);

    public FleetSnapshot {
        versionRules = rules.addedTo(versionRules);
    }

    Optional<Cluster> clusterOf(CampaignMember member) {
        return Optional.ofNullable(clusters.get(member.clusterId()));
    }

    Optional<Rollout> rolloutOf(CampaignMember member) {
        return Optional.ofNullable(member.rolloutId()).flatMap(id -> rollouts.apply(member.clusterId() + "/" + id));
    }

    /** Returns why the cluster is unavailable, if it is. */
    Optional<Reason> unavailability(CampaignMember member) {
        return clusterOf(member)
                .map(cluster -> Optional.ofNullable(cluster.problem()).map(Wait::reason))
                .orElseGet(
                        () -> Optional.of(Reason.of(ReasonCode.CLUSTER_REMOVED, "the cluster is not in the inventory")
                                .withRemedy("add it again with `slipway cluster add`")));
    }
}
