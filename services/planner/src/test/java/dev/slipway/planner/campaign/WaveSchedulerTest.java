package dev.slipway.planner.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember.State;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Rollout;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WaveSchedulerTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Test
    void aWaveStartsWhenTheOneBeforeIsDoneAndKeepsWithinBothLimits() {
        ModelFleet fleet = new ModelFleet("a site=x", "b site=x", "c site=x", "d site=y", "e site=z", "f site=z")
                .start("'concurrency': 2, 'concurrencyPerLabel': {'site': 1}");
        assertThat(fleet.active()).containsExactly("a");

        assertThat(fleet.succeed("a").active()).containsExactly("d", "e");
        assertThat(fleet.succeed("d").active()).containsExactly("e", "b");
        assertThat(fleet.succeed("b").active()).as("f shares a site with e").containsExactly("e", "c");
        assertThat(fleet.succeed("c").active()).containsExactly("e");
        fleet.succeed("e").succeed("f");

        assertThat(fleet.campaign().state()).isEqualTo(Campaign.State.SUCCEEDED);
        assertThat(fleet.rollout("f").requester()).isEqualTo(new Requester("ada", "CHG-1", ModelFleet.ID, false, null));
    }

    @Test
    void aSoakRestartsAfterTheClusterWasUnhealthy() {
        ModelFleet fleet =
                new ModelFleet("a", "b").start("'soak': 'PT10M'").succeed("a").pass(MINUTE.multipliedBy(9));
        assertThat(fleet.waitsFor()).isEqualTo(ReasonCode.SOAKING);

        assertThat(fleet.ready("a", 2).pass(MINUTE.multipliedBy(5)).waitsFor()).isEqualTo(ReasonCode.NODE_UNHEALTHY);
        assertThat(fleet.ready("a", 3).pass(MINUTE.multipliedBy(9)).active()).isEmpty();
        assertThat(fleet.pass(MINUTE).active()).containsExactly("b");
    }

    @Test
    void aClusterThatStaysUnhealthyInItsSoakFailsAndARetryOnlySoaksItAgain() {
        ModelFleet fleet = new ModelFleet("a", "b")
                .start("'soak': 'PT1M'")
                .succeed("a")
                .ready("a", 2)
                .pass(MINUTE.multipliedBy(15));
        assertThat(fleet.campaign().cause().code()).isEqualTo(ReasonCode.CANARY_FAILED);

        assertThat(fleet.ready("a", 3).pass(MINUTE.multipliedBy(5)).in(State.FAILED))
                .containsExactly("a");
        assertThat(fleet.control(new CampaignControl.Retry(null)).pass(MINUTE).active())
                .containsExactly("b");
        assertThat(fleet.sent).hasSize(2);
    }

    @Test
    void slipwayDowntimeDoesNotCountTowardsASoak() {
        ModelFleet fleet =
                new ModelFleet("a", "b").start("'soak': 'PT4H'").succeed("a").pass(Duration.ofHours(1));
        fleet.now = fleet.now.plus(Duration.ofHours(10));
        fleet.watchingSince = fleet.now;

        assertThat(fleet.settle().pass(Duration.ofHours(3).minusSeconds(1)).active())
                .isEmpty();
        assertThat(fleet.pass(Duration.ofSeconds(1)).active()).containsExactly("b");
    }

    @Test
    void aClusterThatKeepsFlappingFailsItsSoak() {
        ModelFleet fleet = new ModelFleet("a", "b").start("'soak': 'PT30M'").succeed("a");
        for (int flap = 0; flap < 3; flap++) {
            fleet.pass(MINUTE.multipliedBy(20)).ready("a", 2).pass(MINUTE).ready("a", 3);
        }

        assertThat(fleet.campaign().cause().code()).isEqualTo(ReasonCode.CANARY_FAILED);
    }

    @Test
    void aCanaryWithNothingToDoStillSoaks() {
        ModelFleet fleet = new ModelFleet("a", "b");
        fleet.idle.add("a");

        assertThat(fleet.start("'soak': 'PT1M'").active()).isEmpty();
        assertThat(fleet.pass(MINUTE).active()).containsExactly("b");
        assertThat(fleet.in(State.UP_TO_DATE)).containsExactly("a");
    }

    @Test
    void anExpiredStartBlocksItsWaveButNotOtherClusters() {
        ModelFleet fleet = new ModelFleet("a", "b", "c");
        fleet.refusals.put("a", Reason.of(ReasonCode.COMMAND_EXPIRED, "too late"));
        assertThat(fleet.start("'skipCanary': true, 'waves': [{'size': 2}]")
                        .succeed("b")
                        .active())
                .isEmpty();

        assertThat(fleet.waitsFor()).isEqualTo(ReasonCode.COMMAND_EXPIRED);
        assertThat(fleet.pass(MINUTE).active()).containsExactly("a");
    }

    @Test
    void aNodeThatWasDownBeforeDoesNotSpoilTheSoak() {
        ModelFleet fleet = new ModelFleet("a")
                .ready("a", 2)
                .start("'soak': 'PT1M'")
                .succeed("a")
                .pass(MINUTE);

        assertThat(fleet.campaign().state()).isEqualTo(Campaign.State.SUCCEEDED);
    }

    @Test
    void anApprovalIsForOneWaveOnly() {
        ModelFleet fleet = new ModelFleet("a", "b", "c")
                .start("'waves': [{'size': 1, 'approval': true}, {'name': 'last', 'approval': true}]")
                .succeed("a");
        assertThat(fleet.waitsFor()).isEqualTo(ReasonCode.APPROVAL_NEEDED);
        assertThat(fleet.active()).isEmpty();

        assertThat(fleet.control(new CampaignControl.Approve(null)).active()).containsExactly("b");
        assertThat(fleet.answerTo(new CampaignControl.Approve(null)).message())
                .isEqualTo("no wave waits for approval now");
        assertThat(fleet.answerTo(new CampaignControl.Approve("lats")).message())
                .contains("it has canary, wave-1 and last");
        fleet.answerTo(new CampaignControl.Approve("last"));
        assertThat(fleet.succeed("b").active()).containsExactly("c");
    }

    @Test
    void anOpenClusterOvertakesAClosedOneWhichStartsWhenBothSchedulesAllow() {
        ModelFleet fleet = new ModelFleet("a", "b", "c").start("""
            'rollout': {'action': {'type': 'restart-service'}, 'schedule': {'windows': [{'start': '11:00', 'end': '13:00'}, {'start': '22:30', 'end': '23:30'}]}}""");
        fleet.policy("b", "{'windows': [{'start': '22:00', 'end': '23:00'}]}");

        assertThat(fleet.succeed("a").active()).containsExactly("c");
        assertThat(fleet.succeed("c").waitsFor()).isEqualTo(ReasonCode.WINDOW_CLOSED);
        assertThat(fleet.pass(Duration.ofMinutes(629)).active()).isEmpty();
        assertThat(fleet.pass(MINUTE).active()).containsExactly("b");
    }

    @Test
    void noWaveWaitsForAClusterThatIsFrozenPastTheEnd() {
        ModelFleet fleet = new ModelFleet("a", "b", "c").start("'waves': [{'size': 1}]");
        fleet.policy("b", "{'freezes': [{'from': '2030-01-01', 'to': '2030-12-31'}]}")
                .succeed("a")
                .pass(MINUTE);

        assertThat(fleet.in(State.STRAGGLING)).containsExactly("b");
        assertThat(fleet.active()).containsExactly("c");
    }

    @Test
    void anUnreachableCanaryBlocksUntilItReturnsOrIsSkipped() {
        ModelFleet fleet = new ModelFleet("a ring=first", "b ring=first", "c")
                .reach("a", false)
                .reach("b", false)
                .start("'canary': {'selector': 'ring=first'}")
                .pass(Duration.ofDays(1));
        assertThat(fleet.sent).isEmpty();
        assertThat(fleet.campaign().waiting().reason().message()).isEqualTo("the canary a cannot start: no answer");

        assertThat(fleet.reach("a", true).succeed("a").active()).isEmpty();
        fleet.answerTo(new CampaignControl.Skip("b"));
        assertThat(fleet.active()).containsExactly("c");
    }

    @Test
    void aStragglerIsReportedAndPickedUpWhenItReturns() {
        ModelFleet fleet = new ModelFleet("a", "b", "c")
                .start("'waves': [{'size': 1}]")
                .reach("b", false)
                .succeed("a")
                .pass(MINUTE)
                .succeed("c");
        assertThat(fleet.waitsFor()).isEqualTo(ReasonCode.STRAGGLERS);
        assertThat(fleet.events(Event.MemberChanged.class))
                .extracting(Event::message)
                .containsOnlyOnce("b cannot start: no answer");

        fleet.pass(Duration.ofDays(29)).reach("b", true).succeed("b");
        assertThat(fleet.campaign().state()).isEqualTo(Campaign.State.SUCCEEDED);
    }

    @Test
    void aStragglerThatReturnsTooLateIsMissedAndTheCampaignHasNotSucceeded() {
        ModelFleet fleet = new ModelFleet("a", "b")
                .start("'expiresAfter': 'PT1H'")
                .reach("b", false)
                .succeed("a")
                .pass(Duration.ofHours(1))
                .reach("b", true);

        assertThat(fleet.campaign().state()).isEqualTo(Campaign.State.EXPIRED);
        assertThat(fleet.in(State.MISSED)).containsExactly("b");
        assertThat(fleet.sent).hasSize(1);
    }

    @Test
    void afterAnOutageOfTheWholeFleetTheWavesKeepTheirOrder() {
        ModelFleet fleet =
                new ModelFleet("a", "b", "c").start("'waves': [{'size': 1}], 'concurrency': 5, 'soak': 'PT1M'");
        fleet.reach("b", false).reach("c", false).succeed("a").pass(Duration.ofDays(1));
        fleet.reach("c", true).pass(Duration.ofSeconds(30)).reach("b", true);

        assertThat(fleet.active()).containsExactly("b");
        assertThat(fleet.succeed("b").active()).isEmpty();
        assertThat(fleet.pass(MINUTE).active()).containsExactly("c");
    }

    @Test
    void aStragglerAndALaterRetryDoNotWaitForEachOther() {
        ModelFleet fleet = new ModelFleet("a site=x", "b site=x")
                .start(
                        "'skipCanary': true, 'waves': [{'size': 1}], 'maxFailures': 1, 'concurrencyPerLabel': {'site': 1}");
        fleet.set("a", Rollout.State.ABORTED, ReasonCode.OPERATOR_REQUEST)
                .fail("b")
                .reach("a", false)
                .answerTo(new CampaignControl.Retry("a"));
        fleet.reach("a", true).control(new CampaignControl.Retry(null));

        assertThat(fleet.active()).containsExactly("b");
        assertThat(fleet.succeed("b").active()).containsExactly("a");
    }

    @Test
    void aLargeWaveLimitsItsStartsInFlight() {
        String[] names =
                IntStream.range(0, 120).mapToObj(number -> "edge-" + number).toArray(String[]::new);
        ModelFleet fleet = new ModelFleet(names);
        fleet.silent.addAll(List.of(names));

        assertThat(fleet.start("'skipCanary': true, 'concurrency': '100%'").sent)
                .hasSize(50);
        assertThat(new ModelFleet(names)
                        .start("'skipCanary': true, 'concurrency': '100%'")
                        .active())
                .hasSize(120);
    }
}
