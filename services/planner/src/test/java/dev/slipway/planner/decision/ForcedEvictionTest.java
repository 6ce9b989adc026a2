package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ForcedEvictionTest {
    private static final Reason DENIED = Reason.of(ReasonCode.PERMISSION_MISSING, "may not delete pods");

    private final PlannerHarness harness = PlannerHarness.ofWorkers(2);

    @Test
    void withoutThePermissionItIsNeitherOfferedNorAcceptedUntilThatIsGranted() {
        harness.podDeletionProblem = DENIED;
        timeOutTheDrain();

        assertThat(harness.member("w1").nextActions()).map(NextAction::verb).containsExactly("retry", "skip");
        assertThat(PlannerHarness.refusal(harness.evict("shop/db-0"))).isEqualTo(ReasonCode.PERMISSION_MISSING);
        assertThat(harness.events(Event.EvictionForced.class)).isEmpty();
        assertThat(harness.member("w1").state()).isEqualTo(RolloutNode.State.FAILED);

        harness.podDeletionProblem = null;
        assertThat(harness.evict("shop/db-0")).isInstanceOf(Event.CommandAccepted.class);
        assertThat(harness.events(Event.EvictionForced.class)).hasSize(1);
        assertThat(harness.state.tasks()).noneMatch(Task.ReviewPodDeletion.class::isInstance);
    }

    @Test
    void itIsRefusedIfTheExecutorDoesNotAnswerInTime() {
        timeOutTheDrain();
        harness.answersReviews = false;

        assertThat(harness.evict("shop/db-0")).isNull();
        assertThat(harness.decide(null).requeueAt()).isBefore(harness.now.plusSeconds(30));

        assertThat(PlannerHarness.refusal(harness.after(Duration.ofSeconds(30))
                        .events(Event.Answer.class)
                        .getLast()))
                .isEqualTo(ReasonCode.COMMAND_EXPIRED);
        assertThat(harness.state.checkpoint().evictions()).isEmpty();
    }

    @Test
    void itIsJudgedAgainOnceItsReviewHasArrived() {
        timeOutTheDrain();
        harness.answersReviews = false;
        harness.evict("shop/db-0");
        harness.control(new RolloutControl.Skip("w1"));

        harness.answersReviews = true;

        assertThat(PlannerHarness.refusal(
                        harness.settle().events(Event.Answer.class).getLast()))
                .isEqualTo(ReasonCode.WRONG_STATE);
        assertThat(harness.events(Event.EvictionForced.class)).isEmpty();
    }

    private void timeOutTheDrain() {
        harness.start(upgrade());
        harness.report(
                "w1",
                TokenStep.DRAIN,
                Reason.of(ReasonCode.DRAIN_TIMEOUT, "blocked").about(ObjectRef.pod("shop", "db-0")));
    }
}
