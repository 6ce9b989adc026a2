package dev.slipway.planner.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.command.PolicyCommand;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.planner.TestRules;
import dev.slipway.protocol.command.PolicyPlannerCommand;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PolicyPlannerTest {
    private static final String AT_ONCE = "'minAge': 'PT0S'";
    private static final Action UPGRADE = new Action.Upgrade(Version.parse(PolicyHarness.release("33.7")), null);

    private final PolicyHarness fleet = new PolicyHarness()
            .cluster("a", "prod", "33.5", true)
            .cluster("b", "prod", "33.5", true)
            .publish("stable", "33.5");

    @Test
    void eachClusterGetsThePatchOfItsOwnMinorOnceThatIsOldEnough() {
        fleet.cluster("b", "prod", "34.1", true)
                .publish("v1.33", "33.7")
                .publish("v1.34", "34.2")
                .set("prod", "latest-patch");
        assertThat(fleet.pass(Duration.ofDays(1).minusSeconds(1)).campaigns()).isEmpty();
        assertThat(fleet.noteOf("a")).isEqualTo(ReasonCode.RELEASE_TOO_NEW);

        assertThat(fleet.pass(Duration.ofSeconds(1)).campaigns()).containsExactly("a=33.7 b=34.2");
        assertThat(fleet.starts.getFirst().request().spec().rollout().route()).isTrue();
        assertThat(fleet.succeed().pass(Duration.ofDays(3)).campaigns()).hasSize(1);
        assertThat(fleet.recordOf("a").state()).isEqualTo(PolicyCluster.State.CURRENT);
    }

    @Test
    void aNewerReleaseNeitherRestartsTheAgeOfAnOlderOneNorEndsItsCampaign() {
        fleet.set("prod", "stable");
        fleet.publish("stable", "33.6")
                .pass(Duration.ofHours(20))
                .publish("stable", "33.7")
                .pass(Duration.ofDays(3));

        assertThat(fleet.campaigns()).containsExactly("a=33.6 b=33.6");
        assertThat(fleet.succeed().campaigns()).containsExactly("a=33.6 b=33.6", "a=33.7 b=33.7");
    }

    @Test
    void aWithdrawnReleaseIsNotInstalledAndKeepsItsAge() {
        fleet.set("prod", "stable");
        fleet.publish("stable", "33.7").publish("stable", "33.5").pass(Duration.ofDays(2));
        assertThat(fleet.campaigns()).isEmpty();

        assertThat(fleet.publish("stable", "33.7").campaigns()).containsExactly("a=33.7 b=33.7");
        assertThat(fleet.succeed()
                        .publish("stable", "33.5")
                        .pass(Duration.ofDays(2))
                        .campaigns())
                .as("no downgrade")
                .hasSize(1);
    }

    @Test
    void aboveItsCeilingAPolicyFollowsTheCeilingsOwnChannel() {
        fleet.publish("stable", "35.1").publish("v1.34", "34.4").set("prod", "stable", AT_ONCE, "'maxMinor': '1.34'");

        assertThat(fleet.campaigns()).containsExactly("a=34.4 b=34.4");
    }

    @Test
    void aRingTakesAReleaseOnlyAfterTheEarlierRingHasRunItInGoodHealth() {
        fleet.cluster("s", "staging", "33.5", true).set("staging", "stable", AT_ONCE);
        fleet.set("prod", "stable", AT_ONCE, "'after': {'policy': 'staging', 'soak': 'PT10H'}");
        fleet.publish("stable", "33.7").cluster("s", "staging", "33.7", true).pass(Duration.ofDays(1));
        assertThat(fleet.campaigns()).as("its campaign has not finished").containsExactly("s=33.7");
        assertThat(fleet.noteOf("a")).isEqualTo(ReasonCode.RELEASE_UNPROVEN);

        fleet.succeed()
                .pass(Duration.ofHours(6))
                .cluster("s", "staging", "33.7", false)
                .pass(Duration.ofDays(1));
        fleet.cluster("s", "staging", "33.7", true).pass(Duration.ofHours(4).minusSeconds(1));
        assertThat(fleet.campaigns()).hasSize(1);
        assertThat(fleet.pass(Duration.ofSeconds(1)).campaigns()).endsWith("a=33.7 b=33.7");
    }

    @Test
    void aRollbackInTheEarlierRingHoldsTheReleaseBack() {
        fleet.cluster("s", "staging", "33.7", true)
                .cluster("t", "staging", "33.7", true)
                .publish("stable", "33.7")
                .set("staging", "stable", AT_ONCE);
        fleet.set("prod", "stable", AT_ONCE, "'after': {'policy': 'staging', 'soak': 'PT10H'}");

        assertThat(fleet.cluster("t", "staging", "33.5", true)
                        .pass(Duration.ofDays(2))
                        .campaigns())
                .isEmpty();
        assertThat(fleet.recordOf("a").note().message()).contains("a cluster of the policy staging is pinned over it");
    }

    @Test
    void aClusterThatJoinsOrReturnsCatchesUpAndAStragglerHoldsUpNoOther() {
        fleet.cluster("c", "prod", "31.2", false).publish("stable", "33.7").set("prod", "stable", AT_ONCE);
        fleet.cluster("b", "prod", "33.5", false)
                .campaignIs(Campaign.State.RUNNING, CampaignMember.State.SUCCEEDED, CampaignMember.State.STRAGGLING);
        assertThat(fleet.leftOut()).isEmpty();

        assertThat(fleet.cluster("c", "prod", "31.2", true).leftOut()).containsExactly("b");
        fleet.campaignIs(Campaign.State.SUCCEEDED, CampaignMember.State.SUCCEEDED, CampaignMember.State.SKIPPED)
                .succeed();
        assertThat(fleet.cluster("b", "prod", "33.5", true).campaigns())
                .containsExactly("a=33.7 b=33.7", "c=33.7", "b=33.7");
    }

    @Test
    void anAbortedCampaignPinsItsClustersAndSparesThoseThatJoinUntilSomeoneUnpins() {
        fleet.publish("stable", "33.7").set("prod", "stable", AT_ONCE);
        fleet.campaignIs(Campaign.State.ABORTED, CampaignMember.State.MISSED)
                .cluster("c", "prod", "33.5", true)
                .pass(Duration.ofDays(9));
        assertThat(fleet.campaigns()).hasSize(1);
        assertThat(fleet.noteOf("a")).isEqualTo(ReasonCode.CLUSTER_PINNED);

        fleet.ask(new PolicyCommand.Unpin(null, "prod", null, null));
        assertThat(fleet.campaigns()).endsWith("a=33.7 b=33.7 c=33.7");
    }

    static Stream<Consumer<PolicyHarness>> causesOfAPin() {
        return Stream.of(
                fleet -> fleet.rolloutEnded("a", UPGRADE, Rollout.State.ABORTED, 0),
                fleet -> fleet.rolloutEnded("a", UPGRADE, Rollout.State.SUCCEEDED, 1),
                fleet -> fleet.rolloutEnded(
                        "a",
                        new Action.Revert("w1", Version.parse(PolicyHarness.release("33.4")), null),
                        Rollout.State.SUCCEEDED,
                        0),
                fleet -> fleet.rules = TestRules.of(TestRules.denial("v1.33.6", fleet.now)),
                fleet -> fleet.cluster("a", "prod", "33.4", true),
                fleet -> fleet.ask(new PolicyCommand.Pin("a", "an audit", null)));
    }

    @ParameterizedTest
    @MethodSource("causesOfAPin")
    void aPinOutlastsNewerReleasesAndThePolicyItself(Consumer<PolicyHarness> cause) {
        fleet.cluster("a", "prod", "33.6", true).set("prod", "stable", AT_ONCE);
        cause.accept(fleet);
        fleet.settle().ask(new PolicyCommand.RemovePolicy("prod", null, null));
        fleet.set("prod", "stable", AT_ONCE);
        assertThat(fleet.publish("stable", "33.9").succeed().campaigns()).containsExactly("b=33.9");

        fleet.ask(new PolicyCommand.Unpin("a", null, null, null));
        assertThat(fleet.campaigns()).endsWith("a=33.9");
    }

    @Test
    void aClusterThatIsPinnedInMidCampaignIsSkipped() {
        fleet.publish("stable", "33.7").set("prod", "stable", AT_ONCE);
        fleet.ask(new PolicyCommand.Pin("b", "an audit", null));

        assertThat(fleet.leftOut()).containsExactly("b");
    }

    @Test
    void aCampaignThatLosesItsCanaryStartsNoOtherCluster() {
        fleet.canaries = 1;
        fleet.publish("stable", "33.7").set("prod", "stable", AT_ONCE);

        fleet.ask(new PolicyCommand.Pin("a", "an audit", null));

        assertThat(fleet.leftOut()).containsExactly("b", "a");
        assertThat(fleet.campaignIs(Campaign.State.SUCCEEDED, CampaignMember.State.SKIPPED)
                        .campaigns())
                .endsWith("b=33.7");
    }

    @Test
    void aClusterCatchesUpBehindACanaryThatHasTheReleaseAlready() {
        fleet.cluster("a", "first", "33.7", true)
                .publish("stable", "33.7")
                .ask(new PolicyCommand.SetPolicy(TestRules.parse("""
            {'name': 'all', 'minAge': 'PT0S', 'campaign': {'canary': {'selector': 'env=first'},
             'rollout': {'action': {'type': 'upgrade', 'channel': 'stable'}}}}""", UpgradePolicySpec.class), false, null, null));

        assertThat(fleet.campaigns()).containsExactly("a=33.7 b=33.7");
    }

    static Stream<Consumer<PolicyHarness>> retractions() {
        return Stream.of(
                fleet -> fleet.rules = TestRules.of(TestRules.denial("v1.33.7", fleet.now)),
                fleet -> fleet.publish("stable", "33.5"),
                fleet -> fleet.cluster("a", "prod", "33.5", true));
    }

    @ParameterizedTest
    @MethodSource("retractions")
    void aReleaseThatIsRetractedInMidCampaignReachesNoFurtherClusterAndBlocksNoFix(Consumer<PolicyHarness> retraction) {
        fleet.publish("stable", "33.7").set("prod", "stable", AT_ONCE);
        fleet.campaignIs(Campaign.State.RUNNING, CampaignMember.State.SUCCEEDED, CampaignMember.State.PENDING);

        retraction.accept(fleet);

        assertThat(fleet.settle().leftOut()).containsExactly("b");
        fleet.campaignIs(Campaign.State.SUCCEEDED, CampaignMember.State.UP_TO_DATE, CampaignMember.State.SKIPPED);
        assertThat(fleet.publish("stable", "33.8").campaigns())
                .hasSize(2)
                .last()
                .asString()
                .endsWith("b=33.8");
    }

    @Test
    void aCampaignThatExpiresWhilePausedIsNotStartedAgain() {
        fleet.publish("stable", "33.7").set("prod", "stable", AT_ONCE);

        fleet.campaignIs(Campaign.State.PAUSED, CampaignMember.State.PENDING)
                .campaignIs(Campaign.State.EXPIRED, CampaignMember.State.MISSED);

        assertThat(fleet.pass(Duration.ofDays(2)).campaigns()).hasSize(1);
        assertThat(fleet.recordOf("a").note().message()).endsWith("expired while it was stopped");
    }

    @Test
    void anIntermediateReleaseMustBeOldEnoughToo() {
        fleet.publish("stable", "35.1").publish("v1.34", "34.4").set("prod", "stable");

        fleet.pass(Duration.ofHours(47)).publish("v1.34", "34.5");
        assertThat(fleet.campaigns()).isEmpty();
        assertThat(fleet.noteOf("a")).isEqualTo(ReasonCode.RELEASE_TOO_NEW);

        assertThat(fleet.pass(Duration.ofHours(1)).campaigns()).containsExactly("a=35.1 b=35.1");
        assertThat(fleet.starts.getFirst().policyHops())
                .map(Version::toString)
                .containsExactly(PolicyHarness.release("34.4"));
    }

    @Test
    void aRingThatIsSlowerThanTheReleasesSaysSo() {
        fleet.cluster("s", "staging", "33.5", true).set("staging", "stable", AT_ONCE);
        fleet.set("prod", "stable", AT_ONCE, "'after': {'policy': 'staging', 'soak': 'PT10H'}");

        fleet.publish("stable", "33.6")
                .succeed()
                .pass(Duration.ofHours(5))
                .publish("stable", "33.7")
                .succeed();

        assertThat(fleet.recordOf("a").note().remedy())
                .startsWith("staging left v1.33.6+rke2r1 before that time was up");
    }

    @Test
    void aDeniedReleaseIsPassedOverAndAFrozenClusterWaits() {
        fleet.rules = TestRules.of(
                TestRules.denial("v1.33.7", fleet.now), TestRules.freeze("", fleet.now.plus(Duration.ofDays(1))));
        fleet.publish("stable", "33.6").set("prod", "stable", AT_ONCE);
        assertThat(fleet.publish("stable", "33.7").noteOf("a")).isEqualTo(ReasonCode.FROZEN);

        assertThat(fleet.pass(Duration.ofDays(1)).campaigns()).containsExactly("a=33.6 b=33.6");
    }

    @Test
    void aRefusedClusterSaysWhyAndKeepsNoOtherBehind() {
        fleet.refusal = Reason.of(ReasonCode.IMAGE_NOT_ALLOWED, "not allowed").about(ObjectRef.cluster("a"));
        fleet.publish("stable", "33.7").set("prod", "stable", AT_ONCE);

        assertThat(fleet.succeed().campaigns()).containsExactly("a=33.7 b=33.7", "b=33.7");
        assertThat(fleet.noteOf("a")).isEqualTo(ReasonCode.IMAGE_NOT_ALLOWED);
        assertThat(fleet.pass(Duration.ofMinutes(15)).campaigns()).endsWith("a=33.7");
    }

    @Test
    void afterARestoreNothingStartsUntilSomeoneUnpins() {
        fleet.standby = true;
        fleet.publish("stable", "33.7").set("prod", "stable", AT_ONCE);
        fleet.send(new PolicyPlannerCommand.HaltAfterRestore(fleet.header()));
        fleet.standby = false;

        assertThat(fleet.settle().pass(Duration.ofDays(1)).campaigns()).isEmpty();
    }

    @Test
    void anUnresolvedChannelIsExplainedAndAskedAgain() {
        fleet.set("prod", "v1.33", AT_ONCE);
        assertThat(fleet.noteOf("a")).isEqualTo(ReasonCode.CHANNEL_NOT_FOUND);

        fleet.channels.put("v1.33", PolicyHarness.release("33.7"));
        assertThat(fleet.pass(Duration.ofMinutes(1)).campaigns()).hasSize(1);
    }

    @Test
    void badPoliciesAreRefusedAndChangeNothing() {
        fleet.set("staging", "stable");
        fleet.set("prod", "stable", "'after': {'policy': 'staging', 'soak': 'PT1H'}");
        List<UpgradePolicy> before = fleet.state.policies();

        assertThat(fleet.set("staging", "stable", "'after': {'policy': 'prod', 'soak': 'PT1H'}")
                        .message())
                .isEqualTo("the rings would wait for each other: staging after prod after staging");
        assertThat(fleet.set("lab", "stable", "'after': {'policy': 'stagign', 'soak': 'PT1H'}")
                        .message())
                .isEqualTo("there is no policy stagign");
        assertThat(fleet.setFor("env", "all", "stable").message()).isEqualTo("the policy prod selects a and b already");
        assertThat(fleet.setFor("evn=lab", "lab", "stable").message()).isEqualTo("no cluster has the label evn");
        assertThat(fleet.ask(new PolicyCommand.RemovePolicy("staging", null, null))
                        .message())
                .startsWith("prod would wait");
        assertThat(fleet.state.policies()).isEqualTo(before);
    }

    @Test
    void aClusterThatComesToMatchTwoPoliciesIsLeftAlone() {
        fleet.setFor("env in (lab,both)", "lab", "stable", AT_ONCE);
        fleet.setFor("env in (prod,both)", "prod", "stable", AT_ONCE);

        assertThat(fleet.cluster("b", "both", "33.5", true)
                        .publish("stable", "33.7")
                        .campaigns())
                .containsExactly("a=33.7");
        assertThat(fleet.noteOf("b")).isEqualTo(ReasonCode.POLICY_CONFLICT);
    }
}
