package dev.slipway.executor.drain;

import dev.slipway.contracts.Words;
import dev.slipway.platform.cluster.ClusterException;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusCause;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the API server's answer to an eviction means for the drain. */
sealed interface Reply {
    record Accepted() implements Reply {}

    record NotYet(boolean byBudget, String message) implements Reply {}

    record Never(String message) implements Reply {}

    static Reply to(ClusterException failure) {
        Status status = failure.status();
        String said = Words.excerpt(
                status == null || status.getMessage() == null ? failure.reason().message() : status.getMessage(), 400);
        return switch (failure.kind()) {
            case THROTTLED ->
                cause(status, "DisruptionBudget")
                        .map(cause -> new NotYet(
                                true, Words.excerpt(Objects.requireNonNullElse(cause.getMessage(), said), 400)))
                        .orElse(new NotYet(false, said));
            case FORBIDDEN ->
                cause(status, "NamespaceTerminating").isPresent() ? new NotYet(false, said) : new Never(said);
            case REJECTED -> new Never(said);
            // Kubernetes has no code for a pod under two budgets. If these words change, the drain times out instead.
            case SERVER_ERROR ->
                said.contains("more than one PodDisruptionBudget") ? new Never(said) : new NotYet(false, said);
            // As a rule the pod has gone, or another has its name. The watch will show that.
            case NOT_FOUND, CONFLICT -> new NotYet(false, said);
            case UNREACHABLE, UNAUTHORIZED -> new NotYet(false, said);
        };
    }

    private static Optional<StatusCause> cause(@Nullable Status status, String reason) {
        return Optional.ofNullable(status).map(Status::getDetails).stream()
                .flatMap(details -> details.getCauses().stream())
                .filter(cause -> reason.equals(cause.getReason()))
                .findFirst();
    }
}
