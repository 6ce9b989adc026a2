package dev.slipway.executor.node;

import static dev.slipway.executor.node.ModelNode.NEW;
import static dev.slipway.executor.node.ModelNode.OLD;
import static dev.slipway.executor.node.ModelNode.SETTLE;
import static dev.slipway.executor.node.ModelNode.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.RevertGuard.State;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.token.RevertOrder;
import dev.slipway.executor.node.JobFacts.Phase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RevertGuardStepTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private final ModelNode node = new ModelNode();

    @BeforeEach
    void guardTheUpgrade() {
        node.token = node.token.withRevert(new RevertOrder(
                Version.parse(OLD), Version.parse(NEW), Duration.ofMinutes(10), "image", JobOptions.NONE));
    }

    @Test
    void theNewVersionIsGuardedThroughItsSettleTimeAndThenOneJobDisarmsIt() {
        node.run();
        assertThat(node.mark.guard().state()).isEqualTo(State.ARMED);
        node.finishUpgrade();
        node.run();
        node.runAfter(SETTLE.minus(SECOND));
        assertThat(node.disarmJob).isEqualTo(Phase.ABSENT);

        assertWaits(node.runAfter(SECOND), ReasonCode.DISARMING_REVERT);
        assertWaits(node.runAfter(SECOND), ReasonCode.DISARMING_REVERT);

        assertThat(disarmed("upgraded")).isEqualTo(new NodeAction.Done());
        assertThat(node.calls).containsOnlyOnce("disarm verified");
        assertThat(node.disarmJob).isEqualTo(Phase.ABSENT);
        assertThat(node.mark.guard().state()).isEqualTo(State.UPGRADED);
        assertThat(node.mark.outcome()).isEqualTo(TokenOutcome.VERIFIED);
    }

    @ParameterizedTest
    @EnumSource(names = {"SUCCEEDED", "FAILED"})
    void aNodeThatReturnsOnItsOldVersionFailsWithItsJournal(Phase job) {
        node.run();
        node.job = job;
        node.run();
        node.runAfter(SECOND);

        assertThat(disarmed("reverted", "level=fatal msg=bad", "exited"))
                .isInstanceOfSatisfying(NodeAction.Fail.class, fail -> {
                    assertThat(fail.reason().code()).isEqualTo(ReasonCode.NODE_REVERTED);
                    assertThat(fail.reason().message()).endsWith("level=fatal msg=bad");
                    assertThat(fail.log()).containsExactly("level=fatal msg=bad", "exited");
                });
    }

    @Test
    void aRevertedServerStaysOutUntilItsApiServerHasGoneBackToo() {
        node.staticPods =
                List.of(new StaticPod(ObjectRef.pod("kube-system", "kube-apiserver-n"), true, Version.parse(NEW)));
        node.run();
        node.job = Phase.SUCCEEDED;
        node.recall();
        node.run();

        assertWaits(node.runAfter(SETTLE), ReasonCode.VERSION_NOT_REPORTED);
    }

    @Test
    void aRecalledTokenStaysOpenUntilItsGuardHasEnded() {
        node.run();
        node.job = Phase.SUCCEEDED;
        node.ready = false;
        node.run();
        assertThat(node.runAfter(TIMEOUT.plus(SECOND))).isInstanceOf(NodeAction.Fail.class);
        node.token = node.token.withoutWork();
        node.ready = true;
        node.run();

        assertWaits(node.settle(), ReasonCode.DISARMING_REVERT);
        assertThat(node.cordoned).isTrue();
        assertThat(disarmed("reverted", "panic: nil")).isEqualTo(new NodeAction.Done());
        assertThat(node.mark.guard().log()).containsExactly("panic: nil");
    }

    @Test
    void aNodeThatStartsNoPodIsReleasedOnceItsGuardHasDisarmedItself() {
        node.run();
        node.finishUpgrade();
        node.run();
        node.settle();
        assertWaits(node.runAfter(Duration.ofMinutes(1)), ReasonCode.DISARMING_REVERT);
        assertThat(node.runAfter(Duration.ofMinutes(1))).isEqualTo(new NodeAction.Done());
    }

    @Test
    void aRevertOnRequestIsVerifiedByTheOldVersion() {
        node.token = ModelNode.token(SETTLE, new Action.Revert("n", Version.parse(OLD), null));
        node.version = NEW;
        node.run();
        node.job = Phase.SUCCEEDED;
        node.run();
        assertWaits(node.settle(), ReasonCode.VERSION_NOT_REPORTED);

        node.version = OLD;
        node.run();
        assertThat(node.settle()).isEqualTo(new NodeAction.Done());
        assertThat(node.mark.outcome()).isEqualTo(TokenOutcome.VERIFIED);
    }

    private NodeAction disarmed(String... output) {
        assertThat(node.disarmJob).isEqualTo(Phase.PENDING);
        node.disarmJob = Phase.SUCCEEDED;
        node.disarmOutput = List.of(output);
        return node.run();
    }

    private static void assertWaits(NodeAction action, ReasonCode code) {
        assertThat(action)
                .isInstanceOfSatisfying(
                        NodeAction.Await.class,
                        await -> assertThat(await.reason().code()).isEqualTo(code));
    }
}
