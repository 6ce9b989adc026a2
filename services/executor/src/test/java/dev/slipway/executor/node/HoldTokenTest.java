package dev.slipway.executor.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.HoldClaim;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.token.HoldOrder;
import dev.slipway.contracts.token.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class HoldTokenTest {
    private final ModelNode node = new ModelNode();

    HoldTokenTest() {
        HoldOrder holdOrder = new HoldOrder(
                new HoldClaim("h-1", "ann", "new disk", Duration.ofHours(1), null),
                DrainOptions.DEFAULT,
                List.of(),
                false);
        node.token = new Token(
                "t1",
                "c",
                "edge",
                "us",
                1,
                "n",
                "uid",
                Token.Kind.HOLD,
                "h-1",
                null,
                Requester.SLIPWAY,
                Instant.EPOCH,
                ModelNode.SETTLE,
                null,
                holdOrder,
                null,
                TokenStep.CORDON,
                null,
                List.of(),
                null);
        node.ledger = List.of(node.token.entry());
    }

    @Test
    void evenAnUnhealthyNodeIsHandedOverAndComesBackOnlyOnceReleasedAndSettled() {
        node.ready = false;
        node.run();
        assertThat(node.mark.claim().holder()).isEqualTo("ann");
        node.recall();
        node.runAfter(Duration.ofDays(400));
        assertThat(node.writes()).containsExactly("mark drain", "evict", "mark held");

        node.token = node.token.released();
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.NODE_UNHEALTHY);
        node.ready = true;
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.SETTLING);
        assertThat(node.cordoned).isTrue();

        assertThat(node.settle()).isEqualTo(new NodeAction.Done());
        assertThat(node.mark.outcome()).isEqualTo(TokenOutcome.RETURNED);
        assertThat(node.cordoned).isFalse();
    }

    @Test
    void theOtherServersAndTheLedgerAreReadBeforeTheCordonAndAgainBeforeTheHandOver() {
        List<Node> down = List.of(ModelNode.server("s2", false, false, null));
        node.peers = down;
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.OTHER_SERVER_OUT);
        assertThat(node.writes()).isEmpty();

        node.peers = List.of();
        node.result();
        node.peers = down;
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.OTHER_SERVER_OUT);
        node.peers = List.of();
        node.ledger = List.of();
        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.TOKEN_NOT_LISTED);
        assertThat(node.mark.step()).isEqualTo(TokenStep.DRAIN);
    }

    @Test
    void aDrainThatTimesOutFailsAndTheNodeGoesBackAtOnce() {
        node.drain = new DrainProgress.Waiting(
                Reason.of(ReasonCode.DISRUPTION_BUDGET, "db is held").withRemedy("scale it up"));
        node.run();

        Reason failure = ((NodeAction.Fail) node.runAfter(DrainOptions.DEFAULT.timeout())).reason();
        node.recall();

        assertThat(failure.remedy()).isEqualTo("scale it up; then ask for the node again");
        assertThat(node.run()).isEqualTo(new NodeAction.Done());
        assertThat(node.mark.outcome()).isEqualTo(TokenOutcome.UNTOUCHED);
        assertThat(node.cordoned).isFalse();
    }

    @Test
    void aRemovedMarkIsWrittenAgainAndALiftedCordonIsReported() {
        node.run();
        node.token = node.token.withProgress(TokenStep.HELD, null);
        node.mark = null;
        node.run();
        assertThat(node.mark.step()).isEqualTo(TokenStep.HELD);

        node.cordoned = false;

        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.CORDON_LIFTED);
    }

    @Test
    void aCordonThatIsLostWithTheMarkIsNotSetAgainOverPodsThatMayBeBack() {
        node.run();
        node.token = node.token.withProgress(TokenStep.HELD, null);
        node.mark = null;
        node.cordoned = false;

        assertThat(waitOf(node.run())).isEqualTo(ReasonCode.CORDON_LIFTED);
        assertThat(node.mark.step()).isEqualTo(TokenStep.HELD);
        assertThat(node.cordoned).isFalse();
    }

    private static ReasonCode waitOf(NodeAction action) {
        return ((NodeAction.Await) action).reason().code();
    }
}
