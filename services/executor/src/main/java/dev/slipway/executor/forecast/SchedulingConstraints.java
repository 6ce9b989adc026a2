package dev.slipway.executor.forecast;

import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Taint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a pod may run. Other workloads' host ports, spread constraints and pod affinity are ignored, so the forecast errs on the
 * optimistic side.
 *
 * @param nodeAffinities a node must match all of them
 * @param antiAffinities the pod's required anti-affinity, within its own namespace, and one against its replicas if it has a host port
 */
public record SchedulingConstraints(
        List<NodeAffinity> nodeAffinities, List<Toleration> tolerations, List<AntiAffinity> antiAffinities) {

    /** A node selector or a required node affinity, of a pod or of a volume. */
    public record NodeAffinity(List<Selector> anyOf) {
        boolean matches(NodeCapacity node) {
            return anyOf.stream().anyMatch(selector -> selector.matches(node.labels()));
        }
    }

    /** An empty key, an empty effect and a null value each match anything. */
    public record Toleration(String key, @Nullable String value, String effect) {
        boolean covers(Taint taint) {
            return (key.isEmpty() || key.equals(taint.key()))
                    && (value == null || value.equals(taint.value()))
                    && (effect.isEmpty() || effect.equals(taint.effect()));
        }
    }

    public record AntiAffinity(Selector pods, String topologyKey) {}

    boolean toleratesCordon() {
        Taint cordon = new Taint("node.kubernetes.io/unschedulable", "", "NoSchedule");
        return tolerations.stream().anyMatch(toleration -> toleration.covers(cordon));
    }

    boolean allows(NodeCapacity node) {
        return nodeAffinities.stream().allMatch(nodeAffinity -> nodeAffinity.matches(node))
                && node.taints().stream()
                        .allMatch(taint -> tolerations.stream().anyMatch(toleration -> toleration.covers(taint)));
    }
}
