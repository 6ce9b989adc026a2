package dev.slipway.executor.jobs;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.executor.node.JobFacts;
import dev.slipway.executor.node.JobFacts.Phase;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A token's or task's Job, if there is one, and the pods that carry its label. */
public record JobStatus(String id, @Nullable Job job, JobPods pods) {

    /** The Job controller usually takes milliseconds, but its timestamps are rounded down to seconds. */
    private static final Duration USUAL_POD_CREATION = Duration.ofSeconds(2);

    public JobFacts facts() {
        Phase phase = phase();
        return new JobFacts(
                ref(),
                job == null ? null : job.getMetadata().getUid(),
                phase,
                pods.anyLive(),
                pods.wasKilled() && !isPastItsDeadline(),
                neverHadAPod(),
                MessageText.excerpt(detail(phase), 600),
                pods.log());
    }

    public ObjectRef ref() {
        return new ObjectRef(
                "Job",
                job == null ? JobOptions.OWN_NAMESPACE : job.getMetadata().getNamespace(),
                job == null ? "for " + id : job.getMetadata().getName());
    }

    /** Whether the Job has finished but its pods have not, which happens when they come from two informers. */
    public boolean isAheadOfItsPods() {
        return (condition("Complete").isPresent() && !pods.anyIn("Succeeded"))
                || (failure().isPresent() && !pods.anyIn("Failed"));
    }

    /**
     * Returns the object whose Events may explain a delay or a failure. Usually there is none, which saves a request.
     */
    Optional<HasMetadata> toExplain(Instant now) {
        if (job == null || pods.anyLive()) {
            return pods.slowToStart(now).map(HasMetadata.class::cast);
        }
        boolean overdue = Optional.ofNullable(job.getStatus())
                .map(status -> status.getStartTime())
                .or(() -> Optional.ofNullable(job.getMetadata().getCreationTimestamp()))
                .filter(start -> !now.isBefore(Instant.parse(start).plus(USUAL_POD_CREATION)))
                .isPresent();
        return phase() == Phase.FAILED || (phase() == Phase.PENDING && overdue) ? Optional.of(job) : Optional.empty();
    }

    private Phase phase() {
        if (job == null) {
            return Phase.ABSENT;
        }
        // The pod is checked first, because the Job controller takes a second to update the Job.
        if (pods.anyIn("Succeeded") || condition("Complete").isPresent()) {
            return Phase.SUCCEEDED;
        }
        if (failure().isPresent()) {
            return Phase.FAILED;
        }
        if (Boolean.TRUE.equals(job.getSpec().getSuspend()) && !pods.anyLive()) {
            return Phase.SUSPENDED;
        }
        return pods.anyIn("Running") ? Phase.RUNNING : Phase.PENDING;
    }

    private String detail(Phase phase) {
        return switch (phase) {
            case ABSENT, SUSPENDED, RUNNING, SUCCEEDED -> "";
            case PENDING ->
                pods.creationFailure()
                        .or(pods::obstacle)
                        .or(() -> pods.lastFailure().map(failure -> "the last one ended with " + failure))
                        .orElse("");
            case FAILED ->
                pods.lastFailure()
                        .filter(unused -> !(isPastItsDeadline() && pods.wasKilled()))
                        .map(failure -> failure
                                + pods.creationFailure()
                                        .map(why -> "; then " + why)
                                        .orElse(""))
                        .or(pods::creationFailure)
                        .or(() -> failure().map(JobCondition::getMessage))
                        .orElse("");
        };
    }

    /** The Job controller counts every pod before it sets the condition {@code Failed}. */
    private boolean neverHadAPod() {
        return job != null
                && condition("Failed").isPresent()
                && pods.pods().isEmpty()
                && Objects.requireNonNullElse(job.getStatus().getFailed(), 0) == 0;
    }

    /** Kubernetes kills the pod at the deadline, which must not be mistaken for a reboot. */
    private boolean isPastItsDeadline() {
        return failure()
                .filter(condition -> "DeadlineExceeded".equals(condition.getReason()))
                .isPresent();
    }

    /** On a node that is down the pods never end, and the Job gets no further than {@code FailureTarget}. */
    private Optional<JobCondition> failure() {
        return condition("Failed").or(() -> condition("FailureTarget"));
    }

    private Optional<JobCondition> condition(String type) {
        return Optional.ofNullable(job).map(Job::getStatus).stream()
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> type.equals(condition.getType()) && "True".equals(condition.getStatus()))
                .findFirst();
    }
}
