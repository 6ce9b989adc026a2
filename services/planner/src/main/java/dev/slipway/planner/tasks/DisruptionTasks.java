package dev.slipway.planner.tasks;

import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Disruption;
import dev.slipway.contracts.rollout.DisruptionTotals;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.WorkloadDisruption;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Has the executor measure the current rollout's disruption, and copies the result to the rollout. */
public final class DisruptionTasks {
    /** The rollout's record is written at every step, so it lists few workloads until it is final. */
    private static final int MAX_LISTED_IN_PROGRESS = 20;

    private static final int MAX_LISTED = 200;

    /** No rollout waits longer than this for its report, which then says how much it lacks. */
    private static final Duration FINAL_REPORT_TIMEOUT = Duration.ofSeconds(5);

    private DisruptionTasks() {}

    /** Keeps one task, for the rollout in progress. Call it after {@link #finish} in the same decision. */
    public static void request(MutablePlannerState state) {
        Optional<MutableRollout> current = state.rollouts().current();
        state.tasks()
                .removeIf(task -> task instanceof Task.MeasureDisruption
                        && current.filter(rollout -> idOf(rollout).equals(task.id()))
                                .isEmpty());
        current.ifPresent(rollout -> {
            Task.MeasureDisruption task = taskOf(state, rollout);
            boolean idle = rollout.state() != Rollout.State.RUNNING || state.isRolloutIdle();
            // No node can start yet, so the executor needs no connection to the cluster.
            if (state.tasks().get(task.id()) == null && (idle || state.lease().isEmpty())) {
                return;
            }
            state.tasks().put(changed(task, idle, state.tasks().isUsed(task) ? task.finishingSince() : null));
            reportOf(state, rollout)
                    .ifPresent(report -> rollout.setDisruption(disruption(report, Duration.ZERO, false)));
        });
    }

    /**
     * Asks for a report that is up to date, because the last outage may have ended a moment ago. Returns whether the rollout may end, and then publishes the result.
     */
    public static boolean finish(MutablePlannerState state, MutableRollout rollout) {
        Optional<Report.DisruptionProgress> report = reportOf(state, rollout);
        if (report.isEmpty()) {
            return true;
        }
        Instant now = state.input().now();
        Task.MeasureDisruption task = taskOf(state, rollout);
        Instant since = task.finishingSince() == null ? now : task.finishingSince();
        Instant deadline = since.plus(FINAL_REPORT_TIMEOUT);
        if (!since.equals(report.get().finishingSince()) && now.isBefore(deadline)) {
            state.tasks().put(changed(task, task.idle(), since));
            state.tasks().markUsed(task);
            state.requeueAt(deadline);
            return false;
        }
        Duration unobserved = Optional.ofNullable(report.get().observedUntil())
                .filter(since::isAfter)
                .map(until -> Duration.between(until, since))
                .orElse(Duration.ZERO);
        Disruption result = disruption(report.get(), unobserved, true);
        rollout.setDisruption(result);
        state.events().add(new Event.DisruptionReported(rollout.about(), "disruption: " + result.summary(), result));
        return true;
    }

    private static Disruption disruption(Report.DisruptionProgress report, Duration unobserved, boolean isFinal) {
        DisruptionTotals totals = report.totals().plus(DisruptionTotals.unobservedFor(unobserved));
        List<WorkloadDisruption> listed = report.workloads().stream()
                .map(Report.TrackedWorkload::measured)
                .filter(workload -> workload.outages() > 0 || (isFinal && workload.evictions() > 0))
                .sorted(WorkloadDisruption.WORST_FIRST)
                .limit(isFinal ? MAX_LISTED : MAX_LISTED_IN_PROGRESS)
                .toList();
        DisruptionTotals shown =
                listed.stream().map(WorkloadDisruption::totals).reduce(DisruptionTotals.NONE, DisruptionTotals::plus);
        return new Disruption(
                totals,
                listed,
                shown.outages() < totals.outages() || (isFinal && shown.evictions() < totals.evictions()));
    }

    /** A rollout that has started no node has nothing to report. */
    private static Optional<Report.DisruptionProgress> reportOf(MutablePlannerState state, MutableRollout rollout) {
        return state.input()
                .report(Report.DisruptionProgress.class, idOf(rollout))
                .filter(unused ->
                        rollout.hasTouchedNodes() || rollout.disruption().isPresent());
    }

    private static Task.MeasureDisruption taskOf(MutablePlannerState state, MutableRollout rollout) {
        if (state.tasks().get(idOf(rollout)) instanceof Task.MeasureDisruption task) {
            return task;
        }
        Duration missed = rollout.startedAt()
                .filter(unused -> rollout.hasTouchedNodes())
                .map(started -> Duration.between(started, state.input().now()).abs())
                .orElse(Duration.ZERO);
        return new Task.MeasureDisruption(rollout.clusterId(), idOf(rollout), rollout.id(), missed, false, null);
    }

    private static Task.MeasureDisruption changed(
            Task.MeasureDisruption task, boolean idle, @Nullable Instant finishingSince) {
        return new Task.MeasureDisruption(
                task.clusterId(), task.id(), task.rolloutId(), task.missed(), idle, finishingSince);
    }

    private static String idOf(MutableRollout rollout) {
        return "disruption-" + rollout.id();
    }
}
