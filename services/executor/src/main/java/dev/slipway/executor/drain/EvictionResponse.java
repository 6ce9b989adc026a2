package dev.slipway.executor.drain;

import dev.slipway.contracts.MessageText;
import dev.slipway.executor.eviction.EvictionRetryTracker;
import dev.slipway.kubernetes.client.ClusterException;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusCause;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Classifies the API server's response to an eviction by what the drain should do next. */
sealed interface EvictionResponse {
    record Accepted() implements EvictionResponse {}

    record Retry(EvictionRetryTracker.Cause cause, String message) implements EvictionResponse {
        Retry(String message) {
            this(EvictionRetryTracker.Cause.OTHER, message);
        }
    }

    /** Several PodDisruptionBudgets cover the pod. The overlap may be temporary. */
    record OverlappingPdbs(String message) implements EvictionResponse {}

    record NotMigratable(String message) implements EvictionResponse {}

    record Refused(String message) implements EvictionResponse {}

    static EvictionResponse to(ClusterException failure) {
        Status status = failure.status();
        String text = messageOf(failure);
        return switch (failure.kind()) {
            case THROTTLED ->
                cause(status, "DisruptionBudget")
                        .<EvictionResponse>map(cause -> new Retry(
                                EvictionRetryTracker.Cause.PDB,
                                MessageText.excerpt(Objects.requireNonNullElse(cause.getMessage(), text), 400)))
                        .orElseGet(() -> fromWebhookMessage(text));
            case FORBIDDEN -> cause(status, "NamespaceTerminating").isPresent() ? new Retry(text) : new Refused(text);
            case REJECTED -> new Refused(text);
            // Kubernetes has no status code for a pod under two PDBs. If this wording changes, the drain times out
            // instead.
            case SERVER_ERROR ->
                text.contains("more than one PodDisruptionBudget") ? new OverlappingPdbs(text) : new Retry(text);
            // Usually the pod is gone, or a new pod has its name. The informer will show that.
            case NOT_FOUND, CONFLICT -> new Retry(text);
            case UNREACHABLE, UNAUTHORIZED -> new Retry(text);
        };
    }

    static String messageOf(ClusterException failure) {
        Status status = failure.status();
        return MessageText.excerpt(
                status == null || status.getMessage() == null ? failure.reason().message() : status.getMessage(), 400);
    }

    /** KubeVirt's webhook uses one status code for all its responses, so only the message tells them apart. */
    private static EvictionResponse fromWebhookMessage(String text) {
        if (text.contains("not live-migratable")) {
            return new NotMigratable(text);
        }
        boolean migrating = text.contains("Eviction triggered evacuation") || text.contains("Evacuation in progress");
        return new Retry(migrating ? EvictionRetryTracker.Cause.MIGRATION : EvictionRetryTracker.Cause.OTHER, text);
    }

    private static Optional<StatusCause> cause(@Nullable Status status, String reason) {
        return Optional.ofNullable(status).map(Status::getDetails).stream()
                .flatMap(details -> details.getCauses().stream())
                .filter(cause -> reason.equals(cause.getReason()))
                .findFirst();
    }
}
