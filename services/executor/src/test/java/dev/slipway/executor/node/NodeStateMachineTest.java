package dev.slipway.executor.node;

import static dev.slipway.executor.node.ModelNode.NEW;
import static dev.slipway.executor.node.ModelNode.SETTLE;
import static dev.slipway.executor.node.ModelNode.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.OperatorOverride;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.node.JobFacts.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeStateMachineTest {
    private static final List<String> WHOLE = List.of(
            "mark drain",
            "evict",
            "mark act",
            "create",
            "note job",
            "resume",
            "mark verify",
            "mark closing",
            "delete",
            "mark closed");

    private final ModelNode node = new ModelNode();

    @Test
    void takesANodeOutUpgradesItAndPutsItBack() {
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.JOB_RUNNING);
        assertThat(node.cordoned).isTrue();
        node.finishUpgrade();
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.SETTLING);
        assertThat(waitOf(node.runAfter(SETTLE.minusMillis(1)))).isEqualTo(ReasonCode.SETTLING);

        assertThat(waitOf(node.runAfter(Duration.ofMillis(1)))).isEqualTo(ReasonCode.SETTLING);
        assertThat(node.runAfter(Duration.ofMillis(1))).isEqualTo(new NodeAction.Done());
        assertThat(node.writes()).isEqualTo(WHOLE);
        assertThat(node.mark.outcome()).isEqualTo(TokenOutcome.VERIFIED);
        assertThat(node.cordoned).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
    void aCrashAfterAnyReconcileRepeatsNothingButEvictions(int crashAfter) {
        for (int result = 1; result < 20; result++) {
            if (node.result().isPresent()) {
                node.now = node.now.plus(SETTLE);
                if (node.job == Phase.RUNNING) {
                    node.finishUpgrade();
                }
            }
            if (result == crashAfter) {
                node.crash();
            }
        }

        assertThat(node.writes().stream().filter(write -> !write.equals("evict")))
                .isEqualTo(
                        WHOLE.stream().filter(write -> !write.equals("evict")).toList());
        assertThat(node.cordoned).isFalse();
    }

    @Test
    void aRestartIsVerifiedOnlyByAHeartbeatFromAfterItsJob() {
        node.token = ModelNode.token(Duration.ZERO, new Action.RestartService(null));
        Instant lastBeat = node.now;
        node.heartbeat = () -> lastBeat;
        node.run();
        node.job = Phase.SUCCEEDED;
        assertThat(waitOf(node.runAfter(Duration.ofSeconds(5)))).isEqualTo(ReasonCode.SETTLING);

        node.heartbeat = () -> node.now;

        assertThat(node.runAfter(Duration.ofSeconds(5))).isEqualTo(new NodeAction.Done());
        assertThat(node.writes()).isEqualTo(WHOLE);
        assertThat(node.mark.outcome()).isEqualTo(TokenOutcome.VERIFIED);
    }

    @Test
    void aRestartWhoseJobFailedFailsEvenIfTheNodeIsHealthy() {
        node.token = ModelNode.token(Duration.ZERO, new Action.RotateCertificates(null));
        node.run();
        node.job = Phase.FAILED;

        assertThat(node.run()).isInstanceOf(NodeAction.Fail.class);
    }

    @Test
    void readsTheNodeBeforeTheLedgerAndTheMarkAfterTheJob() {
        node.run();

        assertThat(node.calls)
                .startsWith("read node", "read ledger", "read peers", "mark drain")
                .containsSequence("read job", "read node", "read ledger", "read peers", "resume");
    }

    @Test
    void aTokenThatTheLedgerDoesNotListTouchesNothing() {
        node.ledger = List.of();
        node.run();
        node.recall();
        node.run();

        assertThat(node.writes()).isEmpty();
    }

    @Test
    void aJobIsNotResumedOnceAnotherExecutorHasClosedTheMark() {
        node.runUntil(Phase.SUSPENDED);
        node.result();
        Mark closed = node.mark.closing(TokenOutcome.UNVERIFIED).advanceTo(TokenStep.CLOSED);
        node.afterJobRead = () -> node.mark = closed;
        node.result();

        assertThat(node.run()).isEqualTo(new NodeAction.Done());
        assertThat(node.writes()).doesNotContain("resume").endsWith("note job", "delete");
    }

    @Test
    void aTokenThatNeverStartedStillGetsAClosedMarkAndNeverOpensAgain() {
        Token granted = node.token;
        node.recall();
        node.run();
        node.token = granted;

        assertThat(node.run()).isEqualTo(new NodeAction.Done());
        assertThat(node.writes()).containsExactly("mark closing", "mark closed");
        assertThat(node.cordoned).isFalse();
    }

    @Test
    void anotherTokensOpenMarkIsNeverOverwritten() {
        node.mark = new Mark(Mark.FORMAT, "other", "t0", 0, 1, TokenStep.ACT, true, null);
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.EARLIER_NODES_FIRST);
        node.mark = Mark.parse("not JSON");

        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.LEDGER_UNREADABLE);
        assertThat(node.writes()).isEmpty();
    }

    @Test
    void anAdministratorsCordonStays() {
        node.cordoned = true;
        upgrade();

        assertThat(node.settle()).isEqualTo(new NodeAction.Done());
        assertThat(node.cordoned).isTrue();
    }

    @Test
    void aServerWaitsForItsPeersBeforeTheCordonAndAgainBeforeTheJob() {
        node.peers = List.of(ModelNode.server("down", false, false, null));
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.OTHER_SERVER_OUT);
        assertThat(node.cordoned).isFalse();

        node.peers = List.of(ModelNode.server("tolerated", true, true, null));
        node.runUntil(Phase.SUSPENDED);
        node.peers = List.of(ModelNode.server("cordoned", true, true, null));
        assertThat(waitOf(node.runAfter(Duration.ofDays(1)))).isEqualTo(ReasonCode.OTHER_SERVER_OUT);

        node.peers = List.of();
        assertThat(waitOf(node.run()))
                .as("the wait does not count against the Job")
                .isEqualTo(ReasonCode.JOB_RUNNING);
    }

    @Test
    void aDrainThatTimesOutNamesItsCauseAndTheNodeGoesStraightBack() {
        ObjectRef pod = ObjectRef.pod("shop", "db-0");
        node.drain = new DrainProgress.Waiting(
                Reason.of(ReasonCode.DISRUPTION_BUDGET, "the budget holds db-0").about(pod));
        node.run();

        Reason failure = failureOf(node.runAfter(DrainOptions.DEFAULT.timeout()));
        assertThat(failure.message()).isEqualTo("n was not drained within 10m: the budget holds db-0");
        assertThat(failure.objects()).containsExactly(pod);
        node.recall();
        assertThat(node.run()).isEqualTo(new NodeAction.Done());
        assertThat(node.mark.outcome()).isEqualTo(TokenOutcome.UNTOUCHED);
        assertThat(node.cordoned).isFalse();
    }

    @Test
    void theDefaultDrainTimeoutGrowsByTheTimeThatMigrationsMayTake() {
        Reason migrating = Reason.of(ReasonCode.AWAITED_PODS, "migrating");
        node.drain = new DrainProgress.Waiting(migrating, Duration.ofMinutes(40));
        node.run();
        node.drain = new DrainProgress.Waiting(migrating, Duration.ofMinutes(5));

        assertThat(node.runAfter(Duration.ofMinutes(20))).isInstanceOf(NodeAction.Evict.class);
        assertThat(node.runAfter(Duration.ofMinutes(29))).isInstanceOf(NodeAction.Evict.class);
        assertThat(failureOf(node.runAfter(Duration.ofMinutes(1))).message())
                .isEqualTo("n was not drained within 50m: migrating");
    }

    @Test
    void aNodeThatWasUncordonedUnderUsIsNotUpgraded() {
        node.runUntil(Phase.SUSPENDED);
        node.cordoned = false;

        assertThat(failureOf(node.run()).code()).isEqualTo(ReasonCode.CORDON_LIFTED);
    }

    @Test
    void aFailedJobFailsTheNodeWithItsLogUnlessTheUpgradeWorked() {
        node.run();
        node.job = Phase.FAILED;
        assertThat(((NodeAction.Fail) node.run()).log()).containsExactly("no space left");

        node.version = NEW;
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.SETTLING);
    }

    @Test
    void aJobThatSomeoneDeletesIsNotCreatedAgain() {
        node.run();
        node.job = Phase.ABSENT;
        node.crash();

        assertThat(failureOf(node.run()).code()).isEqualTo(ReasonCode.JOB_FAILED);
        assertThat(node.writes()).containsOnlyOnce("create");
    }

    @Test
    void aJobThatAStalledExecutorMadeInPlaceOfADeletedOneIsNotResumed() {
        node.run();
        node.job = Phase.SUSPENDED;
        node.jobUid = "second";

        assertThat(failureOf(node.run()).code()).isEqualTo(ReasonCode.JOB_FAILED);
        assertThat(node.writes()).containsOnlyOnce("resume");
    }

    @Test
    void aServerWhoseApiServerStaysOldIsNotReturnedToService() {
        node.staticPods = List.of(
                new StaticPod(ObjectRef.pod("kube-system", "kube-apiserver-n"), true, Version.parse("v1.33.5")));
        upgrade();
        node.recall();
        node.run();

        assertThat(waitOf(node.runAfter(TIMEOUT))).isEqualTo(ReasonCode.VERSION_NOT_REPORTED);
        assertThat(node.cordoned).isTrue();
    }

    @Test
    void aJobThatSucceedsProvesNothing() {
        node.run();
        node.job = Phase.SUCCEEDED;

        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.VERSION_NOT_REPORTED);
        assertThat(failureOf(node.runAfter(TIMEOUT)).code()).isEqualTo(ReasonCode.NODE_TIMEOUT);
    }

    @Test
    void aNodeThatStaysDownUnderItsJobIsNamedAsTheCause() {
        node.run();
        node.ready = false;

        assertThat(((NodeAction.Await) node.run()).reason().message()).startsWith("n is not Ready, and Job ");
        assertThat(failureOf(node.runAfter(TIMEOUT.plusMinutes(1))).message())
                .contains("did not finish its Job", "n is not Ready");
    }

    @Test
    void aFlapOrAnOutageStartsTheSettleTimeAgain() {
        upgrade();
        node.ready = false;
        assertThat(waitOf(node.runAfter(SETTLE))).isEqualTo(ReasonCode.NODE_UNHEALTHY);
        node.ready = true;
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.SETTLING);

        node.memory = node.memory.withSettleTimeReset();
        assertThat(waitOf(node.runAfter(SETTLE))).isEqualTo(ReasonCode.SETTLING);
        assertThat(node.settle()).isEqualTo(new NodeAction.Done());
    }

    @Test
    void aReadyThatLingersOnASilentNodeDoesNotCount() {
        Instant last = node.now;
        node.heartbeat = () -> last;
        upgrade();

        assertThat(waitOf(node.runAfter(SETTLE))).isEqualTo(ReasonCode.NODE_UNHEALTHY);
    }

    @Test
    void aNodeWhoseClockIsWrongProvesItselfByRenewing() {
        node.heartbeat = () -> node.now.minus(Duration.ofHours(1));
        assertThat(waitOf(upgrade())).isEqualTo(ReasonCode.NODE_UNHEALTHY);

        assertThat(waitOf(node.runAfter(Duration.ofSeconds(10)))).isEqualTo(ReasonCode.SETTLING);
    }

    @Test
    void aNewKubeletDoesNotProveANewApiServer() {
        ObjectRef pod = ObjectRef.pod("kube-system", "kube-apiserver-n");
        node.staticPods = List.of(new StaticPod(pod, true, Version.parse("v1.33.5")));
        assertThat(waitOf(upgrade())).isEqualTo(ReasonCode.VERSION_NOT_REPORTED);
        node.staticPods = List.of(new StaticPod(pod, false, Version.parse("v1.33.7")));
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.NODE_UNHEALTHY);
        node.staticPods = List.of(new StaticPod(pod, true, Version.parse("v1.33.7")));
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.SETTLING);
    }

    @Test
    void closingWaitsForARunningJobAndThenForHealthHoweverLong() {
        node.run();
        node.recall();
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.JOB_RUNNING);

        node.job = Phase.FAILED;
        node.ready = false;
        assertThat(waitOf(node.runAfter(Duration.ofDays(30)))).isEqualTo(ReasonCode.NODE_UNHEALTHY);
        node.ready = true;
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.SETTLING);
        assertThat(node.cordoned).isTrue();
        assertThat(node.settle()).isEqualTo(new NodeAction.Done());
        assertThat(node.mark.outcome()).isEqualTo(TokenOutcome.UNVERIFIED);
    }

    @Test
    void aDeletedNodesJobAndPodsGoBeforeItsTokenCloses() {
        node.run();
        node.livePods = true;
        node.exists = false;
        node.result();
        assertThat(node.memory.step()).isEqualTo(TokenStep.CLOSING);

        assertThat(node.run()).isEqualTo(new NodeAction.Done());
        assertThat(node.job).isEqualTo(Phase.ABSENT);
        assertThat(node.livePods).isFalse();
        assertThat(node.memory.step()).isEqualTo(TokenStep.CLOSED);
    }

    @Test
    void aCordonThatSomeoneSetInPlaceOfOursStays() {
        upgrade();
        node.isCordonedByAnotherClient = true;

        assertThat(node.settle()).isEqualTo(new NodeAction.Done());
        assertThat(node.cordoned).isTrue();
    }

    @Test
    void aJobIsNotResumedForATokenThatTheLedgerOnlyRebuiltFromItsMark() {
        node.runUntil(Phase.SUSPENDED);
        node.ledger = List.of(new Ledger.Entry("t1", 1, "n", "uid", Token.Kind.ROLLOUT, "unknown", null, null));

        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.TOKEN_NOT_LISTED);
        assertThat(node.job).isEqualTo(Phase.SUSPENDED);
    }

    @Test
    void aClosedMarkStaysUntilItsTokenHasLeftTheLedger() {
        node.mark = new Mark(Mark.FORMAT, "us", "t0", 0, 1, TokenStep.CLOSED, true, TokenOutcome.VERIFIED);
        node.ledger =
                List.of(new Ledger.Entry("t0", 0, "n", "uid", Token.Kind.ROLLOUT, "r", null, null), node.token.entry());

        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.EARLIER_NODES_FIRST);
        assertThat(node.writes()).isEmpty();
    }

    @Test
    void aNodeThatWasUpgradedMeanwhileIsNotTakenOut() {
        node.version = NEW;

        assertThat(node.run()).isEqualTo(new NodeAction.Done());
        assertThat(node.writes()).containsExactly("mark closing", "mark closed");
    }

    @Test
    void aTokenThatHasLostItsMarkDoesNotStartOver() {
        node.token = node.token.withProgress(TokenStep.ACT, null);
        node.ledger = List.of();
        node.run();
        assertThat(node.memory.step())
                .as("what it reports while the ledger is missing too")
                .isEqualTo(TokenStep.ACT);
        node.ledger = List.of(node.token.entry());

        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.SETTLING);
        assertThat(node.writes()).containsExactly("mark closing");
        assertThat(node.mark.outcome()).isEqualTo(TokenOutcome.UNVERIFIED);
    }

    @Test
    void anUnverifiedNodeMustRenewItsLeaseHoweverShortTheSettleTime() {
        node.token = ModelNode.token(Duration.ZERO);
        node.run();
        Instant last = node.now;
        node.heartbeat = () -> last;
        node.job = Phase.FAILED;
        node.recall();

        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.SETTLING);
        node.heartbeat = () -> node.now;
        assertThat(node.runAfter(Duration.ofSeconds(10))).isEqualTo(new NodeAction.Done());
    }

    @Test
    void anOverrideDeletesTheJobAndItsPodsAndWaitsForNothing() {
        node.run();
        node.livePods = true;
        node.ready = false;
        node.token = node.token.overridden(new OperatorOverride(Requester.SLIPWAY, "dead disk", node.now));

        assertThat(node.run()).isEqualTo(new NodeAction.Done());
        assertThat(node.writes()).endsWith("mark closing", "delete", "mark closed");
        assertThat(node.livePods).isFalse();
        assertThat(node.mark.outcome()).isEqualTo(TokenOutcome.OVERRIDDEN);
        assertThat(node.cordoned).isFalse();
    }

    private NodeAction upgrade() {
        node.run();
        node.finishUpgrade();
        return node.run();
    }

    private static ReasonCode waitOf(NodeAction action) {
        assertThat(action).isInstanceOf(NodeAction.Await.class);
        return ((NodeAction.Await) action).reason().code();
    }

    private static Reason failureOf(NodeAction action) {
        assertThat(action).isInstanceOf(NodeAction.Fail.class);
        return ((NodeAction.Fail) action).reason();
    }

    @Test
    void aTokenBehindAnotherThatIsHeldSaysHowThatEnds() {
        node.mark = new Mark(Mark.FORMAT, "them", "t0", 0, 1, TokenStep.HELD, true, null, null, null, null, null, null);

        assertThat(node.run())
                .isInstanceOfSatisfying(
                        NodeAction.Await.class,
                        wait -> assertThat(wait.reason().remedy()).contains("slipway node release"));
        assertThat(node.writes()).isEmpty();
    }
}
