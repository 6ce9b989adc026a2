package dev.slipway.executor.worker;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.token.Token;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds the report for a bug in a worker. A preflight, a lookup or a review ends with it, because a request waits for those. All
 * other work waits and is retried: a bug says nothing about the node, so it must neither fail nor pass one.
 */
public final class FaultReports {
    private FaultReports() {}

    public static Report of(Task task, @Nullable Report latest, Reason fault) {
        String cluster = task.clusterId();
        String id = task.id();
        return switch (task) {
            case Task.Preflight survey -> Report.PreflightResult.blank(survey, fault, List.of(), List.of());
            case Task.ResolveSpec lookup ->
                new Report.ResolvedSpec(cluster, id, fault, lookup.spec().action(), Map.of(), List.of());
            case Task.ReviewPodDeletion review -> new Report.PodDeletionReview(cluster, id, fault);
            case Task.EvaluateGates inspect ->
                new Report.GateResult(
                        cluster, id, List.of(fault), Map.of(), Map.of(), Map.of(), List.of(), List.of(), null);
            case Task.SaveSnapshot save ->
                Report.SnapshotProgress.without(save, Report.SnapshotProgress.Status.UNDER_WAY, fault);
            case Task.CheckPassword check ->
                new Report.PasswordCheckResult(cluster, id, check.nodeUid(), null, fault, null);
            case Task.PullImage pull -> new Report.JobProgress(cluster, id, false, fault, null);
            case Task.CheckRestart probe -> new Report.JobProgress(cluster, id, false, fault, null);
            case Task.CheckHost check -> new Report.JobProgress(cluster, id, false, fault, null);
            case Task.Prepare prepare -> new Report.JobProgress(cluster, id, false, fault, null);
            case Task.MeasureDisruption measure -> latest != null ? latest : Report.DisruptionProgress.blank(measure);
            case Task.SetDueTaint taint -> new Report.JobProgress(cluster, id, false, fault, null);
            case Task.LabelNode label -> new Report.JobProgress(cluster, id, false, fault, null);
        };
    }

    /** The token stays at its step, and keeps a failure that has been reported. */
    public static Report of(Token token, @Nullable Report latest, Reason fault, Instant now) {
        Report.TokenProgress before =
                latest instanceof Report.TokenProgress working ? working : Report.TokenProgress.blank(token);
        return before.withWait(Wait.after(before.waiting(), fault, now));
    }
}
