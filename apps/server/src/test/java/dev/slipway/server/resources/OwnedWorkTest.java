package dev.slipway.server.resources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rollout.Rollout;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnedWorkTest {
    @Test
    void aRolloutIsPausedAndIsAbortedOnlyOnceNoNodeIsInProgress() {
        assertThat(steps(ResourceKind.ROLLOUT, Fleet.rollout(Rollout.State.RUNNING, null, 1)))
                .containsExactly(new OwnedWork.ControlRollout("r-1", new RolloutControl.Pause()));
        assertThat(steps(ResourceKind.ROLLOUT, Fleet.rollout(Rollout.State.PAUSED, null, 1)))
                .isEmpty();
        assertThat(steps(ResourceKind.ROLLOUT, Fleet.rollout(Rollout.State.PAUSED, null, 0)))
                .containsExactly(new OwnedWork.ControlRollout("r-1", new RolloutControl.Abort()));
        assertThat(steps(ResourceKind.ROLLOUT, Fleet.rollout(Rollout.State.ABORTING, null, 0)))
                .isEmpty();
    }

    @Test
    void aCampaignIsAbortedOnlyOnceItsRolloutsHaveStopped() {
        Requester member = new Requester(Fleet.OWNER, null).withCampaign("c-1");
        Campaign paused = Fleet.campaign(Campaign.State.PAUSED);

        assertThat(steps(ResourceKind.CAMPAIGN, Fleet.campaign(Campaign.State.RUNNING)))
                .containsExactly(new OwnedWork.ControlCampaign("c-1", new CampaignControl.Pause()));
        assertThat(steps(ResourceKind.CAMPAIGN, paused, Fleet.rollout(member, Rollout.State.RUNNING, null, 0)))
                .isEmpty();
        assertThat(steps(ResourceKind.CAMPAIGN, paused, Fleet.rollout(member, Rollout.State.PAUSED, null, 1)))
                .isEmpty();
        assertThat(steps(ResourceKind.CAMPAIGN, paused, Fleet.rollout(member, Rollout.State.PAUSED, null, 0)))
                .containsExactly(new OwnedWork.ControlCampaign("c-1", new CampaignControl.Abort()));
    }

    @Test
    void aChangedGrantDoesNotRunAnAbortedCampaignAgainButAChangedResourceDoes() {
        Campaign aborted = Fleet.campaign(Campaign.State.ABORTED);
        OwnedWork owned = new OwnedWork(List.of(), List.of(aborted), List.of(), null);
        ResourceStatus status = new ResourceStatus(1, null, aborted.id(), null, List.of());
        CampaignSpec narrowed = aborted.spec().restrictedTo(Selector.parse("team=retail"));

        assertThat(owned.stoppedUnderAnotherGrant(Fleet.resource(ResourceKind.CAMPAIGN, 1, status), narrowed))
                .hasValue(aborted);
        assertThat(owned.stoppedUnderAnotherGrant(Fleet.resource(ResourceKind.CAMPAIGN, 2, status), narrowed))
                .isEmpty();
        assertThat(owned.stoppedUnderAnotherGrant(Fleet.resource(ResourceKind.CAMPAIGN, 1, status), aborted.spec()))
                .isEmpty();
    }

    @Test
    void workOfTheSameNameThatSomeoneElseAskedForIsLeftAlone() {
        for (Requester other : List.of(
                new Requester("alice", null),
                new Requester("api-token:namespace.retail-2.0123456789", null),
                new Requester(Fleet.OWNER, null, null, true, null))) {
            assertThat(steps(ResourceKind.ROLLOUT, Fleet.rollout(other, Rollout.State.RUNNING, null, 0)))
                    .isEmpty();
        }
    }

    @Test
    void aPolicyIsRemovedOnceItsCampaignHasStoppedAndBeforeThatIsAborted() {
        var policy = new UpgradePolicy(
                "p",
                UpgradePolicySpec.withDefaults("p", Fleet.campaignSpec("v1.33.7+k3s1"), null, null, null),
                Requester.SLIPWAY,
                Fleet.NOW,
                null,
                0,
                List.of());

        assertThat(new OwnedWork(List.of(), List.of(Fleet.campaign(Campaign.State.RUNNING)), List.of(), policy)
                        .stepsToEnd())
                .containsExactly(new OwnedWork.ControlCampaign("c-1", new CampaignControl.Pause()));
        assertThat(new OwnedWork(List.of(), List.of(Fleet.campaign(Campaign.State.PAUSED)), List.of(), policy)
                        .stepsToEnd())
                .containsExactly(new OwnedWork.RemovePolicy("p"));
    }

    @Test
    void longNamesFitAndStayDistinct() {
        String first = new CustomResource.Id(ResourceKind.POLICY, "retail", "a".repeat(252) + "1").workName();
        String second = new CustomResource.Id(ResourceKind.POLICY, "retail", "a".repeat(252) + "2").workName();

        assertThat(UpgradePolicySpec.withDefaults(first, Fleet.campaignSpec("v1.33.7+k3s1"), null, null, null)
                        .name())
                .startsWith("retail.a")
                .isNotEqualTo(second);
    }

    @Test
    void anEmptySelectorGrantsNothing() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NamespaceGrant.operator("retail", " "))
                .withMessageContaining("write * for every cluster");
        assertThat(NamespaceGrant.operator("retail", "*").clusters()).isEqualTo(Selector.EVERYTHING);
    }

    private static List<OwnedWork.Step> steps(ResourceKind kind, StateRecord... records) {
        return OwnedWork.of(Fleet.resource(kind, 1, ResourceStatus.NONE).id(), Fleet.NAME, Fleet.of(records))
                .stepsToEnd();
    }
}
