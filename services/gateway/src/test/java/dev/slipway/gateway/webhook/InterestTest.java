package dev.slipway.gateway.webhook;

import static dev.slipway.gateway.webhook.Samples.ABOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.event.About;
import dev.slipway.contracts.event.Event;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterestTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rollout.paused                | true
            dev.slipway.rollout.paused.v1 | true
            rollout                       | true
            all                           | true
            node,rollout/drain-timeout    | true
            all/drain-timeout             | true
            node.done,default             | true
            rollout/job-failed            | false
            rollout.succeeded             | false
            """)
    void picksByTypeFamilyAndReason(String events, boolean wanted) {
        assertThat(wants(Samples.paused(), "events=" + events)).isEqualTo(wanted);
    }

    @Test
    void byDefaultTellsOfWaitsOnlyIfTheyNeedAPerson() {
        assertThat(wants(waitFor(ReasonCode.APPROVAL_NEEDED))).isTrue();
        assertThat(wants(waitFor(ReasonCode.SETTLING))).isFalse();
        assertThat(wants(Samples.notice(new Event.NodeDone(ABOUT, "done", "v1"))))
                .isFalse();
    }

    @Test
    void theEndOfAWaitIsPickedByItsCode() {
        Notice ended = Samples.notice(new Event.WaitEnded(ABOUT, "over", ReasonCode.FROZEN, Samples.AT));
        assertThat(wants(ended, "events=wait/frozen")).isTrue();
    }

    @Test
    void aFamilyTakesInTheTypesOfALaterRelease() {
        Map<String, Object> data = Map.of("about", ABOUT, "message", "news");
        assertThat(wants(Samples.notice("1", "dev.slipway.node.melted.v2", data), "events=node"))
                .isTrue();
        assertThat(wants(Samples.notice("1", "dev.slipway.nodepool.grown.v1", data), "events=node"))
                .isFalse();
    }

    @Test
    void aSelectorHoldsBackOtherClustersButNoWholeCampaign() {
        assertThat(wants(Samples.paused(), "clusters=env=prod")).isTrue();
        assertThat(wants(Samples.paused(), "clusters=env=test")).isFalse();
        Event halted = new Event.CampaignHalted(
                About.campaign(Samples.AT, "c-1", Requester.SLIPWAY),
                "halted",
                Reason.of(ReasonCode.CANARY_FAILED, "the canary failed"));
        assertThat(wants(Samples.notice(halted), "clusters=env=test")).isTrue();
    }

    @Test
    void byDefaultTellsOfAnOverdueHold() {
        Notice overdue = Samples.notice("1", "dev.slipway.hold.overdue.v1", Map.of("about", ABOUT));
        assertThat(wants(overdue)).isTrue();
    }

    private static Notice waitFor(ReasonCode code) {
        return Samples.notice(new Event.WaitStarted(ABOUT, "waiting", Reason.of(code, "waiting")));
    }

    private static boolean wants(Notice notice, String... settings) {
        return Samples.receiver(settings).interest().wants(notice, cluster -> Map.of("env", "prod"));
    }
}
