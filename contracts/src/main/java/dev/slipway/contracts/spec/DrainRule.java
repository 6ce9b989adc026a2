package dev.slipway.contracts.spec;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.fleet.Selector;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a drain does with the matching pods, regardless of their own annotation.
 *
 * @param namespace absent means any namespace
 * @param selector absent means any labels
 * @param pod the name of a single pod
 */
public record DrainRule(
        Treatment action,
        @Nullable String namespace,
        @Nullable Selector selector,
        @Nullable String pod) {
    /** A pod annotation whose value is any treatment but {@code delete}. */
    public static final String ANNOTATION = "slipway.dev/drain";

    public enum Treatment implements WireName {
        /** Evicts the pod even if it is unmanaged or has emptyDir data. Its PodDisruptionBudget still applies. */
        EVICT,
        LEAVE,
        /** The drain waits until the pod has finished or is gone. */
        WAIT,
        /** Deletes the pod despite its PodDisruptionBudget. */
        DELETE
    }

    public DrainRule {
        Validation.objectName("a namespace", namespace);
        Validation.objectName("a pod's name", pod);
        if (namespace == null && (selector == null || selector.equals(Selector.EVERYTHING))) {
            throw new IllegalArgumentException("a drain rule needs a namespace or a selector");
        }
    }

    public static DrainRule deleting(ObjectRef pod) {
        return new DrainRule(Treatment.DELETE, pod.namespace(), null, pod.name());
    }

    /** Returns a phrase such as {@code leave app=db in shop}. */
    public String summary() {
        return action.wireName() + " " + (pod != null ? pod : Objects.toString(selector, "all pods"))
                + (namespace == null ? "" : " in " + namespace);
    }

    boolean matches(ObjectRef candidate, Map<String, String> labels) {
        return (namespace == null || namespace.equals(candidate.namespace()))
                && (pod == null || pod.equals(candidate.name()))
                && (selector == null || selector.matches(labels));
    }
}
