package dev.slipway.executor.disruption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.rollout.DisruptionTotals;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DisruptionTrackerTest {
    private static final Task.MeasureDisruption TASK =
            new Task.MeasureDisruption("c", "t", "r", Duration.ZERO, false, null);
    private static final ObjectRef WEB = new ObjectRef("Deployment", "shop", "web");
    private static final Set<String> A_IS_OUT = Set.of("a");

    private DisruptionTracker tracker = new DisruptionTracker(Report.DisruptionProgress.blank(TASK));

    @Test
    void anOutageLastsFromTheLastReadyPodToTheNextEvenAfterTheNodeIsBack() {
        evictTheOnlyPod();
        see(3, Set.of());
        assertThat(summary()).isEqualTo("1 outage (2s without a ready pod, 1 not over), 1 pod moved once");

        see(5, Set.of(), ready("b", 5));
        see(9, Set.of(), ready("b", 5));

        assertThat(summary()).isEqualTo("1 outage (4s without a ready pod), 1 pod moved once");
        assertThat(tracker.isBusy(Set.of())).isFalse();
    }

    @Test
    void aPodThatIsReplacedFirstIsNoOutage() {
        see(0, A_IS_OUT, old("a"));
        see(3, A_IS_OUT, old("a"), ready("b", 3));
        tracker.evicted(old("a"), at(0));
        see(4, A_IS_OUT, ready("b", 3));

        assertThat(summary()).isEqualTo("0 outages, 1 pod moved once");
    }

    @Test
    void parallelDrainsThatTakeBothReplicasAreOneOutage() {
        Set<String> out = Set.of("a", "b");
        see(0, out, old("a"), old("b"));
        tracker.evicted(old("a"), at(0));
        tracker.evicted(old("b"), at(0));
        see(1, out);
        see(4, out, ready("c", 4));

        assertThat(summary()).isEqualTo("1 outage (3s without a ready pod), 2 pods moved once");
    }

    @Test
    void aReplacementThatMovesAgainIsAnEvictionButNoFurtherPod() {
        evictTheOnlyPod();
        see(2, Set.of("b"), ready("b", 2));
        tracker.evicted(ready("b", 2), at(2));
        see(3, Set.of("b"));
        see(5, Set.of(), ready("a", 5));

        assertThat(summary()).isEqualTo("2 outages (3s without a ready pod), 1 pod moved in 2 evictions");
    }

    @Test
    void aPodThatIsLeftOnItsNodeAndStopsThereIsAnOutage() {
        see(0, A_IS_OUT, old("a"));
        see(1, A_IS_OUT, unready("a"));
        see(3, A_IS_OUT, ready("a", 3));

        assertThat(summary()).isEqualTo("1 outage (2s without a ready pod), 0 pods moved");
    }

    @Test
    void theRolloutIsNotBlamedForAWorkloadThatFailsElsewhereOrWasDownAlready() {
        see(0, A_IS_OUT, old("b"), unready("a"));
        see(1, A_IS_OUT, unready("b"), unready("a"));
        tracker.evicted(unready("a"), at(0));
        see(2, A_IS_OUT, unready("b"));

        assertThat(summary()).isEqualTo("0 outages, 1 pod moved once");
    }

    @Test
    void aWorkloadThatItsOwnerDeletesHasNoOutage() {
        see(0, A_IS_OUT, old("a"));
        see(1, A_IS_OUT);
        tracker.noLongerWanted(WEB);
        see(2, A_IS_OUT);

        assertThat(summary()).isEqualTo("0 outages, 0 pods moved");
    }

    @Test
    void anEvictionBeforeTheFirstListStillBeginsAnOutage() {
        tracker.lostWatch(A_IS_OUT, at(0));
        tracker.evicted(old("a"), at(0));
        see(0, A_IS_OUT);
        see(3, A_IS_OUT, ready("b", 3));

        assertThat(summary()).isEqualTo("1 outage (3s without a ready pod), 1 pod moved once");
    }

    @Test
    void aSuccessorEndsTheSameOutageByThePodsTimestampAndAdmitsTheGap() {
        evictTheOnlyPod();

        tracker = new DisruptionTracker(tracker.report(TASK));
        see(21, A_IS_OUT, ready("b", 4));

        assertThat(summary())
                .isEqualTo("1 outage seen (3s without a ready pod), 1 pod moved once; not observed for 20s");
    }

    @Test
    void aLostWatchCountsOnlyWhileANodeIsOut() {
        see(0, Set.of(), old("b"));
        tracker.lostWatch(Set.of(), at(1));
        tracker.lostWatch(A_IS_OUT, at(50));
        see(53, A_IS_OUT, old("b"));

        assertThat(summary()).isEqualTo("0 outages seen, 0 pods moved; not observed for 3s");
    }

    @Test
    void theTotalsCoverWorkloadsThatDoNotFitInTheReportAndAnOutageIsListedFirst() {
        IntStream.range(0, DisruptionTracker.MAX_REPORTED + 5)
                .forEach(n -> tracker.evicted(
                        new ObservedPod(new ObjectRef("Job", "batch", "job-" + n), "a", at(-100), null), at(0)));
        evictTheOnlyPod();

        Report.DisruptionProgress report = tracker.report(TASK);

        assertThat(report.workloads()).hasSize(DisruptionTracker.MAX_REPORTED);
        assertThat(report.workloads().getFirst().measured().workload()).isEqualTo(WEB);
        assertThat(report.totals()).isEqualTo(new DisruptionTotals(1, 1, Duration.ZERO, 506, 506, Duration.ZERO));
    }

    private void evictTheOnlyPod() {
        see(0, A_IS_OUT, old("a"));
        tracker.evicted(old("a"), at(0));
        see(1, A_IS_OUT);
    }

    private void see(int second, Set<String> out, ObservedPod... pods) {
        tracker.observe(List.of(pods), out, at(second));
    }

    private String summary() {
        return tracker.report(TASK).totals().summary();
    }

    private static ObservedPod old(String node) {
        return ready(node, -100);
    }

    private static ObservedPod ready(String node, int since) {
        return new ObservedPod(WEB, node, at(since), at(since));
    }

    private static ObservedPod unready(String node) {
        return new ObservedPod(WEB, node, at(-100), null);
    }

    private static Instant at(int second) {
        return Instant.parse("2026-01-01T00:00:00Z").plusSeconds(second);
    }
}
