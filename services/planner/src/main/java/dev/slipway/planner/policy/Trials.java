package dev.slipway.planner.policy;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.policy.UpgradePolicyBuilder;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts how long a policy's clusters have run each release. */
final class Trials {
    private static final int MAX_TRIALS = 50;

    private Trials() {}

    /** The time counts while a healthy cluster runs only that release, and the policy has no more upgrading to it to do. */
    static void update(MutablePolicies state, UpgradePolicy policy) {
        Set<Version> running = new HashSet<>();
        Set<Version> unfinished = new HashSet<>();
        for (PolicyCluster known : state.clustersOf(policy.name())) {
            Cluster cluster = requireNonNull(state.input().clusters().get(known.clusterId()));
            if (cluster.problem() == null
                    && cluster.nodes().versions().size() == 1
                    && cluster.nodes().ready() == cluster.nodes().total()) {
                running.addAll(cluster.versions());
            }
            boolean due = known.state() == PolicyCluster.State.BEHIND || known.state() == PolicyCluster.State.UPGRADING;
            if (due && cluster.problem() == null && known.target() != null && !cluster.hasReached(known.target())) {
                unfinished.add(known.target().asReported());
            }
        }
        // A cluster that the release has cut off is active or failed, and so still counts here.
        state.campaignOf(policy).stream()
                .flatMap(campaign -> campaign.members().stream())
                .filter(member ->
                        ClusterTargets.isUnderWay(member) && member.state() != CampaignMember.State.STRAGGLING)
                .forEach(member -> unfinished.add(
                        Version.parse(requireNonNull(member.version())).asReported()));
        running.removeAll(unfinished);
        Map<Version, UpgradePolicy.Trial> trials = new HashMap<>();
        running.forEach(version -> trials.put(version, new UpgradePolicy.Trial(version, Duration.ZERO, state.now())));
        for (UpgradePolicy.Trial trial : policy.trials()) {
            boolean counts = running.contains(trial.version());
            trials.put(
                    trial.version(),
                    counts == (trial.since() != null)
                            ? trial
                            : new UpgradePolicy.Trial(
                                    trial.version(), trial.lengthAt(state.now()), counts ? state.now() : null));
        }
        List<UpgradePolicy.Trial> kept = trials.values().stream()
                .sorted(Comparator.comparing(
                                (UpgradePolicy.Trial trial) -> trial.version().toString(), Version.TEXT_ORDER)
                        .reversed())
                .limit(MAX_TRIALS)
                .toList();
        if (!kept.equals(policy.trials())) {
            state.put(UpgradePolicyBuilder.builder(policy).trials(kept).build());
            // The rings that follow have chosen their releases from the earlier figures.
            state.hasReached(state.now().plusMillis(1));
        }
    }
}
