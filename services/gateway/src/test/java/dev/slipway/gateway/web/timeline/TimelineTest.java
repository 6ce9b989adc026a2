package dev.slipway.gateway.web.timeline;

import static dev.slipway.contracts.rollout.RolloutNode.State.ACTIVE;
import static dev.slipway.contracts.rollout.RolloutNode.State.DONE;
import static dev.slipway.contracts.rollout.RolloutNode.State.PENDING;
import static dev.slipway.gateway.web.TestRecords.at;
import static dev.slipway.gateway.web.TestRecords.rolloutNode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.gateway.web.TestRecords;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest {

    @Test
    void aTimelineSplitsEachAttemptIntoStepsWhateverTheOrderOfItsEvents() {
        List<Event> events = List.of(
                granted(0, "t1"),
                started(1, "t1", TokenStep.DRAIN),
                started(4, "t1", TokenStep.ACT),
                new Event.NodeFailed(about(9), "", Reason.of(ReasonCode.JOB_FAILED, ""), List.of(), true),
                released(59, "t1"),
                granted(60, "t2"),
                started(61, "t2", TokenStep.ACT));
        RolloutTimeline timeline = new RolloutTimeline();
        events.reversed().forEach(timeline::add);
        events.forEach(timeline::add);

        assertThat(timeline.spansOf(
                        rolloutNode("worker-1", ACTIVE, 60, null),
                        TestRecords.token("t2", "worker-1", TokenStep.ACT, null),
                        at(70)))
                .map(TimelineSpan::description)
                .containsExactly(
                        "cordoning 1s",
                        "draining 3s",
                        "running its Job 5s",
                        "out of service 50s",
                        "cordoning 1s",
                        "running its Job 9s");
    }

    @Test
    void aBarStopsGrowingWithItsTokenAndIsPlainOnceItsEventsHaveExpired() {
        RolloutTimeline timeline = new RolloutTimeline();
        assertThat(timeline.spansOf(rolloutNode("worker-1", DONE, 5, 25), null, at(99)))
                .containsExactly(new TimelineSpan(TokenStep.UNKNOWN, at(5), at(25)));
        assertThat(timeline.spansOf(rolloutNode("worker-1", PENDING, null, null), null, at(99)))
                .isEmpty();

        timeline.add(granted(5, "t1"));
        timeline.add(started(4, "t1", TokenStep.DRAIN));
        assertThat(timeline.spansOf(rolloutNode("worker-1", DONE, 5, 25), null, at(99)))
                .containsExactly(new TimelineSpan(TokenStep.CORDON, at(5), at(5)));
    }

    @Test
    void theAxisShortensALongGapAndKeepsAShortOne() {
        TimelineSpan evening = new TimelineSpan(TokenStep.ACT, at(0), at(40));
        TimelineSpan soon = new TimelineSpan(TokenStep.ACT, at(45), at(65));
        TimelineSpan morning = new TimelineSpan(TokenStep.ACT, at(40_000), at(40_040));
        TimeAxis axis =
                TimeAxis.over(List.of(morning, evening, soon, new TimelineSpan(TokenStep.DRAIN, at(10), at(20))));

        assertThat(axis.cuts())
                .singleElement()
                .extracting(TimeAxis.Segment::length)
                .isEqualTo(Duration.ofSeconds(39_935));
        assertThat(axis.widthOf(evening))
                .isCloseTo(40 / 111.0, within(1e-9))
                .isCloseTo(axis.widthOf(morning), within(1e-9));
        assertThat(axis.positionOf(soon.from())).isCloseTo(45 / 111.0, within(1e-9));
        assertThat(axis.ticks())
                .map(TimeAxis.Tick::at)
                .startsWith(at(0))
                .endsWith(at(40_040))
                .isSorted();
        assertThat(TimeAxis.over(List.of()).ticks()).isEmpty();
        assertThat(TimeAxis.over(List.of(new TimelineSpan(TokenStep.ACT, at(3), at(3))))
                        .positionOf(at(3)))
                .isZero();
    }

    private static Event granted(int second, String token) {
        return new Event.TokenGranted(about(second), "", token, 1, 1, List.of(), null);
    }

    private static Event started(int second, String token, TokenStep step) {
        return new Event.StepStarted(about(second), "", token, step);
    }

    private static Event released(int second, String token) {
        return new Event.TokenReleased(about(second), "", token, TokenOutcome.VERIFIED);
    }

    private static EventContext about(int second) {
        return EventContext.cluster(at(second), "c", "edge", Requester.SLIPWAY).onNode("worker-1");
    }
}
