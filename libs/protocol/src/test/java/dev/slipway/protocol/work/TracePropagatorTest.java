package dev.slipway.protocol.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Token;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.task.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TracePropagatorTest {
    private static final Instant AT = Instant.EPOCH;
    private static final EventContext CLUSTER = EventContext.cluster(AT, "c", "edge", Requester.SLIPWAY);
    private static final Optional<String> START = Optional.of("start");
    private static final Optional<String> OTHER = Optional.of("other");

    private record TestCommand(Header header) implements Command {
        TestCommand(String id) {
            this(new Header(id, Requester.SLIPWAY, AT));
        }

        @Override
        public String partitionKey() {
            return "c";
        }
    }

    private final TracePropagator<String> propagator =
            new TracePropagator<>(new WorkIndex("c", type -> List.of()), Optional::empty);
    private final Rollout rollout = rollout("r-1");
    private final Token token = new Token(
            "t1",
            "c",
            "edge",
            "home",
            1,
            "w1",
            "w1",
            Token.Kind.ROLLOUT,
            "r-1",
            null,
            Requester.SLIPWAY,
            AT,
            Duration.ZERO,
            null,
            null,
            null,
            TokenStep.CORDON,
            null,
            List.of(),
            null);
    private final Event done = new Event.NodeDone(CLUSTER.inRollout("r-1").onNode("w1"), "", "v1");

    @Test
    void aRolloutAcceptedInALaterReconcileAndItsTokenHaveTheCommandsTrace() {
        propagator.commandReceived(new TestCommand("start"), START);
        propagator.commandReceived(new TestCommand("preview"), OTHER);
        Event accepted = accepted("start", "r-1");

        var traces = propagator.assign(null, List.of(token, rollout), List.of(accepted));

        assertThat(Stream.<Message>of(token, rollout, accepted).map(traces)).containsOnly(START);
    }

    @Test
    void aReplicaThatTakesOverGoesOnInTheTraceOfTheRecords() {
        propagator.remember(rollout, START.orElseThrow());

        assertThat(Stream.<Message>of(token, done).map(propagator.assign(null, List.of(token), List.of(done))))
                .containsOnly(START);
    }

    @Test
    void anExecutorKnowsTheTraceOnlyFromTheToken() {
        propagator.remember(token, START.orElseThrow());
        StateRecord report = new Report.TokenProgress("c", "t1", TokenStep.DRAIN, null, null, List.of(), 1, null);
        Event step = new Event.StepStarted(EventContext.token(AT, token), "", "t1", TokenStep.DRAIN);

        assertThat(Stream.of(report, step).map(propagator.assign(null, List.of(report), List.of(step))))
                .containsOnly(START);
    }

    @Test
    void aPausesTraceHasItsEventButNotTheRollout() {
        propagator.remember(rollout, START.orElseThrow());
        Command pause = new TestCommand("pause");
        propagator.commandReceived(pause, OTHER);
        Event paused = new Event.RolloutPaused(
                CLUSTER.inRollout("r-1"), "", Reason.of(ReasonCode.OPERATOR_REQUEST, ""), List.of());

        var traces = propagator.assign(pause, List.of(rollout), List.of(paused, accepted("pause", "r-1")));

        assertThat(Stream.of(paused, rollout).map(traces)).containsExactly(OTHER, START);
    }

    @Test
    void aCommandsTraceExcludesAnotherRolloutThatChangesInTheSameReconcile() {
        propagator.remember(rollout, START.orElseThrow());
        Command start = new TestCommand("start");
        propagator.commandReceived(start, OTHER);
        Rollout second = rollout("r-2");

        var traces = propagator.assign(start, List.of(token, second), List.of(done, accepted("start", "r-2")));

        assertThat(Stream.<Message>of(token, done, second).map(traces)).containsExactly(START, START, OTHER);
    }

    @Test
    void whatIsOnlyObservedHasNoTraceAndNorHasWorkThatIsGone() {
        propagator.remember(rollout, START.orElseThrow());
        Event connected = new Event.ClusterConnected(CLUSTER, "");
        assertThat(propagator.assign(null, List.of(), List.of(connected)).apply(connected))
                .isEmpty();

        propagator.forget(Topic.ROLLOUTS, rollout.key());
        assertThat(propagator.of(rollout)).isEmpty();
    }

    private static Event accepted(String command, String rollout) {
        return new Event.CommandAccepted(CLUSTER.inRollout(rollout), "", command, 1, null);
    }

    private static Rollout rollout(String id) {
        return new Rollout(
                id,
                "c",
                "edge",
                RolloutSpec.of(new Action.Upgrade(Version.parse("v1.33.7+k3s1"), null)),
                Requester.SLIPWAY,
                Rollout.State.RUNNING,
                null,
                null,
                new Rollout.Progress(0, 0, 0, 0, 0),
                Rollout.Baseline.NONE,
                List.of(),
                null,
                List.of(),
                List.of(),
                AT,
                null,
                null,
                null,
                1,
                List.of(),
                null,
                null,
                null,
                null);
    }

    @Test
    void logFieldsNameTheClusterTheActiveRolloutAndTheTokenOfAnEvent() {
        var work = new WorkIndex(
                "c",
                type -> Stream.<StateRecord>of(rollout, token)
                        .filter(type::isInstance)
                        .toList());
        assertThat(work.logFields()).isEqualTo(Map.of("clusterId", "c", "cluster", "edge"));
        assertThat(work.logFieldsOfActiveWork())
                .isEqualTo(Map.of("clusterId", "c", "cluster", "edge", "rollout", "r-1"));
        assertThat(List.of(work.logFieldsOf(done), work.logFieldsOf(token)))
                .containsOnly(
                        Map.of("clusterId", "c", "cluster", "edge", "rollout", "r-1", "node", "w1", "token", "t1"));
    }
}
