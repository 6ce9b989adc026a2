package dev.slipway.executor.disruption;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.forecast.VirtualMachines;
import dev.slipway.executor.readers.PodReader;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The little that the disruption report keeps of a pod, because it watches all of them.
 *
 * @param workload its Deployment or other controller, or the pod itself
 * @param readySince present while it serves: it is Ready, is not terminating, and either runs a virtual machine or is not meant to run to completion
 */
record ObservedPod(
        ObjectRef workload,
        String node,
        Instant created,
        @Nullable Instant readySince) {
    private static final KubernetesSerialization MODELS = new KubernetesSerialization();
    private static final PodReader READER = new PodReader(daemonSet -> true);

    /** Returns empty for static pods and Slipway's own, which are part of the node's upgrade and no workload. */
    static Optional<ObservedPod> of(Pod pod) {
        PodFacts facts = READER.facts(Json.MAPPER.readTree(MODELS.asJson(Map.of("metadata", pod.getMetadata()))));
        if (facts.owner() == PodFacts.Owner.KUBELET || facts.owner() == PodFacts.Owner.SLIPWAY) {
            return Optional.empty();
        }
        Instant created = Instant.parse(pod.getMetadata().getCreationTimestamp());
        boolean serves = !pod.isMarkedForDeletion()
                && (VirtualMachines.runsIn(facts)
                        || requireNonNullElse(pod.getSpec().getRestartPolicy(), "Always")
                                .equals("Always"));
        Optional<Instant> readySince = Stream.ofNullable(pod.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(condition ->
                        serves && "Ready".equals(condition.getType()) && "True".equals(condition.getStatus()))
                .findFirst()
                .map(ready ->
                        ready.getLastTransitionTime() == null ? created : Instant.parse(ready.getLastTransitionTime()));
        return Optional.of(new ObservedPod(
                requireNonNullElse(facts.workload(), facts.ref()),
                requireNonNullElse(pod.getSpec().getNodeName(), ""),
                created,
                readySince.orElse(null)));
    }

    boolean isReady() {
        return readySince != null;
    }
}
