package dev.slipway.executor.pull;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.internal.Task;
import dev.slipway.executor.job.Jobs;
import dev.slipway.executor.job.Manifests;
import dev.slipway.executor.worker.Lookout;
import dev.slipway.executor.worker.Worker;
import dev.slipway.platform.cluster.ClusterApi;
import dev.slipway.platform.cluster.ClusterException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one harmless Job from the image, reports how that went, and removes the Job. It never makes a second. */
public final class PullWorker extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(PullWorker.class);
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(2);

    private final Task.Pull task;
    private final Jobs jobs;
    private final Lookout lookout;
    private final PullJudge judge;

    private @Nullable Instant createdAt;
    private boolean concluded;

    public PullWorker(ClusterApi api, Lookout lookout, Task.Pull task, Runnable onReport) {
        super(onReport);
        this.task = task;
        this.jobs = new Jobs(api);
        this.lookout = lookout;
        this.judge = new PullJudge(task, jobs::events);
    }

    @Override
    protected boolean advance() throws InterruptedException {
        BooleanSupplier changed = lookout.changesTo(task.id(), name -> false);
        Report.Pulling report;
        try {
            report = createdAt == null
                    ? create()
                    : judge.judge(jobs.status(task.id()), Duration.between(createdAt, Instant.now()));
        } catch (ClusterException e) {
            report = judge.waiting(e.reason());
        }
        concluded = report.pulled() || report.failure() != null;
        if (concluded) {
            // First, because the planner answers the report by withdrawing the task, and the command may then exit.
            removeJob();
        }
        report(report);
        if (!concluded) {
            rest(LOOK_AGAIN, changed);
        }
        return !concluded;
    }

    @Override
    protected void finish() {
        if (!concluded && isWithdrawn()) {
            removeJob();
        }
    }

    private Report.Pulling create() {
        Optional<Reason> refusal = jobs.create(Manifests.pulling(task));
        createdAt = Instant.now();
        return refusal.map(judge::failed).orElseGet(() -> judge.waiting(null));
    }

    private void removeJob() {
        try {
            Optional.ofNullable(jobs.status(task.id()).job()).ifPresent(jobs::delete);
        } catch (ClusterException e) {
            LOG.info("The Job of {} is left to its deadline and time to live: {}", task.id(), e.getMessage());
        }
    }
}
