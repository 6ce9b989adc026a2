package dev.slipway.planner.decision;

import static dev.slipway.planner.TestNode.NEW;
import static dev.slipway.planner.TestNode.OLD;
import static dev.slipway.planner.decision.PlannerHarness.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.HostFacts;
import dev.slipway.contracts.fleet.HostFactsBuilder;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.RevertGuard;
import dev.slipway.contracts.mark.RevertGuard.State;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rollout.WayBack;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.VersionRulesFile;
import dev.slipway.planner.Specs;
import dev.slipway.planner.TestNode;
import dev.slipway.planner.TestRules;
import dev.slipway.planner.preflight.RevertPolicy;
import dev.slipway.protocol.task.Report;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RevertTest {
    private final PlannerHarness planner = PlannerHarness.ofWorkers(2);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            w1 | v1.33.5+rke2r1  | v1.34.3+rke2r1  | 'revert': null  |
            s1 | v1.33.5+rke2r1  | v1.33.7+rke2r3  | 'revert': null  |
            s1 | v1.33.7+rke2r3  | v1.34.3+rke2r1  | 'revert': true  | from Kubernetes v1.33 to v1.34
            s1 | v1.33.10+rke2r1 | v1.33.11+rke2r1 | 'revert': null  | from etcd v3.5 to v3.6
            w1 | v1.33.5+rke2r1  | v1.33.7+rke2r3  | 'revert': false | turned off
            w1 | v1.33.5         | v1.33.7         | 'revert': null  | only RKE2 and K3s
            w1 | v1.33.5+rke2r1  | v1.33.7+rke2r3  | 'pod': {'container': {'image': 'ours/patch'}} | custom image
            w1 | v1.33.5+rke2r1  | v1.33.7+rke2r3  | 'pod': {'container': {'image': 'ours/rke2-upgrade'}} |
            """)
    void theGuardIsArmedWhereTheBinaryAloneIsASafeWayBack(
            String node, String from, String to, String field, String why) {
        var whyNot = RevertPolicy.of(Specs.upgradeTo(to, field), VersionRulesFile.builtIn())
                .whyNotArmed(planner.node(node).on(from).fact(), Version.parse(from), Version.parse(to));

        if (why == null) {
            assertThat(whyNot).isEmpty();
        } else {
            assertThat(whyNot).get().asString().contains(why);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'revert': null          | PT10M
            'nodeTimeout': 'PT1M'   | PT5M
            'revertAfter': 'PT30S'  | PT30S
            """)
    void theTokenCarriesTheDeadline(String field, Duration expected) {
        planner.start(Specs.upgrade(field));
        assertThat(planner.token("w1").revert().after()).isEqualTo(expected);
    }

    @ParameterizedTest
    @EnumSource(names = {"REVERTED", "UPGRADED", "NOT_ARMED"})
    void aLaterUpgradeLeavesARevertedNodeAloneUntilItIsRetried(State state) {
        close("w1", "earlier", OLD, state);
        assertThat(planner.preview(Specs.upgrade()).findings())
                .anyMatch(finding -> finding.reason().code() == ReasonCode.NODE_REVERTED);

        planner.start(Specs.upgrade());

        assertThat(planner.rollout().cause().code()).isEqualTo(ReasonCode.NODE_REVERTED);
        assertThat(planner.out()).isEmpty();
        planner.control(new RolloutControl.Retry("w1"));
        assertThat(planner.out()).containsExactly("w1");
    }

    @Test
    void aRevertAfterTheNodesTimeoutBecomesItsCause() {
        planner.start(Specs.upgrade());
        planner.report("w1", TokenStep.VERIFY, Reason.of(ReasonCode.NODE_TIMEOUT, "it is down"));

        close("w1", planner.token("w1").id(), OLD, State.REVERTED);

        assertThat(planner.member("w1").cause().message()).endsWith("reverted itself to " + OLD + ": panic: nil");
        assertThat(planner.member("w1").log()).containsExactly("panic: nil");
    }

    @Test
    void aRevertWaitsForARunningRolloutAndGoesAheadOfAPausedOne() {
        planner.start(Specs.upgrade());
        close("w1", planner.token("w1").id(), NEW, State.UPGRADED);
        planner.start(revert("w1"));
        assertThat(planner.out()).containsExactly("w2");
        planner.control(new RolloutControl.Pause());
        assertThat(planner.out()).containsExactly("w2");

        planner.close("w2", TokenOutcome.UNTOUCHED);

        assertThat(planner.token("w1").work().action()).isEqualTo(new Action.Revert("w1", Version.parse(OLD), null));
        assertThat(planner.token("w1").revert()).isNull();
        assertThat(refusal(planner.control(new RolloutControl.Resume()))).isEqualTo(ReasonCode.WRONG_STATE);

        close("w1", planner.token("w1").id(), OLD, State.UPGRADED);

        assertThat(planner.state.rollouts())
                .extracting(Rollout::state)
                .containsExactly(Rollout.State.PAUSED, Rollout.State.SUCCEEDED);
        assertThat(planner.member("w1").state()).isEqualTo(RolloutNode.State.FAILED);
        assertThat(planner.member("w1").cause().message()).contains("by hand");
    }

    @Test
    void aRevertToADeniedVersionIsAcceptedWithAWarning() {
        close("w1", "earlier", NEW, State.UPGRADED);
        planner.rules = TestRules.of(TestRules.denial(OLD, planner.now));

        Event.CommandAccepted answer = (Event.CommandAccepted) planner.start(revert("w1"));

        assertThat(answer.plan().findings())
                .map(finding -> finding.reason().code())
                .contains(ReasonCode.VERSION_DENIED);
        assertThat(planner.out()).containsExactly("w1");
    }

    @Test
    void aRolloutThatHasLetARevertGoAheadIsAbortedAtOnce() {
        planner.start(Specs.upgrade());
        close("w1", planner.token("w1").id(), NEW, State.UPGRADED);
        planner.control(new RolloutControl.Pause());
        planner.close("w2", TokenOutcome.UNTOUCHED).start(revert("w1"));

        planner.control(new RolloutControl.Abort());

        assertThat(planner.state.rollouts())
                .extracting(Rollout::state)
                .containsExactly(Rollout.State.ABORTED, Rollout.State.RUNNING);
    }

    @ParameterizedTest
    @CsvSource({
        "w1, v1.33.7+rke2r3, NOT_ARMED, could not be armed: panic",
        "w1, v1.33.7+rke2r3, REVERTED, saved no copy",
        "w1, v1.34.3+rke2r1, UPGRADED, upgrade to v1.34.3+rke2r1 saved no copy",
        "w2, v1.33.7+rke2r3, UPGRADED, saved no copy",
        "w9, v1.33.7+rke2r3, UPGRADED, no node w9"
    })
    void aRevertIsRefusedWithoutACopyFromTheLatestUpgrade(String node, String running, State state, String message) {
        close("w1", "earlier", running, state);

        assertThat(planner.start(revert(node)))
                .isInstanceOfSatisfying(
                        Event.CommandRefused.class,
                        refused -> assertThat(refused.reason().message()).contains(message));
    }

    @Test
    void aServerWhoseEtcdHasChangedItsMinorAfterAllIsNotReverted() {
        planner.versionRules = VersionRulesFile.builtIn();
        close("s1", "earlier", NEW, State.UPGRADED);
        assertThat(planner.preview(revert("s1")).refusal()).isEmpty();

        planner.etcd.put("s1", Version.parse("v3.6.7"));
        assertThat(planner.preview(revert("s1")).refusal())
                .get()
                .matches(reason -> reason.message().contains("etcd v3.5 to v3.6"));
    }

    @Test
    void aRevertIsForOneNamedNodeAndIsNeverAStandingRollout() {
        assertThatThrownBy(() -> Specs.of("'action': {'type': 'revert', 'node': 'W 1'}"))
                .hasMessageContaining("the node to revert");
        assertThatThrownBy(() -> revert("w1").toBuilder().name("x").build()).hasMessageContaining("takes no name");
    }

    @Test
    void aHostThatCannotBeArmedIsNamedInThePlanAndInTheHistory() {
        planner.answersPulls = false;
        planner.start(Specs.upgrade());
        String pull = planner.pulls().getFirst().id();
        HostFacts withoutSystemd = HostFactsBuilder.builder()
                .editedFiles(List.of())
                .droppedOptions(List.of())
                .build();
        planner.reports.put(
                pull, new Report.JobProgress(TestNode.CLUSTER, pull, true, null, null, false, withoutSystemd));
        planner.settle();

        assertThat(planner.preview(Specs.upgrade("'skipUnready': true")).findings())
                .filteredOn(finding -> finding.reason().code() == ReasonCode.REVERT_UNAVAILABLE)
                .singleElement()
                .matches(finding -> finding.reason().message().matches("w1 stays down .*systemd.*"));
        assertThat(planner.events(Event.HostWarning.class))
                .anyMatch(warning -> warning.reason().code() == ReasonCode.REVERT_UNAVAILABLE);
        assertThat(planner.preview(Specs.upgrade("'skipUnready': true")).wayBack())
                .anyMatch(stage -> stage.method() == WayBack.Method.REINSTALL
                        && stage.why().contains("systemd"));
        assertThat(planner.preview(Specs.upgrade("'revert': false")).findings())
                .noneMatch(finding -> finding.reason().code() == ReasonCode.REVERT_UNAVAILABLE);

        close("w1", planner.token("w1").id(), NEW, State.NOT_ARMED);
        assertThat(planner.events(Event.NodeDone.class).getFirst().message()).contains("could not be armed");
    }

    private static RolloutSpec revert(String node) {
        return RolloutSpec.of(new Action.Revert(node, null, null));
    }

    private void close(String node, String token, String version, State state) {
        TokenOutcome outcome = state == State.REVERTED ? TokenOutcome.UNVERIFIED : TokenOutcome.VERIFIED;
        planner.node(node)
                .on(version)
                .marked(new Mark(Mark.FORMAT, "us", token, 0, 1, TokenStep.CLOSED, true, outcome)
                        .withGuard(new RevertGuard(token, state, OLD, NEW, List.of("panic: nil"))));
        planner.settle();
    }
}
