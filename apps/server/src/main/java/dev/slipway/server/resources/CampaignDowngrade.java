package dev.slipway.server.resources;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Notices a revert in git. A campaign leaves the clusters that are ahead of it alone, and so would report the revert as done. */
final class CampaignDowngrade {
    private CampaignDowngrade() {}

    /**
     * Refuses the spec if all its clusters are beyond its version, or if an earlier run has taken one there.
     *
     * @param installed the versions that the resource's earlier campaigns install
     */
    static Optional<Reason> refusalOf(CampaignSpec spec, List<Cluster> clusters, List<Version> installed) {
        List<Version> targets = Stream.concat(spec.rollout().action().target().stream(), spec.versions().stream())
                .toList();
        List<Cluster> selected = clusters.stream().filter(spec::selects).toList();
        List<Cluster> ahead = selected.stream()
                .filter(cluster -> isBeyond(cluster.versions(), targets))
                .toList();
        if (ahead.isEmpty() || (ahead.size() < selected.size() && !isBeyond(installed, targets))) {
            return Optional.empty();
        }
        return Optional.of(
                Reason.of(
                                ReasonCode.DOWNGRADE,
                                "this would be a downgrade: " + ahead.getFirst().name() + " runs "
                                        + ahead.getFirst().versions().getLast())
                        .withRemedy(
                                "give that version or a later one, or leave out the clusters that are ahead; going back takes an etcd snapshot from before the upgrade"));
    }

    private static boolean isBeyond(List<Version> versions, List<Version> targets) {
        return versions.stream()
                .anyMatch(version -> targets.stream()
                        .anyMatch(target -> target.distribution() == version.distribution()
                                && version.compareTo(target) > 0
                                && !version.equals(target.asReported())));
    }
}
