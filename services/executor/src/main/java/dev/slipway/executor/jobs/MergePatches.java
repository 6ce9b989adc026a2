package dev.slipway.executor.jobs;

import dev.slipway.kubernetes.client.ClusterApi;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Compare-and-set writes by JSON merge patch. Unlike an update, a patch cannot drop a field that this client does not
 * know.
 */
public final class MergePatches {
    private static final String FIELD_MANAGER = "slipway";

    private MergePatches() {}

    /** Fails with a conflict if the object has changed since it was read, or has been replaced. A null removes an annotation. */
    public static <T extends HasMetadata> T ifUnchanged(
            ClusterApi api, String resource, T read, Map<String, @Nullable String> annotations, Map<String, ?> spec) {
        ObjectMeta metadata = read.getMetadata();
        return merge(
                api,
                resource,
                read,
                Map.of(
                        "metadata",
                        Map.of(
                                "uid",
                                metadata.getUid(),
                                "resourceVersion",
                                metadata.getResourceVersion(),
                                "annotations",
                                annotations),
                        "spec",
                        spec));
    }

    /** Changes an object's metadata, in which a null removes a key. A {@code resourceVersion} in it is a precondition. */
    public static <T extends HasMetadata> T metadata(
            ClusterApi api, String resource, T object, Map<String, Object> metadata) {
        return merge(api, resource, object, Map.of("metadata", metadata));
    }

    /** Adds the labels whatever else has changed, unless the object has been replaced. */
    public static void label(ClusterApi api, String resource, HasMetadata read, Map<String, String> labels) {
        merge(
                api,
                resource,
                read,
                Map.of("metadata", Map.of("uid", read.getMetadata().getUid(), "labels", labels)));
    }

    /** Fails with a conflict only if the object has been replaced. */
    static <T extends HasMetadata> T unlessReplaced(
            ClusterApi api, String resource, T read, Map<String, Boolean> spec) {
        return merge(
                api,
                resource,
                read,
                Map.of("metadata", Map.of("uid", read.getMetadata().getUid()), "spec", spec));
    }

    private static <T extends HasMetadata> T merge(
            ClusterApi api, String resource, T read, Map<String, Object> changes) {
        // Slipway's own mapper would leave the nulls out.
        String patch = JsonMapper.shared().writeValueAsString(changes);
        PatchContext context = new PatchContext.Builder()
                .withPatchType(PatchType.JSON_MERGE)
                .withFieldManager(FIELD_MANAGER)
                .build();
        return api.write(
                "patch",
                resource,
                client -> client.resource(addressOf(read, client)).patch(context, patch));
    }

    /** Returns a stub with only the name, because fabric8 makes a deep copy of the object that it is given. */
    @SuppressWarnings("unchecked")
    private static <T extends HasMetadata> T addressOf(T object, KubernetesClient client) {
        T address = (T) client.getKubernetesSerialization().convertValue(Map.of(), object.getClass());
        address.setMetadata(new ObjectMetaBuilder()
                .withNamespace(object.getMetadata().getNamespace())
                .withName(object.getMetadata().getName())
                .build());
        return address;
    }

    /** Whether the object's managed fields show that another client set this field of the spec. */
    public static boolean isManagedByAnotherClient(HasMetadata object, String specField) {
        return object.getMetadata().getManagedFields().stream()
                .anyMatch(entry -> !FIELD_MANAGER.equals(entry.getManager())
                        && entry.getFieldsV1() != null
                        && entry.getFieldsV1().getAdditionalProperties().get("f:spec") instanceof Map<?, ?> spec
                        && spec.containsKey("f:" + specField));
    }
}
