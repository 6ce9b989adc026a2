package dev.slipway.server.discovery;

import dev.slipway.client.Failure;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.server.gitops.RateLimitedTask;
import dev.slipway.server.gitops.WatchContext;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Removes a cluster whose Secret is gone, once the grace period is over and the cluster has no work. */
final class OrphanedCluster {
    private final WatchContext shared;
    private final SecretSource source;
    private final Instant removeAt;
    private final SecretEvents events;
    private final RateLimitedTask removing = new RateLimitedTask(Duration.ofSeconds(10));

    OrphanedCluster(WatchContext shared, SecretSource source, Instant removeAt) {
        this.shared = shared;
        this.source = source;
        this.removeAt = removeAt;
        this.events = new SecretEvents(shared.api(), source.namespace(), source.name(), null);
    }

    /** The gateway itself refuses to remove a cluster with an unfinished rollout or hold, but not one that a campaign has yet to finish with. */
    static Optional<String> obstacleTo(Cluster cluster, List<CampaignMember> memberships) {
        // If its Secret came back, the cluster would otherwise be upgraded without its windows and limits.
        if (!cluster.policy().equals(Policy.NONE)) {
            return Optional.of("its policy would be lost, so remove it yourself with `slipway cluster remove "
                    + cluster.name() + "`");
        }
        return memberships.stream()
                .filter(member -> member.state().isWaiting()
                        || member.state() == CampaignMember.State.ACTIVE
                        || member.state() == CampaignMember.State.SOAKING)
                .map(member -> "the campaign " + member.campaignId() + " has work for it")
                .findFirst();
    }

    void reconcile(Cluster cluster, Instant now) {
        if (!now.isBefore(removeAt) && removing.isDue(now)) {
            removing.start(shared.lanes(), "removals", () -> {
                remove(cluster)
                        .ifPresentOrElse(
                                obstacle -> events.warning(
                                        "ClusterKept",
                                        "no Secret describes " + cluster.name() + " any more, but it stays for now: "
                                                + obstacle),
                                () -> events.normal(
                                        "ClusterRemoved",
                                        cluster.name()
                                                + " was removed from Slipway's inventory; the cluster itself was not touched"));
                return true;
            });
        }
    }

    /** Returns what kept the cluster from being removed. */
    private Optional<String> remove(Cluster cluster) {
        return shared.fleet()
                .readIfSynced(() -> obstacleTo(cluster, shared.fleet().membershipsOf(cluster)))
                .orElse(Optional.of("the controller is still reading Slipway's state"))
                .or(() -> {
                    try {
                        return shared.gateways().asAdmin("its Secret " + source + " is gone", gateway -> {
                            gateway.remove(cluster.id(), false);
                            return Optional.empty();
                        });
                    } catch (Failure failure) {
                        return Optional.of(failure.message());
                    }
                });
    }
}
