package dev.slipway.server.resources;

import dev.slipway.contracts.Json;
import dev.slipway.formats.rollout.RolloutReader;
import dev.slipway.server.gitops.LabelNames;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What Slipway needs of one object. */
record CustomResource(
        Id id, Input input, String resourceVersion, List<String> finalizers, boolean deleting, ResourceStatus status) {
    static final String FINALIZER = "slipway.dev/finish-nodes";
    static final String CLUSTER_ANNOTATION = RolloutReader.CLUSTER_ANNOTATION;

    record Id(ResourceKind kind, String namespace, String name) {
        /** Returns the name of its work in Slipway, where names are shared by all namespaces. */
        String workName() {
            return LabelNames.fit(
                    namespace + "." + name,
                    kind == ResourceKind.POLICY
                            ? LabelNames.MAX_LENGTH - OwnedWork.POLICY_CAMPAIGN.length()
                            : LabelNames.MAX_LENGTH);
        }

        @Override
        public String toString() {
            return kind.kind() + " " + namespace + "/" + name;
        }
    }

    /**
     * Everything whose change makes a new request.
     *
     * @param spec as JSON
     */
    record Input(String uid, long generation, @Nullable String cluster, String spec) {}

    static CustomResource of(ResourceKind kind, GenericKubernetesResource object) {
        ObjectMeta metadata = object.getMetadata();
        Map<String, Object> fields = object.getAdditionalProperties();
        return new CustomResource(
                new Id(kind, metadata.getNamespace(), metadata.getName()),
                new Input(
                        metadata.getUid(),
                        metadata.getGeneration(),
                        metadata.getAnnotations().get(CLUSTER_ANNOTATION),
                        Json.MAPPER.writeValueAsString(fields.get("spec"))),
                metadata.getResourceVersion(),
                List.copyOf(metadata.getFinalizers()),
                object.isMarkedForDeletion(),
                ResourceStatus.read(fields.get("status")));
    }

    boolean isObserved() {
        return status.observedGeneration() == input.generation();
    }
}
