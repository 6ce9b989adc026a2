package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static dev.slipway.planner.decision.PlannerHarness.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.Workload;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.contracts.spec.Waiver;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.TestNode;
import dev.slipway.protocol.task.ApiServers;
import dev.slipway.protocol.task.NextStep;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HealthGateEvaluatorTest {
    private static final Reason ALERT = Reason.of(ReasonCode.ALERT_FIRING, "the alert Errors is firing");
    private static final Reason BLOCKED = Reason.of(ReasonCode.UNHEALTHY_PODS, "no room");
    private static final Workload WEB = new Workload(new ObjectRef("Deployment", "shop", "web"), 3, false);
    private static final Workload DB = new Workload(new ObjectRef("StatefulSet", "shop", "db"), 1, true);

    private final PlannerHarness harness = PlannerHarness.ofWorkers(3);

    @Test
    void aClosedGateHoldsTheFirstNodeTheNextAndTheEnd() {
        harness.closedGates = List.of(ALERT);
        harness.start(upgrade("'workerConcurrency': 2"));
        assertThat(harness.out()).isEmpty();
        assertThat(harness.waiting()).isEqualTo(ALERT);

        open();
        harness.closedGates = List.of(ALERT);
        assertThat(harness.upgrade("w1").out()).containsExactly("w2");

        open();
        harness.closedGates = List.of(ALERT);
        assertThat(harness.upgrade("w2", "w3").rollout().state()).isEqualTo(Rollout.State.RUNNING);
        assertThat(harness.waiting()).isEqualTo(ALERT);
        assertThat(open().rollout().state()).isEqualTo(Rollout.State.SUCCEEDED);
        assertThat(harness.state.tasks()).isEmpty();
    }

    @Test
    void nodesThatDoNotFitInOneGateReportAreGrantedByTheNext() {
        harness.nodesPerGateReport = 1;
        harness.start(upgrade("'workerConcurrency': 3"));

        assertThat(harness.out()).containsExactly("w1", "w2", "w3");
        assertThat(Stream.of("w1", "w2", "w3").map(node -> harness.token(node).sequence()))
                .doesNotHaveDuplicates();
    }

    @Test
    void aFullGateReportClearsItsNodesAlthoughAnotherHasBecomeReadySince() {
        var third = harness.nodes.remove("w3");
        harness.answersGateEvaluations = false;
        harness.start(upgrade("'workerConcurrency': 3"));
        String id = harness.gateEvaluation().id();
        harness.nodes.put("w3", third);
        harness.settle()
                .reports
                .put(
                        id,
                        new Report.GateResult(
                                TestNode.CLUSTER,
                                id,
                                List.of(),
                                Map.of(),
                                Map.of(),
                                Map.of(),
                                List.of(),
                                List.of("w2"),
                                null));

        assertThat(harness.settle().out()).containsExactly("w1");
    }

    @Test
    void noGateResultFromBeforeANodesReturnLetsTheNextGo() {
        harness.start(upgrade());
        harness.answersGateEvaluations = false;

        assertThat(harness.upgrade("w1").out()).isEmpty();
        assertThat(harness.waiting()).isNull();
        assertThat(harness.after(Duration.ofSeconds(2)).waiting().code()).isEqualTo(ReasonCode.READING_GATES);
    }

    @Test
    void aStaleGateResultIsEvaluatedAgain() {
        harness.answersGateEvaluations = false;
        harness.start(upgrade());
        Task.EvaluateGates order = harness.gateEvaluation();
        harness.reports.put(order.id(), PlannerHarness.allClear(order));

        assertThat(harness.after(Duration.ofMinutes(1)).out()).isEmpty();
        assertThat(harness.gateEvaluation().id()).isNotEqualTo(order.id());
    }

    @Test
    void theEvaluationThatIsRequestedDuringVerificationWaitsForThatNodeAndServesTheNextGrant() {
        harness.start(upgrade());
        assertThat(harness.verify("w1").gateEvaluation().after())
                .isEqualTo(harness.token("w1").id());

        harness.answersGateEvaluations = false;
        assertThat(harness.upgrade("w1").out()).containsExactly("w2");
    }

    @Test
    void whatIsPinnedToANodeIsAwaitedOnlyIfThatNodeTakesPodsAgain() {
        harness.evicted.put("w1", List.of(WEB, DB));
        harness.start(upgrade());
        harness.closedGates = List.of(ALERT);
        assertThat(harness.upgrade("w1").gateEvaluation().question().awaited()).containsExactly(WEB, DB);

        harness.node("w1").cordoned(true);
        harness.control(new RolloutControl.Skip("w1"));
        assertThat(harness.gateEvaluation().question().awaited()).containsExactly(WEB);
        assertThat(open().member("w1").awaited()).isEmpty();
    }

    @Test
    void aGateThatStaysClosedPausesUntilItIsWaived() {
        harness.closedGates = List.of(ALERT);
        harness.start(upgrade("'gates': {'timeout': 'PT10M'}"));
        harness.closedGates = List.of(Reason.of(ReasonCode.VOLUMES_DEGRADED, "another gate takes over"), ALERT);
        assertThat(harness.after(Duration.ofMinutes(9)).rollout().state()).isEqualTo(Rollout.State.RUNNING);
        assertThat(harness.after(Duration.ofMinutes(1)).rollout().cause().code())
                .isEqualTo(ReasonCode.GATE_TIMEOUT);

        harness.waive(ReasonCode.ALERT_FIRING);
        assertThat(harness.gateEvaluation().question().waived()).containsExactly(ReasonCode.ALERT_FIRING);
        assertThat(harness.rollout().waivers()).containsExactly(new Waiver(ReasonCode.ALERT_FIRING, "known"));
        assertThat(harness.events(Event.CheckWaived.class)).hasSize(1);
    }

    @Test
    void aNewRevisionWaitsForWhatTheRolloutThatItSupersededHasEvicted() {
        harness.evicted.put("w1", List.of(WEB));
        harness.start(upgrade("'name': 'nightly'"));
        harness.start(upgrade("'name': 'nightly'", "'workerConcurrency': 2"));
        harness.closedGates = List.of(ALERT);

        assertThat(harness.upgrade("w1").gateEvaluation().question().awaited()).containsExactly(WEB);
    }

    @Test
    void aWideRolloutIsEvaluatedInPartsAndStillFillsItsNodeBudget() {
        PlannerHarness wide = PlannerHarness.ofWorkers(70);
        wide.start(upgrade("'workerConcurrency': '100%'"));

        assertThat(wide.out()).hasSize(70);
        assertThat(wide.state.tokens().stream()
                        .collect(Collectors.groupingBy(Token::sequence, Collectors.counting()))
                        .values())
                .contains(30L)
                .allMatch(granted -> granted <= 30);
    }

    @Test
    void aBlockedWorkerIsDeferredUntilItsDrainCanSucceed() {
        harness.blockedDrains.putAll(Map.of("w1", BLOCKED));
        harness.start(upgrade());
        assertThat(harness.out()).containsExactly("w2");
        assertThat(harness.member("w1").deferral()).isEqualTo(BLOCKED);

        harness.blockedDrains.clear();
        assertThat(harness.upgrade("w2").out()).containsExactly("w1");
        assertThat(harness.events(Event.NodeDeferred.class)).hasSize(1);
    }

    @Test
    void moreBlockedWorkersThanArePulledAheadDoNotStarveOneThatCanGo() {
        PlannerHarness large = PlannerHarness.ofWorkers(9);
        IntStream.rangeClosed(1, 8).forEach(index -> large.blockedDrains.put("w" + index, BLOCKED));
        large.start(upgrade());

        assertThat(large.out()).containsExactly("w9");
        assertThat(large.upgrade("w9").out())
                .as("with none that can go, one tries")
                .containsExactly("w1");
    }

    @Test
    void aNodeThatAnotherUpgraderHasCountsAsOutAndIsNotTouched() {
        harness.node("w1").labelled("kubernetes.io/hostname", "host-1");
        harness.taken.put("host-1", "is being rebooted by kured");
        harness.start(upgrade("'workerConcurrency': 2"));
        assertThat(harness.out()).containsExactly("w2");
        assertThat(harness.upgrade("w2").upgrade("w3").waiting().message()).isEqualTo("w1 is being rebooted by kured");

        harness.taken.clear();
        assertThat(harness.settle().out()).containsExactly("w1");
    }

    @Test
    void onlyAPodThatBlocksADrainCanBeRemovedAndOnlyForOneAttempt() {
        ObjectRef pod = ObjectRef.pod("shop", "db-0");
        Reason timeout = Reason.of(ReasonCode.DRAIN_TIMEOUT, "held").about(pod);
        harness.start(upgrade());
        harness.report("w1", TokenStep.DRAIN, timeout).close("w1", TokenOutcome.UNTOUCHED);
        assertThat(refusal(harness.evict("shop/db-1"))).isEqualTo(ReasonCode.WRONG_STATE);

        harness.evict("shop/db-0");
        assertThat(harness.token("w1").work().drain().rules()).containsExactly(DrainRule.deleting(pod));
        assertThat(harness.events(Event.EvictionForced.class))
                .extracting(Event.EvictionForced::reason)
                .containsExactly("agreed");

        harness.report("w1", TokenStep.DRAIN, timeout)
                .close("w1", TokenOutcome.UNTOUCHED)
                .control(new RolloutControl.Retry(null));
        assertThat(harness.token("w1").work().drain().rules()).isEmpty();
    }

    private PlannerHarness open() {
        harness.closedGates = List.of();
        return harness.settle();
    }

    @Test
    void theChartsAreAwaitedOnlyOnceEveryApiServerIsOnTheTarget() {
        PlannerHarness mixed = PlannerHarness.of(2, 2);
        mixed.closedGates = List.of(ALERT);
        mixed.start(upgrade());
        List<NextStep> asked = new ArrayList<>();

        for (String node : List.of("s1", "s2", "w1", "w2")) {
            asked.add(mixed.gateEvaluation().question().next());
            mixed.closedGates = List.of();
            mixed.settle().closedGates = List.of(ALERT);
            mixed.upgrade(node);
        }
        asked.add(mixed.gateEvaluation().question().next());
        asked.add(mixed.after(Duration.ofMinutes(1)).gateEvaluation().question().next());
        Instant since = mixed.member("s1").startedAt();

        assertThat(asked)
                .containsExactly(
                        new NextStep(NextStep.Charts.NONE_RUNNING, null, false, null),
                        new NextStep(NextStep.Charts.NONE_RUNNING, null, true, null),
                        new NextStep(NextStep.Charts.INSTALLED, Version.parse(TestNode.NEW), true, since),
                        new NextStep(NextStep.Charts.INSTALLED, null, true, since),
                        new NextStep(NextStep.Charts.INSTALLED, null, true, since),
                        new NextStep(NextStep.Charts.INSTALLED, null, true, null));
    }

    @Test
    void theEndDoesNotWaitForChartsThatAnOldApiServerWouldRefuse() {
        PlannerHarness mixed = PlannerHarness.of(2, 0);
        mixed.start(upgrade());
        mixed.control(new RolloutControl.Skip("s2"));
        mixed.closedGates = List.of(ALERT);

        assertThat(mixed.upgrade("s1").gateEvaluation().question().next().charts())
                .isEqualTo(NextStep.Charts.NOT_AWAITED);
    }

    @Test
    void theServerThatTheKubeconfigNamesGoesLastAndNoOtherReasonMovesAServer() {
        PlannerHarness servers = PlannerHarness.of(3, 0);
        servers.blockedDrains.put("s1", ApiServers.reasonToGoLast("s1"));
        servers.blockedDrains.put("s2", BLOCKED);
        servers.start(upgrade());

        assertThat(servers.out()).containsExactly("s2");
        assertThat(servers.upgrade("s2").out()).containsExactly("s3");
        assertThat(servers.upgrade("s3").out()).containsExactly("s1");
    }

    @Test
    void aVolumeIsComparedWithItsBaselineWhileItsNodeIsOutToo() {
        Workload volume = Workload.ofVolume(new ObjectRef("Volume", "longhorn-system", "data"), 2, true);
        harness.evicted.put("w1", List.of(WEB, volume));
        harness.start(upgrade("'workerConcurrency': 2"));
        harness.closedGates = List.of(ALERT);

        assertThat(harness.upgrade("w2").gateEvaluation().question().awaited()).containsExactly(volume);
    }

    @Test
    void onlyAClustersOnlyNodeIsLeftUncordonedAndAWaiverReachesItsToken() {
        PlannerHarness single = PlannerHarness.of(1, 0);
        single.start(upgrade());
        harness.start(upgrade());

        assertThat(harness.token("w1").work().skipsCordon()).isFalse();
        assertThat(single.token("s1").work().skipsCordon()).isTrue();
        assertThat(single.token("s1").work().ignoresHelmPods()).isFalse();
        single.waive(ReasonCode.CHARTS_INSTALLING);
        assertThat(single.token("s1").work().ignoresHelmPods()).isTrue();
    }
}
