package dev.slipway.planner.policy;

import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.protocol.task.ChannelQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a decision about the policies reads apart from its own state. It comes from caches, and may be stale.
 *
 * @param standby whether no campaign may be started yet
 * @param pollInterval how often each channel is resolved, and how long a cluster waits after a campaign that did not upgrade it
 * @param versionRules the built-in rules together with those of the installation's file
 * @param clusters the inventory, by id
 * @param rollouts finds the rollouts of the cluster with this id
 * @param campaigns finds a campaign by its id
 */
public record PolicyInput(
        Instant now,
        boolean standby,
        Duration pollInterval,
        FleetRules rules,
        VersionRules versionRules,
        Map<String, Cluster> clusters,
        Function<String, List<Rollout>> rollouts,
        Function<String, Optional<CampaignDetail>> campaigns,
        List<ChannelQuery.Answer> answers) {}
