package dev.slipway.executor.eviction;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Selector;
import java.util.Objects;

/**
 * A PodDisruptionBudget.
 *
 * @param version changes whenever anything about it does
 * @param allowed how many disruptions its status allows; none while that status is out of date
 */
public record BudgetFacts(ObjectRef ref, String version, Selector selector, int allowed, int healthy, int needed) {

    boolean covers(PodFacts pod) {
        return Objects.equals(ref.namespace(), pod.ref().namespace()) && selector.matches(pod.labels());
    }
}
