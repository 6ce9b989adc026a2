package dev.slipway.executor.tasks;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.executor.jobs.JobClient;
import dev.slipway.executor.jobs.JobPolicyGuard;
import dev.slipway.executor.jobs.JobStatus;
import dev.slipway.executor.worker.ResourceVersionTracker;
import dev.slipway.executor.worker.SharedInformers;
import dev.slipway.executor.worker.WatchedJob;
import dev.slipway.executor.worker.Worker;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one short Job, reports its result, and deletes it. It never creates a second Job. */
public abstract sealed class OneOffJobWorker extends Worker
        permits HostCheckWorker,
                ImagePullWorker,
                RestartCheckWorker,
                PasswordCheckWorker,
                PrepareWorker,
                SnapshotWorker {
    private static final Logger LOG = LoggerFactory.getLogger(OneOffJobWorker.class);
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(2);

    /** A watch can stall without failing, so the Job is read from the API server at least this often. */
    private static final Duration MAX_CACHE_AGE = Duration.ofSeconds(10);

    final ClusterApi api;
    final JobClient jobs;
    private final WatchedJob job;

    private final String id;
    private final Supplier<Optional<Reason>> refusal;
    private final SharedInformers informers;
    private @Nullable Instant createdAt;
    private long readAt;
    private @Nullable JobStatus latest;
    private boolean concluded;

    OneOffJobWorker(
            ClusterApi api,
            SharedInformers informers,
            JobPolicyGuard guard,
            Task task,
            JobOptions options,
            Runnable onReport) {
        super(onReport);
        this.api = api;
        this.jobs = new JobClient(api, options.namespaceOrDefault());
        this.id = task.id();
        this.refusal = () -> guard.refusal(task);
        this.informers = informers;
        this.job = new WatchedJob(jobs, informers, id);
    }

    /** Calls {@link #launch}, unless it can return a final report without a Job. */
    abstract Report begin();

    abstract Report judge(JobStatus status, Duration age);

    abstract Report onClusterError(ClusterException failure);

    /** Creates the Job. Returns the reason if the policy or the cluster refuses it. */
    final Optional<Reason> launch(Job manifest) {
        Optional<Reason> refused = refusal.get().or(() -> job.create(manifest));
        readAt = System.nanoTime();
        createdAt = Instant.now();
        return refused;
    }

    /** Returns the cached Node if it meets the expectation, and otherwise reads it from the API server. */
    final Optional<Node> node(String name, Predicate<Node> expected) {
        return informers.node(name).filter(expected).or(() -> readNode(name));
    }

    final Optional<Node> readNode(String name) {
        return Optional.ofNullable(api.<@Nullable Node>read(
                "get", "nodes", client -> client.nodes().withName(name).get()));
    }

    @Override
    protected final boolean advance() throws InterruptedException {
        BooleanSupplier changed = informers.changesToJob(jobs.namespace(), id);
        Report report;
        try {
            report = createdAt == null ? begin() : checkJob(Duration.between(createdAt, Instant.now()));
        } catch (ClusterException e) {
            report = onClusterError(e);
        }
        concluded = report.isFinal();
        if (concluded) {
            // The Job is deleted before the report, because the planner then withdraws the task and a standalone run
            // may exit.
            removeJob();
        }
        if (concluded
                || createdAt == null
                || Duration.between(createdAt, Instant.now()).compareTo(MIN_REPORTED_WAIT) >= 0) {
            report(report);
        }
        if (!concluded) {
            awaitChange(POLL_INTERVAL, changed);
        }
        return !concluded;
    }

    @Override
    protected final void finish() {
        if (!concluded && isWithdrawn()) {
            removeJob();
        }
    }

    /**
     * The cache may not yet show the Job, its pod or that pod's end. So only a success or a wait is taken from it,
     * never a failure.
     */
    private Report checkJob(Duration age) {
        JobStatus cached = job.cached()
                .filter(status -> status.job() != null && ResourceVersionTracker.isWithin(MAX_CACHE_AGE, readAt))
                .orElse(null);
        if (cached != null) {
            latest = cached;
            Report report = judge(cached, age);
            if (!report.isFinal()
                    || cached.pods().workSucceeded()
                    || (report instanceof Report.JobProgress pulling && pulling.pulled())) {
                return report;
            }
        }
        JobStatus read = job.read();
        readAt = System.nanoTime();
        latest = read;
        return judge(read, age);
    }

    private void removeJob() {
        try {
            Optional.ofNullable(latest)
                    .map(JobStatus::job)
                    .or(() -> jobs.find(id))
                    .ifPresent(jobs::delete);
        } catch (ClusterException e) {
            LOG.info("The Job of {} is left to its deadline and time to live: {}", id, e.getMessage());
        }
    }
}
