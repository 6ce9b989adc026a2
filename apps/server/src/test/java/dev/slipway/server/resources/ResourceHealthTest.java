package dev.slipway.server.resources;

import static dev.slipway.server.resources.Fleet.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.server.gitops.FleetView;
import dev.slipway.server.resources.Health.Phase;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourceHealthTest {
    private static final Health OUTAGE = Health.of(Phase.PROGRESSING, "ServiceUnavailable", "no answer");

    @ParameterizedTest
    @CsvSource({
        "QUEUED,, PROGRESSING, Queued, Reconciling",
        "RUNNING, WINDOW_CLOSED, PROGRESSING, WindowClosed, Reconciling",
        "RUNNING, APPROVAL_NEEDED, SUSPENDED, ApprovalNeeded, Reconciling",
        "PAUSED, OPERATOR_REQUEST, SUSPENDED, Paused, Reconciling",
        "PAUSED, VERSION_DENIED, STALLED, VersionDenied, Stalled",
        "ABORTED, OPERATOR_REQUEST, STALLED, Aborted, Stalled",
        "SUCCEEDED,, READY, Succeeded, Ready"
    })
    void exactlyOneConditionIsTrue(
            Rollout.State state, @Nullable ReasonCode why, Phase phase, String reason, String condition) {
        Health health = WorkHealth.of(Fleet.rollout(state, why, 0));
        ResourceStatus status = ResourceStatus.NONE.next(health, 4, NOW);

        assertThat(health.phase()).isEqualTo(phase);
        assertThat(status.observedGeneration()).isEqualTo(4);
        assertThat(status.progress()).isEqualTo("1/3");
        assertThat(status.conditions().getFirst().type()).isEqualTo("Ready");
        assertThat(status.conditions())
                .filteredOn(each -> each.status().equals("True"))
                .extracting(ResourceStatus.Condition::type, ResourceStatus.Condition::reason)
                .containsExactly(tuple(condition, reason));
    }

    @Test
    void aStatusThatWasStoredIsNotChangedByTimeAlone() {
        ResourceStatus first = ResourceStatus.NONE.next(OUTAGE, 1, NOW.plusMillis(123));
        ResourceStatus stored = ResourceStatus.read(Json.MAPPER.convertValue(first, Map.class));

        assertThat(stored.next(OUTAGE, 1, NOW.plusSeconds(60))).isEqualTo(first);
        assertThat(stored.next(Health.of(Phase.STALLED, "Failed", "it failed"), 1, NOW.plusSeconds(60))
                        .conditions())
                .extracting(ResourceStatus.Condition::lastTransitionTime)
                .containsExactly(NOW, NOW.plusSeconds(60));
        assertThat(ResourceStatus.read(Map.of("conditions", List.of(Map.of("type", "Ready")))))
                .isEqualTo(ResourceStatus.NONE);
    }

    @Test
    void anEarlierRunSpeaksOnlyForItsOwnGenerationAndOwner() {
        Rollout done = Fleet.rollout(Rollout.State.SUCCEEDED, null, 0);
        ResourceStatus ready = ResourceStatus.NONE.next(WorkHealth.of(done), 1, NOW);
        Health upToDate = Health.of(Phase.READY, "UpToDate", "nothing to do");

        assertThat(health(1, ready, done, null)).contains(WorkHealth.of(done));
        assertThat(health(1, ready, done, new Outcome.Unanswered(OUTAGE))).contains(WorkHealth.of(done));
        assertThat(health(1, ready, done, new Outcome.Settled(upToDate))).contains(WorkHealth.of(done));
        assertThat(health(2, ready, done, null)).isEmpty();
        assertThat(health(2, ready, done, new Outcome.Unanswered(OUTAGE))).contains(OUTAGE);
        assertThat(health(2, ready, done, new Outcome.Settled(upToDate))).contains(upToDate);
        assertThat(health(
                        1, ready, Fleet.rollout(new Requester("alice", null), Rollout.State.SUCCEEDED, null, 0), null))
                .isEmpty();
    }

    @Test
    void aPolicyIsReadyOnlyOnceEverySelectedClusterIsCurrent() {
        var policy = new UpgradePolicy(
                "p",
                UpgradePolicySpec.withDefaults("p", Fleet.campaignSpec("v1.33.7+k3s1"), null, null, null),
                Requester.SLIPWAY,
                NOW,
                null,
                0,
                List.of());
        Function<PolicyCluster.State, List<PolicyCluster>> one = state -> List.of(new PolicyCluster(
                "id", "edge", "p", state, null, Reason.of(ReasonCode.CLUSTER_PINNED, "why"), null, null, null, null));

        assertThat(WorkHealth.of(policy, one.apply(PolicyCluster.State.CURRENT), null, 1)
                        .phase())
                .isEqualTo(Phase.READY);
        assertThat(WorkHealth.of(policy, one.apply(PolicyCluster.State.CURRENT), null, 2)
                        .phase())
                .isEqualTo(Phase.PROGRESSING);
        assertThat(WorkHealth.of(policy, one.apply(PolicyCluster.State.BEHIND), null, 1)
                        .phase())
                .isEqualTo(Phase.PROGRESSING);
        assertThat(WorkHealth.of(policy, one.apply(PolicyCluster.State.PINNED), null, 1))
                .isEqualTo(new Health(Phase.STALLED, "ClusterPinned", "edge: why", null, "0/1"));
        assertThat(WorkHealth.of(
                                policy,
                                one.apply(PolicyCluster.State.UPGRADING),
                                Fleet.campaign(Campaign.State.HALTED),
                                1)
                        .phase())
                .isEqualTo(Phase.STALLED);
    }

    @Test
    void aCampaignIsADowngradeIfAllItsClustersAreAheadOrItTookOneThere() {
        CampaignSpec spec = Fleet.campaignSpec("v1.33.5+k3s1");
        Cluster ahead = Fleet.cluster("canary", "v1.33.7+k3s1");
        Cluster level = Fleet.cluster("edge", "v1.33.5+k3s1");
        List<Version> installed = List.of(Version.parse("v1.33.7+k3s1"));

        assertThat(CampaignDowngrade.refusalOf(spec, List.of(ahead), List.of())).isPresent();
        assertThat(CampaignDowngrade.refusalOf(spec, List.of(ahead, level), installed))
                .isPresent();
        assertThat(CampaignDowngrade.refusalOf(spec, List.of(ahead, level), List.of()))
                .isEmpty();
        assertThat(CampaignDowngrade.refusalOf(spec, List.of(level), installed)).isEmpty();
    }

    private static Optional<Health> health(
            long generation, ResourceStatus status, Rollout rollout, @Nullable Outcome outcome) {
        CustomResource resource = Fleet.resource(ResourceKind.ROLLOUT, generation, status);
        FleetView fleet = Fleet.of(rollout);
        return new ResourceHealth(resource, Fleet.NAME, fleet)
                .of(outcome, OwnedWork.of(resource.id(), Fleet.NAME, fleet));
    }
}
