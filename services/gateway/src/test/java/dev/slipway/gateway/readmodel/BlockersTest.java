package dev.slipway.gateway.readmodel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockersTest {
    private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
    private static final Cluster EDGE = new Cluster(
            "c",
            "edge",
            "https://edge.example",
            Map.of(),
            Policy.NONE,
            NodeSummary.of(List.of()),
            null,
            Instant.EPOCH,
            1,
            null);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        WINDOW_CLOSED     | true  | PT9H  | moving
        PULLING_IMAGE     | false | PT1M  | moving
        PULLING_IMAGE     | false | PT6M  | stuck
        WORKLOADS_UNREADY | true  | PT4M  | moving
        WORKLOADS_UNREADY | true  | PT6M  | stuck
        APPROVAL_NEEDED   | true  | PT0S  | rollout approve r-1 --node w1
            """)
    void aWaitIsStuckOnceItNeedsAnOperatorOrLastsTooLong(
            ReasonCode code, boolean hasRemedy, Duration age, String verdict) {
        Wait wait = new Wait(
                new Reason(code, "why", List.of(ObjectRef.node("w1")), hasRemedy ? "do this" : null), NOW.minus(age));

        List<Blocker> stuck = new Blockers(
                        EDGE,
                        List.of(rollout(Rollout.State.RUNNING, null, wait)),
                        List.of(),
                        List.of(),
                        List.of(),
                        null,
                        null)
                .at(NOW);

        assertThat(stuck.stream()
                        .map(blocker -> Objects.toString(blocker.command(), "stuck"))
                        .findFirst()
                        .orElse("moving"))
                .isEqualTo(verdict);
    }

    @Test
    void aFailedDrainIsListedOnceWithItsPod() {
        Reason cause = Reason.of(ReasonCode.DRAIN_TIMEOUT, "held")
                .about(new ObjectRef("PodDisruptionBudget", "shop", "db"), ObjectRef.pod("shop", "db-0"));
        RolloutNode failed = new RolloutNode(
                "c",
                "r-1",
                "w1",
                "uid",
                List.of(),
                null,
                null,
                0,
                "v1.33.5",
                RolloutNode.State.FAILED,
                1,
                null,
                cause,
                List.of(),
                null,
                List.of(),
                List.of(),
                NOW,
                NOW,
                List.of(NextAction.of("r-1", new RolloutControl.Evict(null, "shop/db-0"), cause.code())));

        assertThat(new Blockers(
                                EDGE,
                                List.of(rollout(Rollout.State.PAUSED, cause, null)),
                                List.of(failed),
                                List.of(),
                                List.of(),
                                null,
                                null)
                        .at(NOW))
                .containsExactly(new Blocker(
                        "r-1", "w1", TokenStep.DRAIN, NOW, cause, "rollout evict r-1 --pod shop/db-0 --reason TEXT"));
    }

    @Test
    void aWaitForAHolderIsNotStuckUntilTheHoldIsOverdueAndItsCommandIsSafeToPaste() {
        Hold hold = new Hold(
                "h-1",
                "c",
                "edge",
                "w1",
                "uid",
                "it's $(me)",
                "new disk",
                Requester.SLIPWAY,
                NOW,
                Duration.ofHours(1),
                DrainOptions.DEFAULT,
                null,
                null,
                Hold.State.HELD,
                "t1",
                1,
                NOW,
                false,
                null,
                null,
                null,
                1,
                List.of(NextAction.release("w1", "it's $(me)")));
        Wait wait = new Wait(
                Reason.of(ReasonCode.BUDGET_FULL, "why")
                        .about(ObjectRef.node("w1"))
                        .withRemedy("wait"),
                NOW);
        Blockers blockers = new Blockers(
                EDGE,
                List.of(rollout(Rollout.State.RUNNING, null, wait)),
                List.of(),
                List.of(hold),
                List.of(),
                null,
                null);

        assertThat(blockers.at(NOW.plus(Duration.ofMinutes(59)))).isEmpty();
        assertThat(blockers.at(NOW.plus(Duration.ofHours(1))))
                .extracting(Blocker::command)
                .containsExactly("node release w1 --holder 'it'\\''s $(me)'");
    }

    @Test
    void aPauseShowsTheResumeThatThePlannerOffers() {
        Rollout paused = rollout(Rollout.State.PAUSED, Reason.of(ReasonCode.OPERATOR_REQUEST, "ada paused it"), null);

        assertThat(new Blockers(EDGE, List.of(paused), List.of(), List.of(), List.of(), null, null).at(NOW))
                .extracting(Blocker::command)
                .containsExactly("rollout resume r-1");
    }

    @Test
    void aTokensWaitShowsItsFirstAction() {
        Reason pending = Reason.of(ReasonCode.HOOK_PENDING, "w1 waits for the hook example.com/db-backup")
                .about(new ObjectRef("Hook", null, "example.com/db-backup"))
                .withRemedy("answer it");
        Token token = Samples.token("r-1", "w1")
                .withProgress(TokenStep.PRE_HOOKS, new Wait(pending, NOW))
                .withNextActions(List.of(NextAction.of(
                        "r-1", new RolloutControl.AnswerHook("w1", "example.com/db-backup", true), pending.code())));

        assertThat(new Blockers(EDGE, List.of(), List.of(), List.of(), List.of(token), null, null).at(NOW))
                .extracting(Blocker::command)
                .containsExactly("rollout approve r-1 --node w1 --hook example.com/db-backup");
    }

    private static Rollout rollout(Rollout.State state, Reason cause, Wait wait) {
        return new Rollout(
                "r-1",
                "c",
                "edge",
                RolloutSpec.of(new Action.RestartService(null)),
                Requester.SLIPWAY,
                state,
                cause,
                wait,
                new Rollout.Progress(1, 0, 0, 0, 0),
                Rollout.Baseline.NONE,
                List.of(),
                null,
                List.of(),
                List.of(),
                NOW,
                NOW,
                null,
                null,
                1,
                List.of(
                        NextAction.of("r-1", new RolloutControl.Approve("w1"), ReasonCode.APPROVAL_NEEDED),
                        NextAction.of("r-1", new RolloutControl.Resume(), null)),
                null,
                null,
                null,
                null);
    }
}
