package dev.slipway.executor.drain;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.executor.eviction.BudgetFacts;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetStatus;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads PodDisruptionBudgets as a drain sees them. */
final class BudgetReader {
    private BudgetReader() {}

    /** Empty for a budget without a selector, which covers no pod. One with an empty selector covers them all. */
    static Optional<BudgetFacts> read(PodDisruptionBudget budget) {
        LabelSelector selector =
                budget.getSpec() == null ? null : budget.getSpec().getSelector();
        if (selector == null) {
            return Optional.empty();
        }
        ObjectMeta metadata = budget.getMetadata();
        PodDisruptionBudgetStatus status =
                Objects.requireNonNullElseGet(budget.getStatus(), PodDisruptionBudgetStatus::new);
        boolean current = orZero(status.getObservedGeneration()) >= orZero(metadata.getGeneration());
        return Optional.of(new BudgetFacts(
                new ObjectRef("PodDisruptionBudget", metadata.getNamespace(), metadata.getName()),
                metadata.getResourceVersion(),
                selectorOf(selector),
                current ? orZero(status.getDisruptionsAllowed()) : 0,
                orZero(status.getCurrentHealthy()),
                orZero(status.getDesiredHealthy())));
    }

    private static Selector selectorOf(LabelSelector selector) {
        return new Selector(Stream.concat(
                        selector.getMatchLabels().entrySet().stream()
                                .map(label ->
                                        new Selector.Requirement(label.getKey(), false, List.of(label.getValue()))),
                        selector.getMatchExpressions().stream()
                                .map(term -> new Selector.Requirement(
                                        term.getKey(),
                                        Set.of("NotIn", "DoesNotExist").contains(term.getOperator()),
                                        term.getValues())))
                .toList());
    }

    private static int orZero(@Nullable Number number) {
        return number == null ? 0 : number.intValue();
    }
}
