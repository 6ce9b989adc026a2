package dev.slipway.executor.pull;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.internal.Task;
import dev.slipway.executor.job.JobPods;
import dev.slipway.executor.job.JobStatus;
import dev.slipway.executor.job.Jobs;
import dev.slipway.executor.job.Manifests;
import dev.slipway.executor.procedure.JobFacts;
import dev.slipway.executor.worker.Lookout;
import dev.slipway.executor.worker.Worker;
import dev.slipway.platform.cluster.ClusterApi;
import dev.slipway.platform.cluster.ClusterException;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one harmless Job from the image, reports how that went, and removes the Job. It never makes a second. */
public final class PullWorker extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(PullWorker.class);
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(2);
    private static final Set<String> PULL_ERRORS = Set.of(
            "ErrImagePull",
            "ImagePullBackOff",
            "InvalidImageName",
            "ErrImageNeverPull",
            "RegistryUnavailable",
            "SignatureValidationFailed");

    /** A new namespace refuses pods for a moment, until it has its ServiceAccount. A policy goes on refusing. */
    private static final Duration ADMISSION_PATIENCE = Duration.ofSeconds(10);

    private final Task.Pull task;
    private final Jobs jobs;
    private final Lookout lookout;

    private @Nullable Instant createdAt;
    private boolean concluded;

    public PullWorker(ClusterApi api, Lookout lookout, Task.Pull task, Runnable onReport) {
        super(onReport);
        this.task = task;
        this.jobs = new Jobs(api);
        this.lookout = lookout;
    }

    @Override
    protected boolean advance() throws InterruptedException {
        BooleanSupplier changed = lookout.changesTo(task.id(), name -> false);
        Report.Pulling report;
        try {
            report = createdAt == null
                    ? create()
                    : judge(jobs.status(task.id()), Duration.between(createdAt, Instant.now()));
        } catch (ClusterException e) {
            report = waiting(e.reason());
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
        return refusal.map(this::failed).orElseGet(() -> waiting(null));
    }

    private Report.Pulling judge(JobStatus status, Duration age) {
        JobFacts facts = status.facts();
        if (status.pods().gotImage() || facts.phase() == JobFacts.Phase.SUCCEEDED) {
            return new Report.Pulling(task.clusterId(), task.id(), true, null, null);
        }
        Optional<ContainerStateWaiting> error =
                status.pods().waiting().filter(waiting -> PULL_ERRORS.contains(waiting.getReason()));
        if (error.isPresent()) {
            return cannotPull(registryError(error.get(), status.pods()));
        }
        Job job = status.job();
        if (job == null) {
            return cannotPull("its Job was deleted by someone else");
        }
        if (age.compareTo(task.timeout()) >= 0) {
            return cannotPull("it was not there within " + Words.duration(task.timeout()));
        }
        if (facts.phase() == JobFacts.Phase.FAILED) {
            return cannotPull(facts.detail());
        }
        if (status.pods().pods().isEmpty() && age.compareTo(ADMISSION_PATIENCE) >= 0) {
            return jobs.events(job, "FailedCreate").stream()
                    .findFirst()
                    .map(why -> failed(Jobs.rejected(status.ref(), Words.excerpt(why, 600))))
                    .orElseGet(() -> waiting(null));
        }
        return waiting(null);
    }

    /** Before Kubernetes 1.32, a back-off's message leaves out the error that caused it. The pod's Events still have it. */
    private String registryError(ContainerStateWaiting waiting, JobPods pods) {
        String said = Objects.requireNonNullElse(waiting.getMessage(), waiting.getReason());
        if (!waiting.getReason().equals("ImagePullBackOff")) {
            return said;
        }
        return Stream.concat(Stream.of(said), jobs.events(pods.pods().getLast(), "Failed").stream())
                .max(Comparator.comparingInt(String::length))
                .orElseThrow();
    }

    private void removeJob() {
        try {
            Optional.ofNullable(jobs.status(task.id()).job()).ifPresent(jobs::delete);
        } catch (ClusterException e) {
            LOG.info("The Job of {} is left to its deadline and time to live: {}", task.id(), e.getMessage());
        }
    }

    private Report.Pulling cannotPull(String why) {
        return failed(
                Reason.of(
                                ReasonCode.IMAGE_PULL_FAILED,
                                task.node() + " cannot pull " + task.image() + ": " + Words.excerpt(why, 1000))
                        .about(ObjectRef.node(task.node()))
                        .withRemedy(
                                "check the version and the registry, then `slipway rollout retry`; for another image, abort and give --image"));
    }

    private Report.Pulling failed(Reason reason) {
        return new Report.Pulling(task.clusterId(), task.id(), false, null, reason);
    }

    private Report.Pulling waiting(@Nullable Reason reason) {
        return new Report.Pulling(task.clusterId(), task.id(), false, reason, null);
    }
}
