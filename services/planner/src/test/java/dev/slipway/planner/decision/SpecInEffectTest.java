package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.TestNode;
import dev.slipway.planner.TestRules;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.task.Task;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How a cluster's settings and an operator's amendments change what a rollout does. The clock starts at midnight UTC. */
class SpecInEffectTest {
    private static final String LOCAL_MORNING =
            "'schedule': {'windows': [{'start': '08:00', 'end': '10:00', 'local': true}]}";

    private final PlannerHarness harness = PlannerHarness.ofWorkers(4);

    @Test
    void theClustersSettingsReachTheJobsAndGatesAndStayOutOfTheStoredSpec() {
        harness.policy = TestRules.parse("""
                {'registry': 'mirror.example.com', 'pullSecrets': ['mirror'], 'drainRules': [{'action': 'leave', 'selector': 'app=db'}],
                 'waivers': [{'check': 'ceph-recovering', 'reason': 'always'}], 'alerts': {'url': 'http://prometheus:9090', 'selector': 'severity=page', 'clusterLabel': 'cluster'}}""", Policy.class);
        RolloutSpec asked = upgrade("'drain': {'rules': [{'action': 'evict', 'selector': 'app=db'}]}");
        harness.answersGateEvaluations = false;
        harness.start(asked);

        Task.GateQuery gates = harness.gateEvaluation().question();
        assertThat(gates.gates().alerts().selector()).hasToString("severity=page,cluster=edge");
        assertThat(gates.waived()).containsExactly(ReasonCode.CEPH_RECOVERING);
        harness.answersGateEvaluations = true;
        Token.Work work = harness.settle().token("w1").work();
        assertThat(work.recipe().image(work.action()))
                .hasValue("mirror.example.com/rancher/rke2-upgrade:v1.33.7-rke2r3");
        assertThat(work.recipe().jobs().pullSecrets()).containsExactly("mirror");
        assertThat(work.drain().ruleFor(ObjectRef.pod("shop", "db-0"), Map.of("app", "db")))
                .hasValue(DrainRule.Treatment.LEAVE);
        assertThat(harness.rollout().spec()).isEqualTo(asked);
        assertThat(harness.start(asked).message()).endsWith("is doing this already");
    }

    @Test
    void aClustersRegistryMustBeAllowedLikeAnyOther() {
        harness.jobPolicy = JobPolicy.STOCK_ONLY;
        harness.policy = TestRules.parse("{'registry': 'mirror.example.com'}", Policy.class);

        assertThat(PlannerHarness.refusal(harness.start(upgrade()))).isEqualTo(ReasonCode.IMAGE_NOT_ALLOWED);
    }

    @Test
    void aLocalWindowFollowsTheClustersTimeZoneAndNeedsOne() {
        assertThat(harness.start(upgrade(LOCAL_MORNING)).message()).contains("has no time zone");

        harness.policy = TestRules.parse("{'timeZone': 'America/New_York'}", Policy.class);
        harness.start(upgrade(LOCAL_MORNING));
        assertThat(harness.waiting().message()).endsWith("08:00 America/New_York");
        harness.policy = TestRules.parse("{'timeZone': 'Asia/Tokyo'}", Policy.class);
        assertThat(harness.settle().out()).containsExactly("w1");
    }

    @Test
    void anAmendmentNeedsAPauseAndAppliesToTheNodesThatStartAfterIt() {
        harness.start(upgrade());
        assertThat(PlannerHarness.refusal(harness.amend("{'workerConcurrency': 2}", false)))
                .isEqualTo(ReasonCode.WRONG_STATE);
        harness.control(new RolloutControl.Pause());
        harness.upgrade("w1");
        assertThat(PlannerHarness.refusal(harness.amend("{}", false))).isEqualTo(ReasonCode.INVALID_REQUEST);

        Event.CommandAccepted preview = (Event.CommandAccepted) harness.amend("{'workerConcurrency': 2}", true);
        assertThat(preview.message()).endsWith("would get workerConcurrency from 1 to 2");
        assertThat(preview.plan().workerLimit()).isEqualTo(2);
        assertThat(harness.rollout().amendment()).isNull();

        harness.amend("{'workerConcurrency': 2, 'drainTimeout': 'PT1H'}", false);
        harness.amend("{'drainRules': [{'action': 'leave', 'namespace': 'shop'}]}", false);
        harness.control(new RolloutControl.Resume());
        assertThat(harness.out()).containsExactly("w2", "w3");
        assertThat(harness.token("w2").work().drain().timeout()).hasHours(1);
        assertThat(harness.token("w2").work().drain().rules()).hasSize(1);
        assertThat(harness.events(Event.RolloutAmended.class)).hasSize(2);
        assertThat(harness.start(upgrade()).message()).endsWith("is doing this already");
    }

    @Test
    void aCampaignsAmendmentReachesARolloutThatIsStillInItsPreflight() {
        Command.Header start = ofCampaign(harness.header());
        harness.decide(
                new PlannerCommand.StartRollout(start, TestNode.CLUSTER, 1, upgrade(), null, true, List.of(), false));
        assertThat(harness.state.checkpoint().undecided()).hasSize(1);

        harness.send(new PlannerCommand.AmendRollout(
                ofCampaign(harness.header()),
                TestNode.CLUSTER,
                Rollout.idOf(TestNode.CLUSTER, start.id()),
                TestRules.parse("{'drainTimeout': 'PT1H'}", Amendment.class),
                false));

        assertThat(harness.token("w1").work().drain().timeout()).hasHours(1);
    }

    private static Command.Header ofCampaign(Command.Header header) {
        return new Command.Header(header.id(), header.requester().withCampaign("c-1"), header.expiresAt());
    }
}
