package dev.slipway.planner.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.HoldRequest;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.Workload;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.Specs;
import dev.slipway.planner.TestNode;
import dev.slipway.planner.ledger.MarkRecovery;
import dev.slipway.planner.state.PlannerState;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.state.PlannerCheckpoint;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HoldsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(17);

    private final PlannerHarness harness = PlannerHarness.ofWorkers(4);

    @Test
    void aNodeIsHandedOverOnlyOnceItsMarkSaysSoAndItsTokenOutlastsTheRelease() {
        harness.hold("w1", "ann");
        assertThat(harness.ledger.tokens()).extracting(Ledger.Entry::kind).containsExactly(Token.Kind.HOLD);
        assertThat(harness.report("w1", TokenStep.HELD, null).holdOf("ann").state())
                .isEqualTo(Hold.State.DRAINING);

        assertThat(harness.handOver("w1").holdOf("ann").state()).isEqualTo(Hold.State.HELD);
        assertThat(harness.holdsLease)
                .as("nothing is left for the planner to do")
                .isFalse();

        harness.release("w1", "ann");
        assertThat(harness.token("w1").loan().released()).isTrue();
        assertThat(harness.advanceHold("w1", TokenStep.CLOSING, TokenOutcome.RETURNED)
                        .ledger
                        .tokens())
                .hasSize(1);
        assertThat(harness.advanceHold("w1", TokenStep.CLOSED, TokenOutcome.RETURNED)
                        .ledger
                        .tokens())
                .isEmpty();
        assertThat(harness.holdOf("ann").state()).isEqualTo(Hold.State.RELEASED);
        assertThat(harness.holdOf("ann").cause()).isNull();
        assertThat(harness.events(Event.TokenGranted.class).getFirst().about().holdId())
                .isEqualTo(harness.holdOf("ann").id());
    }

    @Test
    void askingAgainChangesNothingAndAnotherHolderQueuesForTheSameNode() {
        String id = harness.hold("w1", "ann").about().holdId();
        assertThat(harness.handOver("w1").hold("w1", "ann").about().holdId()).isEqualTo(id);

        harness.hold("w1", "bob");
        assertThat(waitOf("bob").message()).isEqualTo("w1 is held by ann (new disk)");
        assertThat(PlannerHarness.refusal(harness.release("w1", "eve"))).isEqualTo(ReasonCode.NODE_HELD);
        assertThat(harness.release("w2", "eve")).isInstanceOf(Event.CommandAccepted.class);
        assertThat(PlannerHarness.refusal(harness.hold("w9", "eve"))).isEqualTo(ReasonCode.NODE_NOT_FOUND);

        assertThat(harness.completeHold("w1").holdOf("bob").state()).isEqualTo(Hold.State.DRAINING);
    }

    @Test
    void anUnverifiedSenderCannotEndAKnownHoldersHold() {
        harness.hold("w1", "ann");
        var claimed =
                new Command.Header("claimed", new Requester("ann", null, null, true, null), harness.now.plusSeconds(9));

        Event.Answer answer = harness.handOver("w1")
                .send(new PlannerCommand.ReleaseNode(claimed, TestNode.CLUSTER, 1, "w1", "ann", null));

        assertThat(answer.message()).isEqualTo("ann (unverified) has no hold on w1, but ann has");
        assertThat(harness.holdOf("ann").state()).isEqualTo(Hold.State.HELD);
    }

    @Test
    void aRequestWaitsForTheRevisionThatItsSenderSawAndIsNotOvertakenByItsRelease() {
        assertThat(harness.send(new PlannerCommand.HoldNode(
                        harness.header(),
                        TestNode.CLUSTER,
                        2,
                        "w5",
                        new HoldRequest("new", null, HoldRequest.DEFAULT_EXPECTED, DrainOptions.DEFAULT, null),
                        null)))
                .isNull();
        assertThat(harness.release("w5", null)).isNull();
        PlannerCheckpoint stored = harness.state.checkpoint();
        assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(stored), PlannerCheckpoint.class))
                .isEqualTo(stored);

        harness.add(new TestNode("w5"));
        harness.revision = 2;

        assertThat(harness.settle().holdOf("admin").state()).isEqualTo(Hold.State.CANCELLED);
        assertThat(harness.events(Event.CommandAccepted.class)).hasSize(2);
    }

    @Test
    void theLimitIsTheRunningRolloutsElseThePolicysElseOne() {
        Stream.of("w1", "w2", "w3", "s1").forEach(node -> harness.hold(node, "of-" + node));
        assertThat(harness.out()).containsExactly("s1", "w1");
        assertThat(waitOf("of-w2").message()).isEqualTo("only 1 worker may be out, and w1 is held by of-w1 (new disk)");
        assertThat(waitOf("of-w3").message()).isEqualTo("of-w2 asked earlier, for w2");

        harness.start(Specs.upgrade("'workerConcurrency': 2"));
        assertThat(harness.out()).containsExactly("s1", "w1", "w2");

        harness.policy = new Policy(Concurrency.of(3));
        assertThat(harness.settle().out()).hasSize(3);
        harness.control(new RolloutControl.Pause());
        assertThat(harness.out()).containsExactly("s1", "w1", "w2", "w3");
    }

    @Test
    void aRolloutAndAStreamOfHoldsAlternate() {
        harness.start(Specs.upgrade());
        harness.hold("w4", "ann");
        assertThat(harness.upgrade("w1").out()).containsExactly("w4");
        assertThat(harness.waiting().message()).contains("w4 is held by ann");

        harness.hold("w4", "bob");
        harness.answersGateEvaluations = false;
        assertThat(harness.completeHold("w4").out())
                .as("the room is kept while the gates are read")
                .isEmpty();
        assertThat(waitOf("bob").code()).isEqualTo(ReasonCode.AWAITING_TURN);

        harness.answersGateEvaluations = true;
        assertThat(harness.settle().out()).containsExactly("w2");
        assertThat(harness.upgrade("w2").out()).containsExactly("w4");
    }

    @Test
    void aRolloutAtAClosedGateKeepsItsPlaceOnlyUntilATimeout() {
        harness.closedGates = List.of(Reason.of(ReasonCode.ALERT_FIRING, "a disk is failing"));
        harness.start(Specs.upgrade());
        harness.hold("w4", "ann");
        assertThat(harness.after(Duration.ofMinutes(1)).out()).isEmpty();

        assertThat(harness.after(Duration.ofMinutes(1)).out()).containsExactly("w4");
    }

    @Test
    void aHoldOnABrokenNodePassesOneThatWaitsForItsRepair() {
        harness.node("w1").ready(false);
        harness.hold("w2", "ann");
        assertThat(waitOf("ann").remedy())
                .startsWith("bring w1 back into service")
                .doesNotContain("rollout");

        harness.hold("w1", "bob");

        assertThat(harness.out()).containsExactly("w1");
        assertThat(harness.token("w1").loan().drain().skipWaitAfter()).isNotNull();
    }

    @Test
    void noTimeoutAbortOrSkipTakesANodeFromItsHolder() {
        harness.hold("w1", "ann", PATIENCE);
        harness.start(Specs.upgrade());
        harness.control(new RolloutControl.Skip("w1"));
        harness.control(new RolloutControl.Abort());
        assertThat(harness.rollout().state()).isEqualTo(Rollout.State.ABORTED);
        assertThat(harness.token("w1").isRecalled()).isFalse();

        harness.handOver("w1").after(Duration.ofHours(1)).after(Duration.ofDays(400));

        assertThat(harness.holdOf("ann").state()).isEqualTo(Hold.State.HELD);
        assertThat(harness.token("w1").loan().released()).isFalse();
        assertThat(harness.events(Event.HoldOverdue.class))
                .extracting(Event::message)
                .containsExactly("ann has kept w1 for longer than the 1h expected: new disk");
    }

    @Test
    void aRolloutWaitsForAHeldMemberAndEndsBesideAHeldNodeThatIsDone() {
        harness.policy = new Policy(Concurrency.of(4));
        harness.hold("w1", "ann");
        harness.hold("s1", "bob");
        harness.handOver("w1").handOver("s1");
        Plan plan = harness.preview(Specs.upgrade());
        assertThat(plan.findings()).anyMatch(finding -> finding.reason().code() == ReasonCode.NODE_HELD);

        harness.start(Specs.upgrade("'workerConcurrency': 4"));
        assertThat(harness.upgrade("w2", "w3", "w4").waiting().code()).isEqualTo(ReasonCode.NODE_HELD);
        assertThat(harness.pulls()).isEmpty();

        assertThat(harness.completeHold("w1").upgrade("w1").rollout().state()).isEqualTo(Rollout.State.SUCCEEDED);
        assertThat(harness.out()).containsExactly("s1");
    }

    @Test
    void aFailedDrainGivesTheNodeBackAndAnUnattendedHoldHasToWaitBeforeItTriesAgain() {
        harness.hold("w1", "zincati", PATIENCE);
        harness.report("w1", TokenStep.DRAIN, Reason.of(ReasonCode.DRAIN_TIMEOUT, "a budget holds db"));
        assertThat(harness.token("w1").isRecalled()).isTrue();

        Hold failed = harness.advanceHold("w1", TokenStep.CLOSED, TokenOutcome.UNTOUCHED)
                .holdOf("zincati");

        assertThat(failed.state()).isEqualTo(Hold.State.FAILED);
        assertThat(failed.cause().message()).isEqualTo("a budget holds db");
        assertThat(PlannerHarness.refusal(harness.hold("w1", "zincati", PATIENCE)))
                .isEqualTo(ReasonCode.DRAIN_TIMEOUT);
        harness.after(Hold.FAILURE_BACKOFF).hold("w1", "zincati", PATIENCE);
        assertThat(harness.out()).containsExactly("w1");
    }

    @Test
    void anUnattendedHoldRespectsTheClustersWindowsAndExpiresUnlessRenewed() {
        harness.policy = Json.MAPPER.readValue("""
                {"freezes": [{"from": "2026-01-01", "to": "2026-01-02", "timeZone": "UTC"}]}""", Policy.class);
        harness.hold("w1", "zincati", PATIENCE);
        assertThat(waitOf("zincati").code()).isEqualTo(ReasonCode.FROZEN);
        assertThat(harness.holdsLease).isFalse();
        harness.hold("w2", "ann");
        assertThat(harness.out()).containsExactly("w2");

        harness.after(Duration.ofMinutes(10)).hold("w1", "zincati", PATIENCE);
        assertThat(harness.after(Duration.ofMinutes(10)).holdOf("zincati").state())
                .isEqualTo(Hold.State.QUEUED);
        assertThat(harness.after(Duration.ofMinutes(10))
                        .holdOf("zincati")
                        .cause()
                        .code())
                .isEqualTo(ReasonCode.HOLD_LAPSED);
    }

    @Test
    void anOldCordonCountsAgainstAnUnattendedHoldButNotAgainstAnOperator() {
        harness.node("w4").cordoned(true);
        harness.hold("w1", "zincati", PATIENCE);
        harness.hold("w2", "ann");

        assertThat(harness.out()).containsExactly("w2");
        assertThat(waitOf("zincati").message()).contains("w4 was cordoned by someone else");
    }

    @Test
    void aHoldOutlivesBothKafkaAndTheLeaseAndCanStillBeReleased() {
        harness.hold("w1", "ann");
        String id = harness.handOver("w1").holdOf("ann").id();
        harness.state = PlannerState.blank(TestNode.CLUSTER);
        harness.ledger = MarkRecovery.rebuild(harness.input().nodes(), 0, List.of());

        assertThat(harness.settle().holdOf("ann"))
                .extracting(Hold::id, Hold::state)
                .containsExactly(id, Hold.State.HELD);
        assertThat(harness.token("w1").loan().released()).isFalse();

        assertThat(harness.completeHold("w1").holdOf("ann").state()).isEqualTo(Hold.State.RELEASED);
        assertThat(harness.ledger.tokens()).isEmpty();
    }

    @Test
    void aRestoreOfKafkaServesNoOldRequestAndTakesNoNodeFromItsHolder() {
        harness.standby = true;
        harness.hold("w1", "ann");
        harness.hold("w2", "bob");
        PlannerState backup = harness.state;
        harness.standby = false;
        harness.settle().handOver("w1").release("w2", "bob");

        harness.state = backup;
        harness.settle();

        assertThat(harness.holdOf("ann").state()).isEqualTo(Hold.State.HELD);
        assertThat(harness.token("w1").loan().released()).isFalse();
        assertThat(harness.holdOf("bob").cause().code()).isEqualTo(ReasonCode.RESTORE_DETECTED);
    }

    @Test
    void aHoldWhoseNodeHasHadALaterTokenIsNotShownAsHeld() {
        harness.hold("w1", "ann");
        harness.handOver("w1").standby = true;

        harness.node("w1")
                .marked(new Mark(Mark.FORMAT, "other", "t9", 9, 1, TokenStep.CLOSED, true, TokenOutcome.VERIFIED));

        assertThat(harness.settle().holdOf("ann").state()).isEqualTo(Hold.State.RETURNING);
    }

    @ParameterizedTest
    @CsvSource({"DRAIN,", "CLOSING, RETURNED"})
    void aHoldThatOnlyItsMarkKnowsOfIsReleasedByItsHolderAtAnyStep(TokenStep step, TokenOutcome outcome) {
        harness.hold("w1", "ann");
        Mark mark = harness.advanceHold("w1", step, outcome).node("w1").fact().mark();
        harness.node("w1")
                .marked(new Mark(
                        Mark.FORMAT,
                        "other",
                        mark.token(),
                        mark.sequence(),
                        1,
                        step,
                        true,
                        null,
                        null,
                        null,
                        outcome,
                        mark.claim(),
                        null));
        harness.ledger = new Ledger("other", harness.ledger.sequence(), harness.ledger.tokens());
        harness.state = PlannerState.blank(TestNode.CLUSTER);
        harness.holdsLease = false;

        assertThat(PlannerHarness.refusal(harness.release("w1", "eve"))).isEqualTo(ReasonCode.NODE_HELD);
        assertThat(harness.release("w1", "ann").about().holdId())
                .isEqualTo(mark.claim().hold());
        assertThat(harness.holdOf("ann").state()).isEqualTo(Hold.State.RETURNING);
        assertThat(harness.token("w1").loan().released()).isTrue();

        harness.advanceHold("w1", TokenStep.CLOSED, outcome == null ? TokenOutcome.UNTOUCHED : outcome);
        assertThat(harness.ledger.tokens()).isEmpty();
        assertThat(harness.holdOf("ann").state().isFinished()).isTrue();
    }

    @Test
    void aLockoutThatShowsInMidDrainFailsAnUnattendedHoldButNotAnOperators() {
        harness.policy = new Policy(Concurrency.of(2));
        harness.hold("w1", "zincati", PATIENCE);
        harness.hold("w2", "ann");

        harness.identities = PasswordsTest.lockedOut("w2", harness.now);
        assertThat(harness.settle().state.tokens()).hasSize(2).noneMatch(Token::isRecalled);
        harness.identities = PasswordsTest.lockedOut("w1", harness.now);
        assertThat(harness.settle().token("w1").isRecalled()).isTrue();

        Hold failed = harness.advanceHold("w1", TokenStep.CLOSED, TokenOutcome.UNTOUCHED)
                .holdOf("zincati");
        assertThat(failed.state()).isEqualTo(Hold.State.FAILED);
        assertThat(failed.cause().code()).isEqualTo(ReasonCode.PASSWORD_MISMATCH);
    }

    @Test
    void aFreezeThatBeginsInMidDrainSendsAnUnattendedHoldBackToTheQueue() {
        harness.hold("w1", "zincati", PATIENCE);
        harness.policy = Json.MAPPER.readValue("""
            {"freezes": [{"from": "2026-01-01", "to": "2026-01-02", "timeZone": "UTC"}]}""", Policy.class);

        assertThat(harness.settle().token("w1").isRecalled()).isTrue();
        assertThat(harness.advanceHold("w1", TokenStep.CLOSED, TokenOutcome.UNTOUCHED)
                        .holdOf("zincati")
                        .state())
                .isEqualTo(Hold.State.QUEUED);
        assertThat(waitOf("zincati").code()).isEqualTo(ReasonCode.FROZEN);
    }

    private Reason waitOf(String holder) {
        return harness.holdOf(holder).waiting().reason();
    }

    @Test
    void anUnattendedHoldWaitsAtTheGatesForWhatTheLastOneDisruptedAndAnOperatorDoesNot() {
        Workload web = new Workload(new ObjectRef("Deployment", "shop", "web"), 3, false);
        Reason unready = Reason.of(ReasonCode.WORKLOADS_UNREADY, "web had 3 ready and has 2");
        harness.evicted.put("w1", List.of(web));
        harness.hold("w1", "first", PATIENCE);
        harness.handOver("w1").hold("w2", "second", PATIENCE);
        harness.closedGates = List.of(unready);

        assertThat(harness.completeHold("w1").out()).isEmpty();
        assertThat(harness.gateEvaluation().question().awaited()).containsExactly(web);
        assertThat(waitOf("second")).isEqualTo(unready);

        harness.hold("w3", "ann");
        assertThat(harness.out()).containsExactly("w3");
        harness.closedGates = List.of();
        assertThat(harness.handOver("w3").completeHold("w3").out()).containsExactly("w2");
    }

    @Test
    void anUnattendedHoldWaitsForANodeThatAnotherUpgraderHas() {
        harness.taken.put("w2", "is locked by kured");
        harness.hold("w1", "zincati", PATIENCE);
        assertThat(waitOf("zincati").message()).contains("w2 is locked by kured");

        harness.taken.clear();
        assertThat(harness.settle().out()).containsExactly("w1");
    }

    @Test
    void aLaterRoundOfRebootsDoesNotWaitForWhatAnEarlierOneSaw() {
        Workload web = new Workload(new ObjectRef("Deployment", "shop", "web"), 3, false);
        harness.evicted.put("w1", List.of(web));
        harness.hold("w1", "first", PATIENCE);
        harness.completeHold("w1").closedGates = List.of(Reason.of(ReasonCode.WORKLOADS_UNREADY, "web is down"));
        harness.after(Duration.ofMinutes(59)).hold("w2", "second", Duration.ofDays(1));
        assertThat(harness.after(Duration.ofHours(5))
                        .gateEvaluation()
                        .question()
                        .awaited())
                .containsExactly(web);

        harness.release("w2", "second");
        harness.after(Duration.ofMinutes(61)).hold("w2", "third", PATIENCE);

        assertThat(harness.gateEvaluation().question().awaited()).isEmpty();
        assertThat(harness.gateEvaluation().question().next().afterNode()).isFalse();
    }
}
