package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static dev.slipway.planner.TestRules.denial;
import static dev.slipway.planner.TestRules.freeze;
import static dev.slipway.planner.TestRules.onePerSite;
import static dev.slipway.planner.TestRules.slot;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.planner.TestNode;
import dev.slipway.planner.TestRules;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** How one cluster's planner obeys the installation's freezes, denials, limits and approvals. */
class FleetRulesTest {
    private final PlannerHarness harness = PlannerHarness.ofWorkers(3);

    @Test
    void aFreezeTurnsBackANodeThatHasNotReachedItsDrain() {
        harness.start(upgrade());
        harness.rules = TestRules.of(freeze("", null));

        assertThat(harness.settle().token("w1").work().isTooLateToDrain(harness.now))
                .isTrue();
        assertThat(harness.close("w1", TokenOutcome.UNTOUCHED).out()).isEmpty();
        assertThat(harness.waiting().message()).isEqualTo("bob froze all clusters until it is lifted (incident)");
        assertThat(harness.holdsLease).isFalse();

        harness.rules = FleetRules.NONE;
        assertThat(harness.settle().out()).containsExactly("w1");
    }

    @Test
    void aFreezeLetsADrainFinishAndEndsAtItsTime() {
        harness.start(upgrade());
        harness.node("w1").marked(harness.token("w1").id(), TokenStep.DRAIN, null);
        harness.report("w1", TokenStep.DRAIN, null);
        Instant end = harness.now.plusSeconds(600);
        harness.rules = TestRules.of(freeze("", end));

        assertThat(harness.settle().token("w1").work().drainBefore()).isNull();
        assertThat(harness.upgrade("w1").out()).isEmpty();
        assertThat(harness.decide(null).requeueAt()).isEqualTo(end);
        harness.now = end;
        assertThat(harness.settle().out()).containsExactly("w2");
    }

    @Test
    void aFreezeBindsOnlyItsClustersAndNotAnExemptRollout() {
        harness.rules = TestRules.of(freeze("", null));
        harness.start(upgrade());
        assertThat(harness.waiting().remedy())
                .contains("slipway freeze exempt f-1 --rollout "
                        + harness.rollout().id());

        harness.rules = TestRules.of(freeze("", null, "r-another"));
        assertThat(harness.settle().out()).isEmpty();
        harness.rules = TestRules.of(freeze("", null, harness.rollout().id()));
        assertThat(harness.settle().out()).containsExactly("w1");
        harness.rules = TestRules.of(freeze("env=prod", null));
        assertThat(harness.upgrade("w1").out()).containsExactly("w2");
    }

    @Test
    void aFreezeStopsAMachinesHoldButNotAnOperators() {
        harness.rules = TestRules.of(freeze("", null));
        harness.hold("w1", "zincati", Duration.ofMinutes(10));
        harness.hold("w2", "ada");

        assertThat(harness.out()).containsExactly("w2");
        assertThat(harness.holdOf("zincati").waiting().reason().code()).isEqualTo(ReasonCode.FROZEN);
    }

    @Test
    void aDenialPausesRunningWorkAndRefusesNewWorkWhateverTheyWaive() {
        RolloutSpec waiving = upgrade("'waivers': [{'check': 'version-denied', 'reason': 'an older denial'}]");
        harness.start(waiving);
        harness.rules = TestRules.of(denial("v1.33.7", harness.now));

        assertThat(harness.settle().rollout().cause().message()).contains("denied by bob: breaks DNS");
        assertThat(harness.token("w1").isRecalled()).isTrue();
        harness.close("w1", TokenOutcome.UNTOUCHED).control(new RolloutControl.Resume());
        assertThat(harness.rollout().state()).isEqualTo(Rollout.State.PAUSED);

        harness.control(new RolloutControl.Abort());
        assertThat(PlannerHarness.refusal(harness.start(waiving))).isEqualTo(ReasonCode.VERSION_DENIED);
    }

    @Test
    void noNodeStartsUntilASlotAnswersTheCurrentClaim() {
        harness.rules = TestRules.of(onePerSite(), slot("oslo", 1, ""));
        harness.start(upgrade());
        long claim = harness.state.claim().sequence();

        assertThat(harness.out()).isEmpty();
        assertThat(harness.waiting().message())
                .endsWith("1 cluster without the label site at a time, and no slot is free");
        harness.rules = TestRules.of(onePerSite(), slot(TestNode.CLUSTER, claim - 1, ""));
        assertThat(harness.settle().out()).isEmpty();

        harness.rules = TestRules.of(onePerSite(), slot(TestNode.CLUSTER, claim, ""));
        assertThat(harness.settle().upgrade("w1").upgrade("w2").state.claim().sequence())
                .isEqualTo(claim);
        assertThat(harness.upgrade("w3").state.claim().isOpen()).isFalse();
    }

    @Test
    void aFailedNodeKeepsTheSlotAndAPauseWithNoNodeOutGivesItUp() {
        harness.rules = TestRules.of(onePerSite());
        harness.start(upgrade());
        harness.rules = TestRules.of(onePerSite(), slot(TestNode.CLUSTER, 1, ""));
        harness.settle().fail("w1").close("w1", TokenOutcome.UNVERIFIED);
        assertThat(harness.state.claim().isOpen()).isTrue();

        harness.control(new RolloutControl.Retry(null));
        harness.control(new RolloutControl.Pause());
        assertThat(harness.state.claim().isOpen()).as("w1 is out").isTrue();
        assertThat(harness.upgrade("w1").state.claim().isOpen()).isFalse();
    }

    @Test
    void aSlotThatARestoreLeftAheadOfItsClaimIsGivenUp() {
        harness.rules = TestRules.of(onePerSite(), slot(TestNode.CLUSTER, 7, ""));
        harness.start(upgrade());

        assertThat(harness.out()).isEmpty();
        assertThat(harness.state.claim().sequence()).isGreaterThan(7);
    }

    @Test
    void aRolloutPullsNothingUntilSomeoneElseApprovesIt() {
        harness.rules = TestRules.of(TestRules.secondPerson());
        harness.start(upgrade());
        assertThat(harness.waiting().code()).isEqualTo(ReasonCode.APPROVAL_NEEDED);
        assertThat(harness.events(Event.ImagePulled.class)).isEmpty();
        assertThat(harness.nextActions().map(NextAction::verb)).contains("approve");

        assertThat(PlannerHarness.refusal(harness.control(new RolloutControl.Approve(null))))
                .isEqualTo(ReasonCode.FORBIDDEN);
        assertThat(approveAs(new Requester("bob", null, null, true, null))).isInstanceOf(Event.CommandRefused.class);
        assertThat(harness.out()).isEmpty();

        approveAs(TestRules.BOB);
        assertThat(harness.out()).containsExactly("w1");
        assertThat(harness.rollout().approval().by()).isEqualTo("bob");
    }

    @Test
    void approvedWorkCanHaveOnlyItsTimeoutsAmended() {
        harness.start(upgrade());
        harness.control(new RolloutControl.Pause());
        harness.rules = TestRules.of(TestRules.secondPerson());

        assertThat(PlannerHarness.refusal(harness.amend("{'deleteEmptyDirData': true}", false)))
                .isEqualTo(ReasonCode.FORBIDDEN);
        assertThat(harness.amend("{'drainTimeout': 'PT1H'}", false)).isInstanceOf(Event.CommandAccepted.class);
    }

    private Event.Answer approveAs(Requester approver) {
        Command.Header header = harness.header();
        return harness.send(new PlannerCommand.ControlRollout(
                new Command.Header(header.id(), approver, header.expiresAt()),
                TestNode.CLUSTER,
                harness.rollout().id(),
                new RolloutControl.Approve(null),
                null,
                false));
    }
}
