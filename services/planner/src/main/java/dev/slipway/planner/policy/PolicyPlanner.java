package dev.slipway.planner.policy;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.policy.PolicyClusterBuilder;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.protocol.command.CommandAdmission;
import dev.slipway.protocol.command.PolicyPlannerCommand;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes every decision about the upgrade policies, as a pure function. {@link #decide} has these phases:
 *
 * <p>1. Apply the command, so that a pin or a removal takes effect before anything starts.
 *
 * <p>2. Take in the campaigns that have ended, and pin clusters. A pin can rule out a release, so this comes before any is chosen.
 *
 * <p>3. Choose each cluster's target from what the channels have named.
 *
 * <p>4. Count how long each policy has run each release, for the rings that follow it.
 *
 * <p>5. Start a campaign for each policy that has none and has clusters to upgrade.
 *
 * <p>A policy touches no cluster. It starts campaigns as an operator would, in the transaction that records them, and so every limit, freeze and preflight applies.
 */
public final class PolicyPlanner {
    /** The result of one decision, to be committed in one transaction. */
    public record Decision(
            PolicyState state,
            List<Message> messages,
            @Nullable Instant requeueAt) {}

    private PolicyPlanner() {}

    public static Decision decide(PolicyState stored, PolicyInput input, @Nullable PolicyPlannerCommand command) {
        MutablePolicies state = new MutablePolicies(stored, input);
        CommandAdmission admission = new CommandAdmission("planner", stored.answered());
        if (command != null) {
            PolicyCommandHandler.apply(state, admission, command);
        }
        PolicyCampaigns campaigns = new PolicyCampaigns(state);
        state.policies().forEach(campaigns::finishIfEnded);
        Map<String, List<Cluster>> selected = selectClusters(state);
        ChannelTracker channels = new ChannelTracker(state, stored.channels());
        for (UpgradePolicy policy : state.policies()) {
            new ClusterTargets(state, policy, new ReleaseChooser(state, channels, policy))
                    .update(selected.getOrDefault(policy.name(), List.of()));
        }
        state.policies().forEach(policy -> Trials.update(state, policy));
        if (!input.standby()) {
            state.policies().forEach(campaigns::advance);
        }
        return new Decision(
                new PolicyState(
                        state.policies(),
                        state.clusters(),
                        channels.histories(),
                        channels.queries(),
                        admission.answeredIds()),
                state.messages(),
                state.requeueAt());
    }

    /** Returns the clusters by the name of the first policy that selects each, and pins those that need it. */
    private static Map<String, List<Cluster>> selectClusters(MutablePolicies state) {
        Map<String, List<Cluster>> selected = new HashMap<>();
        Set<String> covered = new HashSet<>();
        for (Cluster cluster : new TreeMap<>(state.input().clusters()).values()) {
            state.policiesSelecting(cluster).stream().findFirst().ifPresent(policy -> {
                selected.computeIfAbsent(policy.name(), unused -> new ArrayList<>())
                        .add(cluster);
                covered.add(cluster.id());
                state.put(PolicyClusterBuilder.builder(state.recordOf(cluster))
                        .clusterName(cluster.name())
                        .policy(policy.name())
                        .build());
                Pins.causeFor(state, cluster).ifPresent(cause -> state.pin(cluster, cause, Requester.SLIPWAY));
            });
        }
        state.clusters().stream()
                .filter(known -> !covered.contains(known.clusterId()))
                .forEach(state::removeUnlessPinned);
        return selected;
    }
}
