package dev.slipway.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Concurrency;
import java.util.List;
import org.junit.jupiter.api.Test;

class HoldAuditTest {
    private final EventHistory history = new EventHistory("edge");

    @Test
    void onlyAHoldMayTakeAnUnhealthyNode() {
        history.down("w1").hold("w1").release("w1").cordoned("w2").healthy("w1").hold("w3");

        AuditReport report = Audit.of(history.events);

        assertThat(report.violations()).isEmpty();
        assertThat(report.gaps()).isEmpty();
        assertThat(violations(history.release("w3").down("w1").hold("w3"))).containsExactly("w3");
    }

    @Test
    void withNoRolloutTheLimitIsThePolicysElseOne() {
        assertThat(violations(history.hold("w1").hold("w2").hold("s1").hold("s2")))
                .containsExactly("w2", "s2");

        EventHistory wider = new EventHistory("core");
        wider.policy = new Policy(Concurrency.of(2));
        assertThat(violations(wider.observe().hold("w1").hold("w2").hold("w3"))).containsExactly("w3");
    }

    @Test
    void holdsAndARunningRolloutShareItsLimit() {
        assertThat(violations(history.start("2").hold("w1").hold("w2").grant("w3")))
                .containsExactly("w3");
    }

    @Test
    void aPausedRolloutsLimitDoesNotApplyToHolds() {
        history.start("3")
                .hold("w1")
                .add(new Event.RolloutPaused(
                        history.about(null), "", Reason.of(ReasonCode.OPERATOR_REQUEST, ""), List.of()));
        history.hold("w2")
                .add(new Event.RolloutResumed(history.about(null), ""))
                .hold("w3");

        assertThat(violations(history)).containsExactly("w2");
    }

    private static List<String> violations(EventHistory history) {
        return Audit.of(history.events).violations().stream()
                .map(violation -> violation.about().node())
                .toList();
    }
}
