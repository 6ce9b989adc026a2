package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.schedule.Day;
import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.contracts.schedule.Window;
import dev.slipway.planner.gates.MaintenanceSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A cluster's own windows and freezes. The clock starts at midnight UTC on Thursday 2026-01-01. */
class MaintenanceScheduleTest {
    private static final String NOON = "'schedule': {'windows': [{'start': '12:00', 'end': '13:00'}]}";

    private final PlannerHarness harness = PlannerHarness.ofWorkers(3);

    @Test
    void aFreezeSetInMidRolloutLetsTheNodeThatIsOutFinishAndLiftingItLetsTheNextGo() {
        harness.start(upgrade());
        LocalDate today = LocalDate.of(2026, 1, 1);
        harness.policy = new Policy(
                null,
                null,
                List.of(),
                List.of(new Freeze(today, today.plusDays(1), ZoneId.of("UTC"), "stocktaking")),
                null,
                null,
                null,
                List.of(),
                List.of(),
                List.of(),
                null);

        assertThat(harness.settle().token("w1").work()).isNotNull();
        assertThat(harness.upgrade("w1").out()).isEmpty();
        assertThat(harness.waiting().code()).isEqualTo(ReasonCode.FROZEN);
        assertThat(harness.waiting().message())
                .isEqualTo(
                        "by the cluster's policy, changes are frozen through 2026-01-02 (stocktaking); the next node may start Sat 2026-01-03 00:00 UTC");
        assertThat(harness.holdsLease).isFalse();

        harness.policy = Policy.NONE;
        assertThat(harness.settle().out()).containsExactly("w2");
    }

    @Test
    void aNodeStartsOnlyWhileBothWindowsAreOpen() {
        harness.policy = open(Day.SATURDAY, 10, 14);
        harness.start(upgrade(NOON));

        assertThat(harness.waiting().message())
                .isEqualTo(
                        "by the cluster's policy, the window is closed; the next node may start Sat 2026-01-03 12:00 UTC");
        harness.now = Instant.parse("2026-01-01T12:30:00Z");
        assertThat(harness.settle().out()).isEmpty();
        harness.now = Instant.parse("2026-01-03T11:00:00Z");
        assertThat(harness.settle().out()).isEmpty();
        harness.now = harness.decide(null).requeueAt();
        assertThat(harness.settle().out()).containsExactly("w1");

        harness.now = Instant.parse("2026-01-03T13:30:00Z");
        assertThat(harness.upgrade("w1").waiting().message())
                .isEqualTo(
                        "by the rollout's schedule, the window is closed; the next node may start Sat 2026-01-10 12:00 UTC");
    }

    @Test
    void windowsThatNeverMeetAreReportedWithARemedy() {
        harness.policy = open(Day.SATURDAY, 1, 2);
        harness.start(upgrade(NOON));

        assertThat(harness.out()).isEmpty();
        assertThat(harness.waiting().message()).contains("never open together");
        assertThat(harness.waiting().remedy()).contains("cluster set edge --window");
    }

    @Test
    void aPlanIsWarnedOnlyOfWhatTheClusterAdds() {
        assertThat(MaintenanceSchedule.findings(open(Day.THURSDAY, 0, 14), upgrade(NOON), harness.now))
                .isEmpty();
        assertThat(MaintenanceSchedule.findings(open(Day.FRIDAY, 0, 14), upgrade(NOON), harness.now))
                .singleElement()
                .satisfies(finding -> assertThat(finding.reason().message()).endsWith("Fri 2026-01-02 12:00 UTC"));
    }

    private static Policy open(Day day, int from, int to) {
        return new Policy(
                null,
                null,
                List.of(new Window(List.of(day), LocalTime.of(from, 0), LocalTime.of(to, 0), ZoneId.of("UTC"))),
                List.of(),
                null,
                null,
                null,
                List.of(),
                List.of(),
                List.of(),
                null);
    }

    @Test
    void aTokenCarriesTheEndOfItsWindowAndIsRequeuedIfThatComesBeforeItsDrain() {
        harness.now = Instant.parse("2026-01-01T12:58:00Z");
        harness.start(upgrade(NOON));
        assertThat(harness.token("w1").work().drainBefore()).isEqualTo("2026-01-01T13:00:00Z");

        assertThat(harness.after(Duration.ofHours(3)).token("w1").work().drainBefore())
                .isEqualTo("2026-01-01T13:00:00Z");
        assertThat(harness.close("w1", TokenOutcome.UNTOUCHED).out()).isEmpty();
        assertThat(harness.waiting().code()).isEqualTo(ReasonCode.WINDOW_CLOSED);
        assertThat(harness.after(Duration.ofHours(21)).out()).containsExactly("w1");
    }

    @Test
    void aFreezeThatIsSetAfterTheGrantReachesTheTokenAndSoDoesItsLifting() {
        harness.start(upgrade());
        assertThat(harness.token("w1").work().drainBefore()).isNull();
        LocalDate today = LocalDate.of(2026, 1, 1);

        harness.policy = new Policy(
                null,
                null,
                List.of(),
                List.of(new Freeze(today, today, ZoneId.of("UTC"), null)),
                null,
                null,
                null,
                List.of(),
                List.of(),
                List.of(),
                null);
        assertThat(harness.settle().token("w1").work().isTooLateToDrain(harness.now))
                .isTrue();

        harness.policy = Policy.NONE;
        assertThat(harness.settle().token("w1").work().drainBefore()).isNull();
    }

    @Test
    void windowsThatJoinCloseOnlyWithTheLast() {
        harness.now = Instant.parse("2026-01-01T12:00:00Z");
        harness.start(upgrade(
                "'schedule': {'windows': [{'start': '12:00', 'end': '13:00'}, {'start': '13:00', 'end': '01:00'}]}"));

        assertThat(harness.token("w1").work().drainBefore()).isEqualTo("2026-01-02T01:00:00Z");
    }
}
