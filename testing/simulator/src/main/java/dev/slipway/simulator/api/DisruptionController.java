package dev.slipway.simulator.api;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.StatusCauseBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetStatus;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetStatusBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Computes the status of PodDisruptionBudgets, and decides whether they allow an eviction. */
final class DisruptionController {

    private final ObjectStore store;

    DisruptionController(ObjectStore store) {
        this.store = store;
    }

    void reconcile(String namespace, WriteRules writes) {
        List<PodDisruptionBudget> budgets =
                store.list(ResourceKind.PODDISRUPTIONBUDGETS, namespace, PodDisruptionBudget.class);
        if (budgets.isEmpty()) {
            return;
        }
        List<ObjectSummary> pods = store.list(ResourceKind.PODS, namespace).stream()
                .map(StoredObject::summary)
                .toList();
        for (PodDisruptionBudget budget : budgets) {
            PodDisruptionBudgetStatus status = status(
                    budget,
                    pods.stream().filter(pod -> covers(budget, pod.labels())).toList());
            if (!status.equals(budget.getStatus())) {
                budget.setStatus(status);
                writes.updateStatus(budget);
            }
        }
    }

    /**
     * Throws unless the pod may be evicted now. The status is never stale, because the controllers run within each
     * write.
     */
    void checkEviction(Pod pod) {
        if (!PodPredicates.isActive(pod) || PodPredicates.isIn(pod, "Pending")) {
            return;
        }
        List<PodDisruptionBudget> budgets = store
                .list(ResourceKind.PODDISRUPTIONBUDGETS, pod.getMetadata().getNamespace(), PodDisruptionBudget.class)
                .stream()
                .filter(budget -> covers(budget, pod.getMetadata().getLabels()))
                .toList();
        if (budgets.size() > 1) {
            throw new ApiFailure(
                    500,
                    "",
                    "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.");
        }
        if (!budgets.isEmpty() && !allows(budgets.getFirst(), pod)) {
            PodDisruptionBudgetStatus status = budgets.getFirst().getStatus();
            String cause = "The disruption budget %s needs %d healthy pods and has %d currently"
                    .formatted(
                            budgets.getFirst().getMetadata().getName(),
                            status.getDesiredHealthy(),
                            status.getCurrentHealthy());
            throw new ApiFailure(
                    429,
                    "TooManyRequests",
                    "Cannot evict pod as it would violate the pod's disruption budget.",
                    new StatusCauseBuilder()
                            .withReason("DisruptionBudget")
                            .withMessage(cause)
                            .build());
        }
    }

    private static boolean allows(PodDisruptionBudget budget, Pod pod) {
        PodDisruptionBudgetStatus status = budget.getStatus();
        boolean unhealthyMayGo = "AlwaysAllow".equals(budget.getSpec().getUnhealthyPodEvictionPolicy())
                || (status.getDesiredHealthy() > 0 && status.getCurrentHealthy() >= status.getDesiredHealthy());
        return status.getDisruptionsAllowed() > 0 || (!PodPredicates.isHealthy(pod) && unhealthyMayGo);
    }

    private static boolean covers(PodDisruptionBudget budget, Map<String, String> labels) {
        return Selectors.selects(budget.getSpec().getSelector(), labels);
    }

    private static PodDisruptionBudgetStatus status(PodDisruptionBudget budget, List<ObjectSummary> pods) {
        // Pods are replaced immediately, so the active pods that have a controller equal the workloads' desired
        // replicas.
        // Only a whole number as minAvailable also counts those without one.
        IntOrString minAvailable = budget.getSpec().getMinAvailable();
        boolean countsUnowned = minAvailable != null && minAvailable.getIntVal() != null;
        int expected = (int) pods.stream()
                .filter(pod -> pod.isActive() && (countsUnowned || !pod.owner().isEmpty()))
                .count();
        int healthy = (int) pods.stream().filter(ObjectSummary::isHealthy).count();
        int desired = budget.getSpec().getMaxUnavailable() == null
                ? count(budget.getSpec().getMinAvailable(), expected)
                : Math.max(0, expected - count(budget.getSpec().getMaxUnavailable(), expected));
        return new PodDisruptionBudgetStatusBuilder()
                .withObservedGeneration(budget.getMetadata().getGeneration())
                .withExpectedPods(expected)
                .withCurrentHealthy(healthy)
                .withDesiredHealthy(desired)
                .withDisruptionsAllowed(Math.max(0, healthy - desired))
                .build();
    }

    private static int count(@Nullable IntOrString amount, int total) {
        if (amount == null) {
            return 0;
        }
        return amount.getIntVal() != null
                ? amount.getIntVal()
                : Math.ceilDiv(Integer.parseInt(amount.getStrVal().replace("%", "")) * total, 100);
    }
}
