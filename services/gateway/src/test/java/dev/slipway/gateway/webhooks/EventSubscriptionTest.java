package dev.slipway.gateway.webhooks;

import static dev.slipway.gateway.webhooks.Samples.ABOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventSubscriptionTest {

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
        assertThat(includes(Samples.paused(), "events=" + events)).isEqualTo(wanted);
    }

    @Test
    void theDefaultIncludesOnlyWaitsThatNeedAPerson() {
        assertThat(includes(waitFor(ReasonCode.APPROVAL_NEEDED))).isTrue();
        assertThat(includes(waitFor(ReasonCode.SETTLING))).isFalse();
        assertThat(includes(Samples.webhookEvent(new Event.NodeDone(ABOUT, "done", "v1"))))
                .isFalse();
    }

    @Test
    void theEndOfAWaitIsPickedByItsCode() {
        WebhookEvent ended = Samples.webhookEvent(new Event.WaitEnded(ABOUT, "over", ReasonCode.FROZEN, Samples.AT));
        assertThat(includes(ended, "events=wait/frozen")).isTrue();
    }

    @Test
    void aFamilyIncludesTheTypesOfALaterRelease() {
        Map<String, Object> data = Map.of("about", ABOUT, "message", "news");
        assertThat(includes(Samples.webhookEvent("1", "dev.slipway.node.melted.v2", data), "events=node"))
                .isTrue();
        assertThat(includes(Samples.webhookEvent("1", "dev.slipway.nodepool.grown.v1", data), "events=node"))
                .isFalse();
    }

    @Test
    void aSelectorExcludesOtherClustersButNotCampaignEvents() {
        assertThat(includes(Samples.paused(), "clusters=env=prod")).isTrue();
        assertThat(includes(Samples.paused(), "clusters=env=test")).isFalse();
        Event halted = new Event.CampaignHalted(
                EventContext.campaign(Samples.AT, "c-1", Requester.SLIPWAY),
                "halted",
                Reason.of(ReasonCode.CANARY_FAILED, "the canary failed"),
                List.of());
        assertThat(includes(Samples.webhookEvent(halted), "clusters=env=test")).isTrue();
    }

    @Test
    void theDefaultIncludesAnOverdueHold() {
        WebhookEvent overdue = Samples.webhookEvent("1", "dev.slipway.hold.overdue.v1", Map.of("about", ABOUT));
        assertThat(includes(overdue)).isTrue();
    }

    @Test
    void slackHearsOfEachFailureOnce() {
        Reason failure = Reason.of(ReasonCode.JOB_FAILED, "it failed");
        Reason request = Reason.of(ReasonCode.OPERATOR_REQUEST, "paused");
        List<WebhookEvent> events = Stream.of(
                        new Event.NodeFailed(ABOUT, "first", failure, List.of(), true),
                        new Event.RolloutPaused(ABOUT, "its pause", failure, List.of()),
                        new Event.NodeFailed(ABOUT, "second", failure, List.of(), false),
                        new Event.RolloutPaused(
                                ABOUT.by(ABOUT.requester().withCampaign("c-1")), "by a halt", request, List.of()),
                        new Event.RolloutPaused(ABOUT, "by hand", request, List.of()))
                .map(Samples::webhookEvent)
                .toList();

        assertThat(delivered(events, "format=slack")).containsExactly("its pause", "second", "by hand");
        assertThat(delivered(events, "format=slack", "events=node,rollout/operator-request"))
                .containsExactly("first", "second", "by a halt", "by hand");
        assertThat(delivered(events, "format=cloudevents")).hasSameSizeAs(events);
    }

    private static List<String> delivered(List<WebhookEvent> events, String... settings) {
        WebhookReceiver receiver = Samples.receiver(settings);
        return events.stream()
                .filter(event -> receiver.wants(event, cluster -> Map.of()))
                .map(event -> event.text("/message"))
                .toList();
    }

    private static WebhookEvent waitFor(ReasonCode code) {
        return Samples.webhookEvent(new Event.WaitStarted(ABOUT, "waiting", Reason.of(code, "waiting"), List.of()));
    }

    private static boolean includes(WebhookEvent event, String... settings) {
        return Samples.receiver(settings).subscription().includes(event, cluster -> Map.of("env", "prod"));
    }
}
