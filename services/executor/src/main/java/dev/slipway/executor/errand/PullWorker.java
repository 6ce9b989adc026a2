package dev.slipway.executor.errand;

import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.internal.Task;
import dev.slipway.executor.job.JobStatus;
import dev.slipway.executor.job.Manifests;
import dev.slipway.executor.worker.Lookout;
import dev.slipway.platform.cluster.ClusterApi;
import dev.slipway.platform.cluster.ClusterException;
import java.time.Duration;

/** Gets an image onto a node, by running a harmless command from it. */
public final class PullWorker extends Errand {
    private final Task.Pull task;
    private final PullJudge judge;

    public PullWorker(ClusterApi api, Lookout lookout, Task.Pull task, Runnable onReport) {
        super(api, lookout, task, task.jobs(), onReport);
        this.task = task;
        this.judge = new PullJudge(task, jobs::events);
    }

    @Override
    Report begin() {
        return launch(Manifests.pulling(task)).map(judge::failed).orElseGet(() -> judge.waiting(null));
    }

    @Override
    Report judge(JobStatus status, Duration age) {
        return judge.judge(status, age);
    }

    @Override
    Report hinderedBy(ClusterException failure) {
        return judge.waiting(failure.reason());
    }
}
