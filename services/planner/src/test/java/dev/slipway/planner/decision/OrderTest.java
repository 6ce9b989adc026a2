package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static dev.slipway.planner.TestNode.NEW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.EtcdVoterStatus;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.planner.TestNode;
import dev.slipway.planner.state.PlannerInput;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.util.List;
import org.junit.jupiter.api.Test;

class OrderTest {

    @Test
    void serversGoOneAtATimeAndThenWorkersUpToTheLimit() {
        PlannerHarness harness = PlannerHarness.of(3, 3);
        harness.start(upgrade("'workerConcurrency': 2"));

        assertThat(harness.out()).containsExactly("s1");
        assertThat(harness.upgrade("s1").out()).containsExactly("s2");
        assertThat(harness.upgrade("s2").out()).containsExactly("s3");
        assertThat(harness.upgrade("s3").out()).containsExactly("w1", "w2");
        assertThat(harness.upgrade("w2").out()).containsExactly("w1", "w3");
        assertThat(harness.waiting())
                .as("its own nodes in progress are no wait")
                .isNull();
        harness.upgrade("w1", "w3");

        assertThat(harness.rollout().state()).isEqualTo(Rollout.State.SUCCEEDED);
        assertThat(harness.rollout().progress()).isEqualTo(new Rollout.Progress(6, 6, 0, 0, 0));
        assertThat(harness.ledger.tokens()).isEmpty();
        assertThat(harness.holdsLease).isFalse();
        assertThat(harness.events)
                .extracting(event -> event.about().requester().externalRef())
                .containsOnly("TICKET-1");
    }

    @Test
    void etcdMembersGoBeforeOtherServersAndWorkersZoneByZone() {
        PlannerHarness harness = new PlannerHarness(List.of(
                new TestNode("api", NodeRole.CONTROL_PLANE),
                new TestNode("db", NodeRole.ETCD),
                new TestNode("w1").in("b"),
                new TestNode("w2").in("a"),
                new TestNode("w3").in("b")));
        harness.start(upgrade("'workerConcurrency': 3"));

        assertThat(harness.out()).containsExactly("db");
        assertThat(harness.upgrade("db").out()).containsExactly("api");
        assertThat(harness.upgrade("api").out()).containsExactly("w2");
        assertThat(harness.upgrade("w2").out()).containsExactly("w1", "w3");
    }

    @Test
    void oneWriteReleasesANodeAndGrantsTheNextEvenAcrossStages() {
        PlannerHarness harness = PlannerHarness.of(1, 1);
        harness.start(upgrade());
        long before = harness.ledger.sequence();

        harness.node("s1").on(TestNode.NEW);
        assertThat(harness.verify("s1").upgrade("s1").out()).containsExactly("w1");
        assertThat(harness.ledger.sequence()).isEqualTo(before + 1);
    }

    @Test
    void peersThatFlapAfterARestartDoNotGoTogether() {
        PlannerHarness harness = PlannerHarness.of(3, 1);
        harness.start(upgrade());
        harness.node("s2").ready(false);
        harness.node("s3").voter(EtcdVoterStatus.UNHEALTHY);

        assertThat(harness.upgrade("s1").out()).isEmpty();
        harness.node("s2").ready(true);
        assertThat(harness.settle().out()).isEmpty();
        assertThat(harness.waiting().message())
                .isEqualTo("only 1 server may be out, and s3 is an unhealthy etcd member");
        harness.node("s3").voter(EtcdVoterStatus.HEALTHY);
        assertThat(harness.settle().out()).containsExactly("s2");
        assertThat(harness.waiting()).isNull();
    }

    @Test
    void aNodeThatFillsTheNodeBudgetItselfGoesAheadOfThoseItKeepsWaiting() {
        PlannerHarness harness = PlannerHarness.ofWorkers(4);
        harness.start(upgrade());
        harness.node("w4").cordoned(true);

        assertThat(harness.upgrade("w1").out()).containsExactly("w4");
    }

    @Test
    void aCordonOnTheNextNodeIsNamedAsAReasonToWait() {
        PlannerHarness harness = PlannerHarness.ofWorkers(4);
        harness.start(upgrade());
        harness.node("w2").cordoned(true);

        assertThat(harness.settle().out()).containsExactly("w1");
        assertThat(harness.waiting().message()).contains("w2 was cordoned by someone else");
    }

    @Test
    void aCordonFromBeforeTheRolloutDoesNotCountUntilItIsLiftedAndSetAgain() {
        PlannerHarness harness = PlannerHarness.ofWorkers(4);
        harness.node("w4").on(NEW).cordoned(true);
        harness.start(upgrade());
        assertThat(harness.out()).containsExactly("w1");

        harness.node("w4").cordoned(false);
        harness.settle().node("w4").cordoned(true);

        assertThat(harness.upgrade("w1").out()).isEmpty();
        assertThat(harness.waiting().message()).contains("w4 was cordoned by someone else");
    }

    @Test
    void theFirstNodePullsAloneAndNoneIsGrantedBeforeItHasTheImage() {
        PlannerHarness harness = PlannerHarness.of(3, 9);
        harness.answersPulls = false;
        harness.start(upgrade());

        assertThat(harness.pulls())
                .extracting(Task.PullImage::node, Task.PullImage::image)
                .containsExactly(tuple("s1", "rancher/rke2-upgrade:v1.33.7-rke2r3"));
        assertThat(harness.out()).isEmpty();
        assertThat(harness.waiting().code()).isEqualTo(ReasonCode.PULLING_IMAGE);

        String id = harness.pulls().getFirst().id();
        harness.reports.put(id, new Report.JobProgress(TestNode.CLUSTER, id, true, null, null));
        assertThat(harness.settle().out()).containsExactly("s1");
        assertThat(harness.pulls())
                .extracting(Task.PullImage::node)
                .containsExactlyInAnyOrder("s2", "s3", "w1", "w2", "w3");
    }

    @Test
    void anImageThatCannotBePulledFailsOnceAndGrantsNothing() {
        PlannerHarness harness = PlannerHarness.of(3, 2);
        harness.answersPulls = false;
        harness.start(upgrade());
        String id = harness.pulls().getFirst().id();
        harness.reports.put(
                id,
                new Report.JobProgress(
                        TestNode.CLUSTER,
                        id,
                        false,
                        null,
                        Reason.of(ReasonCode.IMAGE_PULL_FAILED, "manifest unknown")));
        harness.settle();

        assertThat(harness.rollout().cause().message()).isEqualTo("manifest unknown");
        assertThat(harness.events(Event.NodeFailed.class))
                .map(Event.NodeFailed::pausesRollout)
                .containsExactly(true);
        assertThat(harness.pulls()).isEmpty();
        assertThat(harness.events(Event.TokenGranted.class)).isEmpty();
    }

    @Test
    void nodesThatComeGoOrGetUpgradedByOthersAreFollowed() {
        PlannerHarness harness = PlannerHarness.ofWorkers(4);
        harness.start(upgrade());
        harness.nodes.remove("w2");
        harness.node("w3").on(NEW);
        harness.node("w4").recreated();
        harness.add(new TestNode("w5"));
        harness.add(new TestNode("w6").on("v1.33.5+k3s1"));
        harness.upgrade("w1").upgrade("w4").upgrade("w5");

        assertThat(harness.rollout().state()).isEqualTo(Rollout.State.SUCCEEDED);
        assertThat(harness.member("w2").state()).isEqualTo(RolloutNode.State.GONE);
        assertThat(harness.member("w4").uid()).isEqualTo("uid-w4-again");
        assertThat(harness.member("w6").cause().code()).isEqualTo(ReasonCode.WRONG_DISTRIBUTION);
        assertThat(harness.events(Event.TokenGranted.class))
                .extracting(event -> event.about().node())
                .containsExactly("w1", "w4", "w5");
    }

    @Test
    void nothingIsGrantedWhileTheWatchIsDown() {
        PlannerHarness harness = PlannerHarness.of(3, 0);
        harness.start(upgrade());
        harness.watchProblem = Reason.of(ReasonCode.CLUSTER_UNREACHABLE, "no answer");

        assertThat(harness.upgrade("s1").out()).isEmpty();
        assertThat(harness.waiting()).isEqualTo(harness.watchProblem);
        harness.watchProblem = null;
        assertThat(harness.settle().out()).containsExactly("s2");
    }

    @Test
    void nothingIsDecidedOnHalfOfAChange() {
        PlannerHarness harness = PlannerHarness.of(3, 0);
        harness.start(upgrade());
        harness.node("s1").on(NEW).marked(harness.token("s1").id(), TokenStep.CLOSED, TokenOutcome.VERIFIED);
        PlannerInput whole = harness.input();
        harness.node("s3").ready(false);
        PlannerInput half = new PlannerInput(
                whole.now(),
                PlannerHarness.US,
                false,
                JobPolicy.STOCK_ONLY,
                VersionRules.NONE,
                harness.input().cluster(),
                whole.nodes(),
                whole.identities(),
                whole.reports(),
                whole.lease(),
                false,
                FleetRules.NONE);

        assertThat(Planner.decide(harness.state, whole, null).write()).isNotNull();
        assertThat(Planner.decide(harness.state, half, null).write()).isNull();
    }

    @Test
    void onStandbyTheClusterIsLeftAlone() {
        PlannerHarness harness = PlannerHarness.of(1, 1);
        harness.standby = true;
        harness.start(upgrade());

        assertThat(harness.holdsLease).isFalse();
        assertThat(harness.pulls()).isEmpty();
        assertThat(harness.waiting().code()).isEqualTo(ReasonCode.STANDBY);
    }

    @Test
    void aClusterThatIsRemovedAndAddedAgainCarriesOn() {
        PlannerHarness harness = PlannerHarness.of(3, 0);
        harness.start(upgrade());
        harness.listed = false;
        assertThat(harness.settle().waiting().code()).isEqualTo(ReasonCode.CLUSTER_REMOVED);

        harness.listed = true;
        assertThat(harness.upgrade("s1").out()).containsExactly("s2");
        assertThat(harness.events(Event.RestoreDetected.class)).isEmpty();
    }

    @Test
    void aClustersOnlyNodeIsNotDrainedAndServersSettleLonger() {
        PlannerHarness alone = PlannerHarness.of(1, 0);
        alone.start(upgrade());
        PlannerHarness pair = PlannerHarness.ofWorkers(1);
        pair.start(upgrade());

        assertThat(alone.token("s1").work().drain().enabled()).isFalse();
        assertThat(alone.token("s1").settle()).hasSeconds(60);
        assertThat(pair.token("w1").work().drain().enabled()).isTrue();
        assertThat(pair.token("w1").settle()).hasSeconds(10);
    }

    @Test
    void aWorkerThatWasCordonedBeforehandCountsAgainstTheClustersLimitButNotTheRollouts() {
        PlannerHarness harness = PlannerHarness.ofWorkers(5);
        harness.node("w5").cordoned(true).on(TestNode.NEW);
        harness.policy = new Policy(Concurrency.of(2));
        harness.start(upgrade("'workerConcurrency': 2"));
        assertThat(harness.out()).containsExactly("w1");

        harness.policy = new Policy(Concurrency.of(1));
        assertThat(harness.upgrade("w1").waiting().message())
                .isEqualTo("only 1 worker may be out, and w5 was cordoned beforehand");

        harness.policy = Policy.NONE;
        assertThat(harness.settle().out()).containsExactly("w2", "w3");
    }
}
