package dev.slipway.planner.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.planner.TestRules;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.PlannerCommand;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Campaigns under the installation's rules, with amendments, staged images and covering canaries. */
class CampaignUnderRulesTest {
    private static final String ALL_AT_ONCE = "'skipCanary': true, 'concurrency': 9";

    @Test
    void aFrozenClusterTakesNoSlotAndItsWaveWaitsForIt() {
        ModelFleet fleet = new ModelFleet("a env=prod", "b env=lab", "c env=lab");
        fleet.rules = TestRules.of(TestRules.freeze("env=prod", null));
        fleet.start("'skipCanary': true, 'waves': [{'selector': 'env'}]")
                .succeed("b")
                .succeed("c");

        assertThat(fleet.in(CampaignMember.State.PENDING)).containsExactly("a");
        assertThat(fleet.waitsFor()).isEqualTo(ReasonCode.FROZEN);
        fleet.rules = FleetRules.NONE;
        assertThat(fleet.settle().active()).containsExactly("a");
    }

    @Test
    void aClusterWhoseVersionAnotherSystemSetsIsRefusedOnlyForAnUpgrade() {
        ModelFleet fleet = new ModelFleet("a", "b slipway.dev/version-owner=rancher");

        assertThat(fleet.plan("").refusal())
                .get()
                .extracting(Reason::message)
                .asString()
                .startsWith("b: the cluster's version is set by rancher");
        assertThat(fleet.plan("'rollout': {'action': {'type': 'restart-service'}}")
                        .refusal())
                .isEmpty();
    }

    @Test
    void noFurtherClusterStartsOnADeniedVersion() {
        ModelFleet fleet = new ModelFleet("a", "b").start("");
        fleet.rules = TestRules.of(TestRules.denial(ModelFleet.NEW, fleet.now));

        assertThat(fleet.succeed("a").active()).isEmpty();
        assertThat(fleet.waitsFor()).isEqualTo(ReasonCode.VERSION_DENIED);

        ModelFleet later = new ModelFleet("a");
        later.rules = fleet.rules;
        assertThat(later.plan("'rollout': {'action': {'type': 'upgrade', 'version': '" + ModelFleet.NEW
                                + "'}, 'waivers': [{'check': 'version-denied', 'reason': 'x'}]}")
                        .refusal())
                .map(Reason::code)
                .hasValue(ReasonCode.VERSION_DENIED);
    }

    @Test
    void clustersOfABusySiteLetOthersGoFirstAndAFailedOneCanBeRetried() {
        ModelFleet fleet = new ModelFleet("a site=x", "b site=x", "c site=y", "d site=z");
        fleet.rules = TestRules.of(TestRules.onePerSite(), TestRules.slot("outsider", 1, "y"));
        assertThat(fleet.start(ALL_AT_ONCE).active()).containsExactly("a", "d");
        assertThat(fleet.waitsFor()).isEqualTo(ReasonCode.CLUSTER_LIMIT);

        fleet.rules = TestRules.of(TestRules.onePerSite(), TestRules.slot("a", 1, "x"));
        fleet.fail("a").control(new CampaignControl.Retry(null));
        assertThat(fleet.active()).containsExactly("a", "c", "d");
    }

    @Test
    void aClusterWhoseRolloutIsQueuedLetsAnotherOfItsSiteGoFirst() {
        ModelFleet fleet = new ModelFleet("a site=x", "b site=x");
        fleet.rules = TestRules.of(TestRules.onePerSite());
        assertThat(fleet.start(ALL_AT_ONCE).active()).containsExactly("a");

        assertThat(fleet.set("a", Rollout.State.QUEUED, ReasonCode.QUEUED).active())
                .containsExactly("a", "b");
    }

    @Test
    void theFirstWaveWaitsForSomeoneElsesApproval() {
        ModelFleet fleet = new ModelFleet("a", "b");
        fleet.rules = TestRules.of(TestRules.secondPerson());
        assertThat(fleet.start("").waitsFor()).isEqualTo(ReasonCode.APPROVAL_NEEDED);
        assertThat(fleet.answerTo(new CampaignControl.Approve(null))).isInstanceOf(Event.CommandRefused.class);

        fleet.control(new CampaignControl.Pause());
        assertThat(amend(fleet, "{'concurrency': 3}", false).message()).contains("may change only timeouts");
        fleet.control(new CampaignControl.Resume());
        fleet.requester = "bob";
        assertThat(fleet.control(new CampaignControl.Approve(null)).succeed("a").active())
                .containsExactly("b");
    }

    @Test
    void anAmendmentReachesTheUnfinishedRolloutsAndTheLaterOnes() {
        ModelFleet fleet = new ModelFleet("a", "b", "c").start("'skipCanary': true");
        String change = "{'concurrency': 3, 'rollout': {'drainTimeout': 'PT1H'}}";
        assertThat(amend(fleet, change, false)).isInstanceOf(Event.CommandRefused.class);
        fleet.fail("a");
        assertThat(amend(fleet, "{'maxFailures': -1}", false).message()).contains("0 or more");
        assertThat(amend(fleet, change, true).message())
                .endsWith("would get concurrency from 1 to 3; drainTimeout from 10m to 1h");
        assertThat(fleet.campaign().amendment()).isNull();

        amend(fleet, change, false);
        assertThat(fleet.sent.getLast())
                .isInstanceOfSatisfying(
                        PlannerCommand.AmendRollout.class,
                        sent -> assertThat(sent.rolloutId())
                                .isEqualTo(fleet.rollout("a").id()));
        assertThat(fleet.control(new CampaignControl.Retry(null)).active()).containsExactly("a", "b", "c");
        assertThat(fleet.rollout("b").spec().drain().timeout()).hasHours(1);
        assertThat(fleet.campaign().spec()).isEqualTo(ModelFleet.spec("'skipCanary': true"));
    }

    @Test
    void eachClusterThatWaitsForItsLocalWindowIsAskedOnceToStageItsImages() {
        ModelFleet fleet = new ModelFleet("oslo", "tokyo")
                .policy("oslo", "{'timeZone': 'Europe/Oslo'}")
                .policy("tokyo", "{'timeZone': 'Asia/Tokyo'}");
        fleet.start(
                        ALL_AT_ONCE + ", 'rollout': {'action': {'type': 'upgrade', 'version': '" + ModelFleet.NEW
                                + "'}, 'stageImages': true, 'schedule': {'windows': [{'start': '20:00', 'end': '23:00', 'local': true}]}}")
                .pass(Duration.ofHours(1));

        assertThat(fleet.active()).containsExactly("tokyo");
        assertThat(fleet.sent)
                .filteredOn(PlannerCommand.StageImages.class::isInstance)
                .singleElement()
                .isInstanceOfSatisfying(PlannerCommand.StageImages.class, sent -> {
                    assertThat(sent.clusterId()).isEqualTo("oslo");
                    assertThat(sent.until()).isEqualTo("2030-01-07T19:00:00Z");
                });
    }

    @Test
    void theCanariesAreTheFewestThatCoverTheFleetEvenWhereTheGreedyChoiceIsNot() {
        CampaignPlan plan = new ModelFleet(
                        "a arch=arm os=sles cni=canal",
                        "b arch=amd os=sles cni=cilium",
                        "c arch=arm os=ubuntu cni=canal",
                        "d arch=amd os=sles cni=canal",
                        "e arch=arm os=sles cni=cilium")
                .plan("");

        assertThat(plan.waves().getFirst().clusters())
                .map(CampaignPlan.Entry::name)
                .containsExactly("b", "c");
        assertThat(plan.findings()).isEmpty();
    }

    @Test
    void thePlanSaysWhatNoCanaryCovers() {
        ModelFleet fleet =
                new ModelFleet("a arch=amd ring=first", "b arch=arm", "c arch=amd cni=cilium").reach("c", false);

        assertThat(gapIn(fleet.plan(""))).isEqualTo("no canary covers the CNI cilium (as on c)");
        assertThat(gapIn(fleet.plan("'canary': {'selector': 'ring=first'}")))
                .isEqualTo("no canary covers the CNI cilium (as on c), the architecture arm (as on b)");
    }

    private static String gapIn(CampaignPlan plan) {
        return plan.findings().stream()
                .map(Finding::reason)
                .filter(reason -> reason.code() == ReasonCode.CANARY_COVERAGE)
                .findFirst()
                .orElseThrow()
                .message();
    }

    private static Event.Answer amend(ModelFleet fleet, String json, boolean dryRun) {
        return fleet.ask(new CampaignPlannerCommand.AmendCampaign(
                fleet.header(), ModelFleet.ID, TestRules.parse(json, CampaignAmendment.class), dryRun));
    }
}
