package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.DisruptionTotals;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.WorkloadDisruption;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DisruptionTasksTest {
    private static final WorkloadDisruption WEB =
            new WorkloadDisruption(new ObjectRef("Deployment", "shop", "web"), 2, 2, 0, Duration.ZERO, false);
    private static final WorkloadDisruption DB =
            new WorkloadDisruption(new ObjectRef("StatefulSet", "shop", "db"), 1, 1, 1, Duration.ofSeconds(4), false);

    private final PlannerHarness harness = PlannerHarness.ofWorkers(1);

    @BeforeEach
    void start() {
        harness.start(upgrade());
    }

    @Test
    void aRunningRolloutHasTheTotalsAndListsOnlyOutages() {
        report(WEB, DB);

        assertThat(harness.rollout().disruption().totals().evictions()).isEqualTo(3);
        assertThat(harness.rollout().disruption().workloads()).containsExactly(DB);
    }

    @Test
    void theEndWaitsForAReportThatIsUpToDateAndPublishesItOnce() {
        report(WEB);
        harness.upgrade("w1");
        assertThat(harness.rollout().state()).isEqualTo(Rollout.State.RUNNING);

        report(WEB, DB);

        assertThat(harness.rollout().state()).isEqualTo(Rollout.State.SUCCEEDED);
        assertThat(harness.rollout().disruption().workloads()).containsExactly(DB, WEB);
        assertThat(harness.events(Event.DisruptionReported.class))
                .extracting(Event::message)
                .containsExactly("disruption: 1 outage (4s without a ready pod), 3 pods moved once; down: shop/db");
        assertThat(harness.state.tasks()).isEmpty();
    }

    @Test
    void aSilentExecutorDelaysTheEndOnlyBrieflyAndTheReportSaysWhatItLacks() {
        report(WEB);

        harness.after(Duration.ofSeconds(30)).upgrade("w1").after(Duration.ofSeconds(5));

        assertThat(harness.rollout().state()).isEqualTo(Rollout.State.SUCCEEDED);
        assertThat(harness.rollout().disruption().summary())
                .isEqualTo("0 outages seen, 2 pods moved once; not observed for 30s");
    }

    @Test
    void anAbortedRolloutHasAReportToo() {
        report(DB);
        harness.control(new RolloutControl.Abort());
        harness.upgrade("w1");
        report(DB);

        assertThat(harness.rollout().state()).isEqualTo(Rollout.State.ABORTED);
        assertThat(harness.events(Event.DisruptionReported.class)).hasSize(1);
    }

    @Test
    void thePodsNeedNoWatchingDuringAPause() {
        assertThat(task().idle()).isFalse();

        harness.control(new RolloutControl.Pause());

        assertThat(task().idle()).isTrue();
    }

    private void report(WorkloadDisruption... workloads) {
        Task.MeasureDisruption task = task();
        harness.reports.put(
                task.id(),
                new Report.DisruptionProgress(
                        task.clusterId(),
                        task.id(),
                        Stream.of(workloads)
                                .map(each -> new Report.TrackedWorkload(each, false, null))
                                .toList(),
                        DisruptionTotals.NONE,
                        harness.now,
                        task.finishingSince()));
        harness.settle();
    }

    private Task.MeasureDisruption task() {
        return harness.state.tasks().stream()
                .filter(Task.MeasureDisruption.class::isInstance)
                .map(Task.MeasureDisruption.class::cast)
                .findFirst()
                .orElseThrow();
    }
}
