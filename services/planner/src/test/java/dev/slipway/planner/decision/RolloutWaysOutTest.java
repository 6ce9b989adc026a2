package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.HoldRequest;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.Specs;
import dev.slipway.planner.Stall;
import dev.slipway.planner.TestNode;
import dev.slipway.planner.state.PlannerState;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.task.Report;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Brings about each stall of a rollout or a hold, and checks that it is offered a way out. {@link PlannerHarness} tries every offer,
 * and {@code WaysOutIT} runs each kind of offer from the CLI and the web UI.
 */
class RolloutWaysOutTest {
    private static final ObjectRef POD = ObjectRef.pod("shop", "db-0");

    private PlannerHarness harness = PlannerHarness.ofWorkers(3);

    static Stream<ReasonCode> failures() {
        return Stall.NODE_FAILURE.codes();
    }

    static Stream<ReasonCode> drainWaits() {
        return Stall.DRAIN_WAIT.codes();
    }

    static Stream<ReasonCode> gates() {
        return Stall.CLOSED_GATE.codes();
    }

    static Stream<ReasonCode> others() {
        return Stall.ROLLOUT.codes();
    }

    @Test
    void everyCodeIsClassifiedOnce() {
        assertThat(Stream.of(Stall.values()).flatMap(Stall::codes)).containsExactlyInAnyOrder(ReasonCode.values());
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aFailedNodeCanBeRetriedOrSkipped(ReasonCode code) {
        harness.start(upgrade());
        harness.report("w1", TokenStep.ACT, Reason.of(code, "failed"));

        assertThat(answersTo(code)).contains("rollout retry R --node w1", "rollout skip R --node w1");
    }

    @ParameterizedTest
    @MethodSource("drainWaits")
    void aDrainThatWaitsCanBeSkipped(ReasonCode code) {
        harness.start(upgrade());
        reportWait(TokenStep.DRAIN, Reason.of(code, "waits").about(POD));

        assertThat(answersTo(code)).containsExactly("rollout skip R --node w1");
    }

    @ParameterizedTest
    @MethodSource("gates")
    void aClosedGateCanBeWaived(ReasonCode code) {
        harness.closedGates = List.of(Reason.of(code, "closed"));
        harness.start(upgrade());

        assertThat(answersTo(code)).containsExactly("rollout waive R --check " + code.wireName() + " --reason TEXT");
    }

    @ParameterizedTest
    @MethodSource("others")
    void everyOtherStallHasItsOwnWayOut(ReasonCode code) {
        String wayOut = bringAbout(code);

        assertThat(reasons().map(Reason::code)).contains(code);
        assertThat(harness.nextActions().map(this::line)).contains(wayOut);
    }

    @Test
    void whateverARemedyAdvisesIsOfferedUnlessItWouldBeRefused() {
        harness.start(upgrade());
        reportWait(
                TokenStep.DRAIN,
                Reason.of(ReasonCode.UNMANAGED_PODS, "waits")
                        .about(POD)
                        .withRemedy("`slipway rollout evict`, `slipway rollout retry` or `slipway status`"));

        assertThat(answersTo(ReasonCode.UNMANAGED_PODS))
                .containsExactly("rollout skip R --node w1", "rollout evict R --pod shop/db-0 --reason TEXT");
    }

    /** Returns the command that must be offered. */
    private String bringAbout(ReasonCode code) {
        return switch (code) {
            case BUDGET_FULL -> after(() -> harness.node("w3").ready(false), "rollout skip R --node w3");
            case NODE_UNHEALTHY ->
                after(
                        () -> reportWait(TokenStep.CLOSING, Reason.of(code, "down")),
                        "node release w1 --override --reason TEXT --cluster edge");
            case HOOK_PENDING ->
                after(
                        () -> reportWait(
                                TokenStep.PRE_HOOKS, Reason.of(code, "waits").about(new ObjectRef("Hook", null, "db"))),
                        upgrade("'hooks': {'preDrain': [{'name': 'db'}]}"),
                        "rollout approve R --node w1 --hook db");
            case OPERATOR_REQUEST -> after(() -> harness.control(new RolloutControl.Pause()), "rollout resume R");
            case STANDBY -> after(() -> harness.standby = true, "rollout resume R");
            case OUTCOME_UNKNOWN ->
                after(() -> harness.close("s1", TokenOutcome.UNVERIFIED), Specs.restart(), "rollout retry R --node s1");
            case TOKEN_OVERRIDDEN ->
                after(
                        () -> harness.send(new PlannerCommand.OverrideToken(
                                harness.header(), TestNode.CLUSTER, "w1", "dead disk")),
                        "rollout retry R --node w1");
            case APPROVAL_NEEDED ->
                after(harness::settle, upgrade("'hooks': {'approval': true}"), "rollout approve R --node w1");
            case PASSWORD_MISMATCH -> {
                harness = PlannerHarness.ofWorkers(1);
                harness.passwords.put("w1", PasswordCheck.Verdict.MISMATCH);
                yield after(harness::settle, "identity readmit w1 --reason TEXT --cluster edge");
            }
            case PASSWORD_UNCHECKED -> {
                harness.passwords.put("w1", PasswordCheck.Verdict.UNKNOWN);
                yield after(harness::settle, waiverOf(code));
            }
            default -> bringAboutInSteps(code);
        };
    }

    private String bringAboutInSteps(ReasonCode code) {
        switch (code) {
            case GATE_TIMEOUT -> {
                harness.closedGates = List.of(Reason.of(ReasonCode.ALERT_FIRING, "fires"));
                return after(
                        () -> harness.after(Duration.ofMinutes(10)),
                        upgrade("'gates': {'timeout': 'PT10M'}"),
                        waiverOf(ReasonCode.ALERT_FIRING));
            }
            case SNAPSHOT_FAILED -> {
                harness = PlannerHarness.of(1, 1);
                harness.snapshots = Report.SnapshotProgress.Status.FAILED;
                return after(harness::settle, waiverOf(code));
            }
            case NODES_LEFT_BEHIND -> {
                harness = PlannerHarness.of(1, 1);
                harness.channels.put("v1.34", "v1.34.4+rke2r1");
                harness.start(Specs.upgradeTo("v1.35.1+rke2r1", "'route': true"));
                harness.control(new RolloutControl.Skip("w1"));
                harness.upgrade("s1");
                return waiverOf(code);
            }
            case RESTORE_DETECTED -> {
                harness.start(upgrade());
                Ledger backup = harness.ledger;
                harness.upgrade("w1").upgrade("w2").ledger = backup;
                harness.settle();
                return "rollout abort R";
            }
            case VERSION_DENIED -> {
                harness.start(upgrade());
                harness.versionRules = new VersionRules(
                        List.of(new VersionRules.Denial(Version.parse(TestNode.NEW), null)), List.of(), null);
                harness.upgrade("w1");
                return "rollout abort R";
            }
            case MANAGED_ELSEWHERE -> {
                harness.standalone = true;
                harness.start(upgrade());
                harness.servedBy = "another";
                harness.upgrade("w1");
                return waiverOf(code);
            }
            case NODE_HELD -> {
                harness = PlannerHarness.ofWorkers(1);
                harness.hold("w1", "ann");
                return after(() -> harness.handOver("w1"), "rollout skip R --node w1");
            }
            case HOLD_OVERDUE -> {
                harness.hold("w1", "ann");
                harness.handOver("w1").after(HoldRequest.DEFAULT_EXPECTED.plusMinutes(1));
                return "node release w1 --holder ann --cluster edge";
            }
            default -> throw new AssertionError(code + " needs a scenario");
        }
    }

    private String after(Runnable trouble, String wayOut) {
        return after(trouble, upgrade(), wayOut);
    }

    private String after(Runnable trouble, RolloutSpec spec, String wayOut) {
        harness.start(spec);
        trouble.run();
        harness.settle();
        return wayOut;
    }

    private static String waiverOf(ReasonCode check) {
        return "rollout waive R --check " + check.wireName() + " --reason TEXT";
    }

    private void reportWait(TokenStep step, Reason reason) {
        String token = harness.token("w1").id();
        harness.reports.put(
                token,
                new Report.TokenProgress(
                        TestNode.CLUSTER, token, step, new Wait(reason, harness.now), null, List.of(), 1, null));
        harness.settle();
    }

    private Stream<Reason> reasons() {
        PlannerState state = harness.state;
        Stream<Wait> waits = Stream.of(
                        state.rollouts().stream().map(Rollout::waiting),
                        state.tokens().stream().map(Token::waiting),
                        state.holds().stream().map(Hold::waiting))
                .flatMap(each -> each)
                .filter(Objects::nonNull);
        return Stream.of(
                        waits.map(Wait::reason),
                        state.rollouts().stream().map(Rollout::cause),
                        state.nodes().stream().map(RolloutNode::cause),
                        state.holds().stream().filter(Hold::overdue).map(Hold::overdueReason))
                .flatMap(each -> each)
                .filter(Objects::nonNull);
    }

    private List<String> answersTo(ReasonCode code) {
        return harness.nextActions()
                .filter(action -> action.resolves() == code)
                .map(this::line)
                .distinct()
                .toList();
    }

    private String line(NextAction action) {
        return action.commandLine().replaceFirst(" r-\\w+", " R");
    }
}
