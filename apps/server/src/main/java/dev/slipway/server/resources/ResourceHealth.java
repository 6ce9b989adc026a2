package dev.slipway.server.resources;

import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.server.gitops.FleetView;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what a resource's status should say, from the answer to its request and from the fleet's records. */
record ResourceHealth(CustomResource resource, String workName, FleetView fleet) {
    /** Returns empty if the status should stay as it is. The outcome is null until this process has had an answer. */
    Optional<Health> of(@Nullable Outcome outcome, OwnedWork owned) {
        return switch (outcome) {
            case null -> earlierRun(owned);
            case Outcome.Started(String id) -> run(fleet.rolloutsNamed(workName), fleet.campaignsNamed(workName), id);
            case Outcome.Settled(Health health) ->
                earlierRun(owned).filter(run -> run.phase() == health.phase()).or(() -> Optional.of(health));
            case Outcome.PolicySet(UpgradePolicySpec spec) ->
                fleet.policiesNamed(workName).stream()
                        .filter(policy -> policy.spec().equals(spec))
                        .findFirst()
                        .map(policy -> ofPolicy(policy, owned));
            case Outcome.Refused(Health health) -> Optional.of(health);
            case Outcome.Invalid(Health health) -> Optional.of(health);
            case Outcome.Unanswered(Health health) -> resource.isObserved() ? earlierRun(owned) : Optional.of(health);
        };
    }

    private Optional<Health> earlierRun(OwnedWork owned) {
        return Optional.ofNullable(resource.status().id())
                .filter(id -> resource.isObserved() && resource.id().kind() != ResourceKind.POLICY)
                .flatMap(id -> run(owned.rollouts(), owned.campaigns(), id));
    }

    private static Optional<Health> run(List<Rollout> rollouts, List<Campaign> campaigns, String id) {
        return Stream.concat(
                        rollouts.stream()
                                .filter(rollout -> rollout.id().equals(id))
                                .map(WorkHealth::of),
                        campaigns.stream()
                                .filter(campaign -> campaign.id().equals(id))
                                .map(WorkHealth::of))
                .findFirst();
    }

    private Health ofPolicy(UpgradePolicy policy, OwnedWork owned) {
        return WorkHealth.of(
                policy, fleet.clustersOf(policy), owned.unfinishedCampaign().orElse(null), (int)
                        fleet.clusters().stream()
                                .filter(policy.spec().campaign()::selects)
                                .count());
    }
}
