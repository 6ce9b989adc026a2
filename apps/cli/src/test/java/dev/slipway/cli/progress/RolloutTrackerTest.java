package dev.slipway.cli.progress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Samples;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.mark.HoldClaim;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.token.HoldOrder;
import dev.slipway.contracts.token.Token;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class RolloutTrackerTest {
    private static final Token TOKEN = Samples.token("worker-1", TokenStep.DRAIN, null);

    private final RolloutTracker tracker = new RolloutTracker(List.of(at(Rollout.State.RUNNING, 5)));

    @Test
    void anOlderRecordDoesNotUndoANewerOne() {
        apply(new Change.Published(at(Rollout.State.PAUSED, 4)), new Change.Synced());

        assertThat(detail().rollout().state()).isEqualTo(Rollout.State.RUNNING);
    }

    @Test
    void aTokenLastsUntilItIsDeleted() {
        apply(new Change.Synced(), new Change.Published(TOKEN));
        assertThat(detail().tokens()).containsExactly(TOKEN);

        apply(Change.Deleted.of(TOKEN));
        assertThat(detail().tokens()).isEmpty();
    }

    @Test
    void aHoldsTokenIsNotTheRolloutsToWaitFor() {
        Token lent = new Token(
                "t-2",
                Samples.CLUSTER,
                "edge",
                "home",
                2,
                "worker-2",
                "uid",
                Token.Kind.HOLD,
                "h-1",
                null,
                Requester.SLIPWAY,
                Samples.START,
                Duration.ZERO,
                null,
                HoldOrder.keepIfHandedOver(new HoldClaim("h-1", "ann", "new disk", Duration.ofHours(1), null)),
                null,
                TokenStep.HELD,
                null,
                List.of(),
                null);

        apply(new Change.Published(at(Rollout.State.PAUSED, 6)), new Change.Published(lent), new Change.Synced());

        assertThat(FollowState.of(detail())).isEqualTo(FollowState.IDLE);
    }

    @Test
    void aNewSnapshotReplacesTheOldOnlyWhenItIsWhole() {
        apply(new Change.Published(TOKEN), new Change.Synced());

        tracker.expectSnapshot();
        assertThat(detail().tokens()).containsExactly(TOKEN);

        apply(new Change.Synced());
        assertThat(detail().tokens()).isEmpty();
    }

    @Test
    void ignoresTheEventsOfOtherClusters() {
        EventContext here = EventContext.cluster(Samples.START, Samples.CLUSTER, "edge", Requester.SLIPWAY);
        EventContext elsewhere = EventContext.cluster(Samples.START, "c-2", "core", Requester.SLIPWAY);

        assertThat(tracker.concerns(new Event.ClusterConnected(here, ""))).isTrue();
        assertThat(tracker.concerns(new Event.ClusterConnected(elsewhere, ""))).isFalse();
        assertThat(tracker.concerns(new Event.RolloutQueued(here.inRollout("r-2"), "", Samples.SPEC)))
                .isFalse();
    }

    private static Rollout at(Rollout.State state, long revision) {
        return Samples.rollout("r-1", Samples.SPEC, state, new Rollout.Progress(1, 0, 0, 0, 0), revision);
    }

    private void apply(Change... changes) {
        Arrays.stream(changes).forEach(tracker::apply);
    }

    private RolloutDetail detail() {
        return tracker.details().getFirst();
    }
}
