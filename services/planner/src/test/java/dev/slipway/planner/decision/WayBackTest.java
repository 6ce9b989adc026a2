package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static dev.slipway.planner.Specs.upgradeTo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.WayBack;
import dev.slipway.contracts.rollout.WayBack.Method;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.VersionRulesFile;
import dev.slipway.planner.Specs;
import dev.slipway.planner.TestNode;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WayBackTest {
    private static final String NEXT_MINOR = "v1.34.4+rke2r1";
    private static final String APPROVE = "'gates': {'approveIrreversible': true}";

    private final PlannerHarness harness = PlannerHarness.of(2, 1);

    @BeforeEach
    void publishReleases() {
        harness.versionRules = VersionRulesFile.builtIn();
        harness.channels.putAll(Map.of("v1.33", "v1.33.8+rke2r1", "v1.34", NEXT_MINOR));
    }

    @Test
    void aPatchIsUndoneNodeByNodeAndWaitsForNobody() {
        Plan plan = harness.preview(upgrade(APPROVE));

        assertThat(plan.wayBack())
                .map(stage -> stage.stageText() + ": " + stage.methodText())
                .containsExactly(
                        "2 etcd members to v1.33.7+rke2r3: a revert of each node to v1.33.5+rke2r1",
                        "1 worker to v1.33.7+rke2r3: a revert of each node to v1.33.5+rke2r1");
        assertThat(plan.pointOfNoReturnText()).isEmpty();
        harness.start(upgrade(APPROVE));
        assertThat(harness.out()).containsExactly("s1");
    }

    @Test
    void turningRevertsOffLeavesAWayBackByHandAndARestartNeedsNone() {
        Plan plan = harness.preview(upgrade("'revert': false"));

        assertThat(plan.wayBack()).map(WayBack::method).containsExactly(Method.REINSTALL, Method.REINSTALL);
        assertThat(plan.pointOfNoReturnText()).isEmpty();
        assertThat(harness.preview(Specs.restart()).wayBack()).isEmpty();
    }

    @Test
    void aPatchWithANewEtcdIsIrreversibleOnlyForItsMembers() {
        harness.add(new TestNode("api", NodeRole.CONTROL_PLANE));
        harness.nodes.values().forEach(node -> node.on("v1.33.10+rke2r3"));

        Plan plan = harness.preview(upgradeTo("v1.33.11+rke2r1"));

        assertThat(plan.wayBack()).map(WayBack::method).containsExactly(Method.NONE, Method.REVERT, Method.REVERT);
        assertThat(plan.wayBack().getFirst().why()).contains("etcd v3.5 to v3.6");
        assertThat(plan.pointOfNoReturnText()).contains("when s1 starts");
    }

    @Test
    void eachHopAcrossAMinorHasItsOwnPointOfNoReturnAndOneApproval() {
        RolloutSpec spec = upgradeTo("v1.35.1+rke2r1", "'route': true", APPROVE);
        Plan plan = harness.preview(spec);
        assertThat(plan.wayBack())
                .map(stage -> stage.from() + " " + stage.method())
                .containsExactly(
                        "v1.33.5+rke2r1 REVERT",
                        "v1.33.5+rke2r1 REVERT",
                        "v1.33.8+rke2r1 NONE",
                        "v1.33.8+rke2r1 REVERT",
                        NEXT_MINOR + " NONE",
                        NEXT_MINOR + " REVERT");
        assertThat(plan.pointOfNoReturnText())
                .contains("when s1 starts on " + NEXT_MINOR
                        + ", and again when s1 starts on v1.35.1+rke2r1; the rollout waits there for approval");

        harness.start(spec);
        for (int hop = 0; hop < 2; hop++) {
            assertThat(harness.upgrade("s1").upgrade("s2").upgrade("w1").out()).isEmpty();
            assertThat(harness.waiting().message()).contains("s1 needs approval", "point of no return", "Kubernetes");
            harness.control(new RolloutControl.Approve(null));
        }
        assertThat(harness.upgrade("s1").upgrade("s2").upgrade("w1").rollout().state())
                .isEqualTo(Rollout.State.SUCCEEDED);
    }

    @Test
    void aRetryKeepsTheApprovalAndASkipDoesNot() {
        harness.nodes.values().forEach(node -> node.on(TestNode.NEW));
        harness.start(upgradeTo(NEXT_MINOR, APPROVE));
        assertThat(PlannerHarness.refusal(harness.control(new RolloutControl.Approve("w1"))))
                .isEqualTo(ReasonCode.WRONG_STATE);
        harness.control(new RolloutControl.Approve("s1"));

        harness.fail("s1").close("s1", TokenOutcome.UNTOUCHED).control(new RolloutControl.Retry("s1"));
        assertThat(harness.out()).containsExactly("s1");

        harness.fail("s1").close("s1", TokenOutcome.UNTOUCHED).control(new RolloutControl.Skip("s1"));
        assertThat(harness.out()).isEmpty();
        assertThat(harness.waiting().message()).startsWith("s2 needs approval");
    }

    @Test
    void nothingUndoesAJobSoItsFirstNodeWaits() {
        RolloutSpec job = Specs.of(
                "'action': {'type': 'job'}", "'name': 'patch'", "'pod': {'container': {'image': 'os:1'}}", APPROVE);

        assertThat(harness.preview(job).wayBack())
                .map(stage -> stage.method() + " " + stage.pointOfNoReturn())
                .containsExactly("NONE true", "NONE false");
        harness.start(job);
        assertThat(harness.waiting().code()).isEqualTo(ReasonCode.APPROVAL_NEEDED);
    }

    @Test
    void aSpecThatDoesNotAskForApprovalIsWrittenAsBefore() {
        assertThat(Json.MAPPER.writeValueAsString(upgrade("'gates': {'approveIrreversible': false}")))
                .doesNotContain("approveIrreversible");
    }
}
