package dev.slipway.executor.drain;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.executor.eviction.SurgeFacts;
import dev.slipway.executor.eviction.SurgeRecord;
import dev.slipway.executor.jobs.MergePatches;
import dev.slipway.executor.node.PodVersion;
import dev.slipway.executor.readers.ApiResource;
import dev.slipway.executor.readers.GenericResourceReader;
import dev.slipway.executor.readers.ObjectJson;
import dev.slipway.executor.readers.SurgeRecordReader;
import dev.slipway.executor.worker.ParallelCalls;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Takes a pod out of its ReplicaSet, and puts it back. Every write is a compare-and-set on the pod.
 *
 * <p>Without the label {@code pod-template-hash}, the ReplicaSet releases the pod and creates another, while Services
 * and PodDisruptionBudgets still count it. The Deployment is not written, so no autoscaler or GitOps tool reacts.
 */
public record SurgeClient(ClusterApi api) {

    /** Returns the node's pods that carry the annotation and are not being deleted. */
    public List<JsonNode> surgedOn(String node) {
        return new GenericResourceReader(api)
                        .list(
                                ApiResource.PODS,
                                null,
                                Map.of("fieldSelector", "spec.nodeName=" + node),
                                Function.identity())
                        .stream()
                        .filter(pod -> SurgeRecordReader.read(pod).isPresent()
                                && !pod.path("metadata").hasNonNull("deletionTimestamp"))
                        .toList();
    }

    /** Writes the annotation, which has no effect by itself, unless the pod has it. Returns the version that carries it. */
    PodVersion annotate(JsonNode pod, int minAvailable) {
        if (SurgeRecordReader.read(pod).isPresent()) {
            return versionOf(pod);
        }
        String surge = Json.MAPPER.writeValueAsString(
                SurgeRecordReader.describe(pod, minAvailable).orElseThrow());
        return patch(versionOf(pod), Map.of("annotations", Map.of(SurgeRecord.ANNOTATION, surge)));
    }

    /** Returns the reason if the cluster refuses a write. */
    public Optional<Reason> detach(List<PodVersion> pods) {
        return first(ParallelCalls.map(pods, this::detach));
    }

    /** Returns the reason if the cluster refuses a write. The ReplicaSet then deletes its extra pod, an unready one first. */
    public Optional<Reason> reattach(List<JsonNode> pods) {
        return first(ParallelCalls.map(pods, this::reattach));
    }

    static Reason cannotDetach(ObjectRef pod, String message) {
        return new Reason(
                ReasonCode.EVICTION_REFUSED,
                "pod " + pod.path()
                        + " cannot be replaced before its eviction, because the cluster refuses to change its metadata; to evict it without a replacement, annotate its Deployment "
                        + DrainRule.ANNOTATION + "=no-surge: " + message,
                List.of(pod),
                "allow the change or annotate the Deployment, and use `slipway rollout retry`");
    }

    /** Returns the message if the cluster refuses the write. A pod that has changed is left to the caller's next read. */
    static Optional<String> refusalOf(Runnable write) {
        try {
            write.run();
        } catch (ClusterException e) {
            if (e.kind() == ClusterException.Kind.FORBIDDEN || e.kind() == ClusterException.Kind.REJECTED) {
                return Optional.of(EvictionResponse.messageOf(e));
            } else if (!e.isStaleRead()) {
                throw e;
            }
        }
        return Optional.empty();
    }

    private Optional<Reason> detach(PodVersion annotated) {
        ObjectRef ref = annotated.ref();
        Map<String, Object> changes = Map.of("labels", Collections.singletonMap(SurgeFacts.HASH_LABEL, null));
        // Slipway may list pods, but not get them.
        return new GenericResourceReader(api)
                        .list(
                                ApiResource.PODS,
                                ref.namespace(),
                                Map.of("fieldSelector", "metadata.name=" + ref.name()),
                                Function.identity())
                        .stream()
                        .filter(pod -> versionOf(pod).equals(annotated))
                        .findFirst()
                        .flatMap(pod -> patchWithOwner(pod, changes, false))
                        .map(message -> cannotDetach(ref, message));
    }

    private Optional<Reason> reattach(JsonNode pod) {
        PodVersion read = versionOf(pod);
        Map<String, Object> changes = Map.of(
                "labels",
                Map.of(
                        SurgeFacts.HASH_LABEL,
                        SurgeRecordReader.read(pod).orElseThrow().podTemplateHash()),
                "annotations",
                Collections.singletonMap(SurgeRecord.ANNOTATION, null));
        return patchWithOwner(pod, changes, true)
                .map(message -> new Reason(
                        ReasonCode.EVICTION_REFUSED,
                        "pod " + read.ref().path() + " cannot be put back into its ReplicaSet: " + message,
                        List.of(read.ref()),
                        "allow Slipway to patch the pod, or delete the pod once its replacement is available"));
    }

    /**
     * The ReplicaSet stays an owner while it is not the controller. The garbage collector then still deletes the pod with
     * its Deployment, and Argo CD does not prune it as a top-level object that is missing from Git. Where admission
     * forbids changing owners, the ReplicaSet releases and adopts the pod by its label alone.
     */
    private Optional<String> patchWithOwner(JsonNode pod, Map<String, Object> changes, boolean isController) {
        String replicaSet = SurgeRecordReader.read(pod).orElseThrow().replicaSetUid();
        Map<String, Object> withOwner = new HashMap<>(changes);
        withOwner.put(
                "ownerReferences",
                ObjectJson.each(pod, "/metadata/ownerReferences")
                        .map(owner -> ObjectJson.text(owner, "/uid").equals(replicaSet)
                                ? ((ObjectNode) owner.deepCopy()).put("controller", isController)
                                : owner)
                        .toList());
        return refusalOf(() -> patch(versionOf(pod), withOwner))
                .flatMap(refused -> refusalOf(() -> patch(versionOf(pod), changes)));
    }

    private PodVersion patch(PodVersion pod, Map<String, Object> changes) {
        Map<String, Object> metadata = new HashMap<>(changes);
        metadata.put("resourceVersion", pod.resourceVersion());
        Pod address = new PodBuilder()
                .withNewMetadata()
                .withNamespace(pod.ref().namespace())
                .withName(pod.ref().name())
                .endMetadata()
                .build();
        return new PodVersion(
                pod.ref(),
                MergePatches.metadata(api, "pods", address, metadata)
                        .getMetadata()
                        .getResourceVersion());
    }

    private static PodVersion versionOf(JsonNode pod) {
        return new PodVersion(ObjectJson.ref("Pod", pod), ObjectJson.text(pod, "/metadata/resourceVersion"));
    }

    private static Optional<Reason> first(List<Optional<Reason>> refusals) {
        return refusals.stream().flatMap(Optional::stream).findFirst();
    }
}
