package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.PolicyDetail;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The queries of {@link FleetQueries} for upgrade policies. A limited caller sees a policy only if it has a cluster of theirs, and sees only those clusters. */
public final class PolicyQueries {
    private final FleetStore store;
    private final FleetQueries fleet;

    PolicyQueries(FleetStore store, FleetQueries fleet) {
        this.store = store;
        this.fleet = fleet;
    }

    /** Returns the policies, sorted by name. */
    public List<PolicyDetail> all() {
        return store.policiesByName
                .after("")
                .filter(this::isVisible)
                .map(this::detailOf)
                .toList();
    }

    public PolicyDetail named(String name) {
        return store.policiesByName
                .at(name)
                .filter(this::isVisible)
                .findFirst()
                .map(this::detailOf)
                .orElseThrow(() -> new ApiRefusal(Reason.of(
                                ReasonCode.RULE_NOT_FOUND,
                                "no policy has the name '" + MessageText.excerpt(name, 70) + "'")
                        .withRemedy("see the known ones with: slipway policy list")));
    }

    /** Returns empty if no policy selects the cluster and it is not pinned. */
    public Optional<PolicyCluster> standingOf(Cluster cluster) {
        return store.policyClustersById.at(cluster.id()).findFirst();
    }

    boolean isVisible(UpgradePolicy policy) {
        return !fleet.isLimited() || clustersOf(policy).findAny().isPresent();
    }

    private PolicyDetail detailOf(UpgradePolicy policy) {
        return new PolicyDetail(
                policy,
                clustersOf(policy)
                        .sorted(Comparator.comparing(PolicyCluster::clusterName))
                        .toList());
    }

    private Stream<PolicyCluster> clustersOf(UpgradePolicy policy) {
        return store.policyClustersByPolicy.at(policy.name()).filter(each -> fleet.isClusterVisible(each.clusterId()));
    }
}
