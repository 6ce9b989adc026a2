package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.planner.Specs;
import dev.slipway.planner.TestNode;
import dev.slipway.planner.TestRules;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What happens while a rollout waits for its window: urgent work, and staging images. The clock starts at midnight UTC. */
class WaitingForAWindowTest {
    private static final String NOON = "'schedule': {'windows': [{'start': '12:00', 'end': '13:00'}]}";
    private static final Instant OPENING = Instant.parse("2026-01-01T12:00:00Z");
    private static final RolloutSpec URGENT = Specs.of("'action': {'type': 'restart-service'}", "'urgent': true");

    private final PlannerHarness harness = PlannerHarness.ofWorkers(2);

    @Test
    void urgentWorkGoesAheadAndTheWaitingRolloutContinuesAfterIt() {
        harness.start(upgrade(NOON));
        harness.start(Specs.restart());
        Event.CommandAccepted accepted = (Event.CommandAccepted) harness.start(URGENT);
        assertThat(accepted.plan().effect().waitsFor()).isEmpty();
        assertThat(states()).containsExactly(Rollout.State.RUNNING, Rollout.State.QUEUED, Rollout.State.RUNNING);
        assertThat(first().waiting().reason().code()).isEqualTo(ReasonCode.QUEUED);

        harness.now = OPENING;
        for (String node : List.of("s1", "w1", "w2")) {
            assertThat(harness.settle().token(node).holder())
                    .isEqualTo(accepted.about().rolloutId());
            harness.close(node, TokenOutcome.VERIFIED);
        }
        assertThat(states()).containsExactly(Rollout.State.RUNNING, Rollout.State.QUEUED, Rollout.State.SUCCEEDED);
        assertThat(harness.token("w1").holder()).isEqualTo(first().id());
    }

    @Test
    void urgentWorkWaitsForARolloutThatIsAtWorkOrPaused() {
        harness.start(upgrade());
        control(new RolloutControl.Pause());
        harness.start(URGENT);

        assertThat(states()).containsExactly(Rollout.State.PAUSED, Rollout.State.QUEUED);
        harness.upgrade("w1");
        assertThat(states()).containsExactly(Rollout.State.PAUSED, Rollout.State.QUEUED);
        control(new RolloutControl.Resume());
        assertThat(states()).containsExactly(Rollout.State.RUNNING, Rollout.State.QUEUED);
    }

    @Test
    void theControlsOfAnOvertakenRolloutLeaveTheUrgentOneAlone() {
        harness.start(upgrade(NOON));
        harness.start(URGENT);

        control(new RolloutControl.Pause());
        assertThat(states()).containsExactly(Rollout.State.PAUSED, Rollout.State.RUNNING);
        control(new RolloutControl.Resume());
        assertThat(PlannerHarness.refusal(control(new RolloutControl.Skip("w1"))))
                .isEqualTo(ReasonCode.WRONG_STATE);

        harness.send(new PlannerCommand.HaltAfterRestore(harness.header(), TestNode.CLUSTER));
        assertThat(states()).containsExactly(Rollout.State.PAUSED, Rollout.State.PAUSED);
    }

    @Test
    void imagesAreStagedOnOneNodeAtATimeWithoutTheLease() {
        harness.answersPulls = false;
        harness.start(upgrade(NOON, "'stageImages': true"));
        assertThat(harness.pulls()).map(Task.PullImage::node).containsExactly("w1");
        assertThat(harness.holdsLease).isFalse();

        Task.PullImage pull = harness.pulls().getFirst();
        harness.reports.put(
                pull.id(),
                new Report.JobProgress(
                        TestNode.CLUSTER,
                        pull.id(),
                        false,
                        null,
                        Reason.of(ReasonCode.IMAGE_PULL_FAILED, "timed out")));
        assertThat(harness.settle().pulls()).map(Task.PullImage::node).containsExactly("w2");
        assertThat(harness.events(Event.HostWarning.class))
                .map(Event::message)
                .singleElement()
                .asString()
                .startsWith("w1 could not stage");

        harness.answersPulls = true;
        assertThat(harness.settle().pulls()).isEmpty();
        assertThat(harness.events(Event.ImagePulled.class))
                .map(event -> event.about().node())
                .containsExactly("w2");
        assertThat(harness.out()).isEmpty();
        harness.now = OPENING;
        assertThat(harness.settle().out()).containsExactly("w1");
        assertThat(harness.state.checkpoint().staging()).isNull();
    }

    @Test
    void nothingIsStagedUnaskedOrUnderAFreeze() {
        harness.answersPulls = false;
        harness.start(upgrade(NOON));
        assertThat(harness.pulls()).isEmpty();

        harness.send(new PlannerCommand.StageImages(
                harness.header(), TestNode.CLUSTER, upgrade(), OPENING.minusSeconds(60)));
        assertThat(harness.pulls()).hasSize(1);
        harness.rules = TestRules.of(TestRules.freeze("", null));
        assertThat(harness.settle().pulls()).isEmpty();
        harness.rules = FleetRules.NONE;
        assertThat(harness.settle().pulls()).hasSize(1);
        harness.now = OPENING.minusSeconds(60);
        assertThat(harness.settle().pulls()).isEmpty();
    }

    private Event.Answer control(RolloutControl control) {
        return harness.send(new PlannerCommand.ControlRollout(
                harness.header(), TestNode.CLUSTER, first().id(), control, null, false));
    }

    private Rollout first() {
        return harness.state.rollouts().getFirst();
    }

    private List<Rollout.State> states() {
        return harness.state.rollouts().stream().map(Rollout::state).toList();
    }
}
