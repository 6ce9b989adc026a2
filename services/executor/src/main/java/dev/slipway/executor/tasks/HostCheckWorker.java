package dev.slipway.executor.tasks;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.executor.jobs.HostScript;
import dev.slipway.executor.jobs.JobManifests;
import dev.slipway.executor.jobs.JobPolicyGuard;
import dev.slipway.executor.jobs.JobStatus;
import dev.slipway.executor.worker.SharedInformers;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs {@code host-facts.sh} on a node, because an operator asked. */
public final class HostCheckWorker extends OneOffJobWorker {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private final Task.CheckHost task;
    private @Nullable ScriptJobStatus judge;

    public HostCheckWorker(
            ClusterApi api, SharedInformers informers, JobPolicyGuard guard, Task.CheckHost task, Runnable onReport) {
        super(api, informers, guard, task, task.jobs(), onReport);
        this.task = task;
    }

    /** If the Node is gone, the planner will withdraw the task. */
    @Override
    Report begin() {
        return readNode(task.node())
                .flatMap(node -> {
                    HostScript script = HostScript.hostFacts(node, task.image(), task.jobs());
                    judge = new ScriptJobStatus(
                            new Task.PullImage(
                                    task.clusterId(),
                                    task.id(),
                                    task.node(),
                                    script.image(),
                                    List.of(),
                                    task.jobs(),
                                    TIMEOUT),
                            jobs::events);
                    return launch(JobManifests.hostCheckJob(task, script, TIMEOUT));
                })
                .map(this::failed)
                .orElseGet(() -> waiting(null));
    }

    @Override
    Report judge(JobStatus status, Duration age) {
        return switch (Objects.requireNonNull(judge).judge(status, age)) {
            case ScriptJobStatus.Waiting waiting -> waiting(waiting.reason());
            case ScriptJobStatus.Printed(String output) ->
                new Report.JobProgress(
                        task.clusterId(),
                        task.id(),
                        true,
                        null,
                        null,
                        false,
                        HostFactsParser.parse(output).orElse(null));
            case ScriptJobStatus.NotStarted(Reason reason) -> failed(reason);
            case ScriptJobStatus.Failed(String why) -> failed(Reason.of(ReasonCode.JOB_FAILED, why));
        };
    }

    /** Someone is waiting for the result, and a missing permission will not come by itself. */
    @Override
    Report onClusterError(ClusterException failure) {
        return failure.kind() == ClusterException.Kind.FORBIDDEN ? failed(failure.reason()) : waiting(failure.reason());
    }

    private Report waiting(@Nullable Reason reason) {
        return new Report.JobProgress(task.clusterId(), task.id(), false, reason, null);
    }

    private Report failed(Reason reason) {
        return new Report.JobProgress(task.clusterId(), task.id(), false, null, reason);
    }
}
