package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.protocol.task.Task;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Windows, freezes, soak times, approvals and hooks. The clock starts at midnight UTC on Thursday 2026-01-01. */
class GatesTest {
    private final PlannerHarness harness = PlannerHarness.ofWorkers(3);

    @Test
    void aRolloutStopsAtANodeBoundaryWhenItsWindowClosesAndGoesOnByItself() {
        harness.start(upgrade(
                "'schedule': {'windows': [{'days': ['thursday', 'saturday'], 'start': '00:00', 'end': '01:00'}]}"));
        harness.now = Instant.parse("2026-01-01T01:00:00Z");

        assertThat(harness.settle().token("w1").work()).isNotNull();
        assertThat(harness.upgrade("w1").out()).isEmpty();
        assertThat(harness.waiting().message())
                .isEqualTo("the window is closed; the next one opens Sat 2026-01-03 00:00 UTC");
        assertThat(harness.holdsLease).isFalse();
        assertThat(harness.state.tasks())
                .singleElement()
                .matches(task -> task instanceof Task.MeasureDisruption measure && measure.idle());

        harness.now = harness.decide(null).requeueAt();
        assertThat(harness.settle().out()).containsExactly("w2");
        assertThat(harness.waiting()).isNull();
    }

    @Test
    void aGroupsOwnWindowHoldsFromItsFirstNodeAndTheRolloutsFreezeForAll() {
        harness.node("w1").labelled("early", "");
        harness.start(
                upgrade(
                        "'schedule': {'freezes': [{'from': '2026-01-01'}]}",
                        "'groups': [{'name': 'a', 'selector': 'early'}, {'name': 'b', 'schedule': {'windows': [{'start': '12:00', 'end': '13:00'}]}}]"));
        assertThat(harness.waiting().code()).isEqualTo(ReasonCode.FROZEN);

        harness.now = harness.decide(null).requeueAt();
        assertThat(harness.settle().upgrade("w1").out()).isEmpty();
        assertThat(harness.waiting().message()).endsWith("Fri 2026-01-02 12:00 UTC");
    }

    @Test
    void aNodeThatIsDoneKeepsItsPlaceForTheSoakTime() {
        harness.start(upgrade("'workerConcurrency': 2", "'schedule': {'soak': 'PT10M'}"));

        assertThat(harness.upgrade("w1").out()).containsExactly("w2");
        harness.now = harness.now.plusSeconds(60);
        assertThat(harness.upgrade("w2").waiting().message()).startsWith("w1 and w2 are back in service");
        harness.now = harness.decide(null).requeueAt();
        assertThat(harness.settle().out()).containsExactly("w3");
    }

    @Test
    void eachNodeWaitsInServiceForApprovalInAnyOrder() {
        harness.start(upgrade("'hooks': {'approval': true}"));
        assertThat(harness.out()).isEmpty();
        assertThat(harness.waiting().remedy()).contains("rollout approve", "--node w1");

        harness.control(new RolloutControl.Approve("w3"));
        harness.control(new RolloutControl.Approve(null));
        assertThat(harness.out()).containsExactly("w3");
        assertThat(harness.upgrade("w3").upgrade("w1").waiting().code()).isEqualTo(ReasonCode.APPROVAL_NEEDED);
        assertThat(harness.member("w1").approvedBy()).isEqualTo("admin");
        assertThat(PlannerHarness.refusal(harness.control(new RolloutControl.Approve("w1"))))
                .isEqualTo(ReasonCode.WRONG_STATE);
    }

    @Test
    void aHookIsAnsweredOnceAndOnlyAtItsOwnStep() {
        harness.start(upgrade("'hooks': {'preDrain': [{'name': 'pre'}], 'postAction': [{'name': 'post'}]}"));
        harness.report("w1", TokenStep.PRE_HOOKS, null);

        assertThat(PlannerHarness.refusal(harness.answerHook("post", true))).isEqualTo(ReasonCode.WRONG_STATE);
        harness.answerHook("pre", true);
        assertThat(harness.answerHook("pre", true)).isInstanceOf(Event.CommandAccepted.class);
        assertThat(PlannerHarness.refusal(harness.answerHook("pre", false))).isEqualTo(ReasonCode.WRONG_STATE);
        assertThat(PlannerHarness.refusal(
                        harness.report("w1", TokenStep.ACT, null).answerHook("post", true)))
                .isEqualTo(ReasonCode.WRONG_STATE);
        harness.report("w1", TokenStep.POST_HOOKS, null).answerHook("post", false);

        assertThat(harness.token("w1").work().answers())
                .map(answer -> answer.step() + " " + answer.passed())
                .containsExactly("PRE_HOOKS true", "POST_HOOKS false");
    }
}
