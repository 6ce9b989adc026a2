package dev.slipway.server.resources;

import dev.slipway.contracts.Json;
import dev.slipway.formats.rollout.RolloutReader;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a resource's finalizers or its status, unless the resource has changed since it was read. */
record ResourceWriter(ClusterApi api) {
    private static final Logger LOG = LoggerFactory.getLogger(ResourceWriter.class);

    boolean writeFinalizer(CustomResource resource, boolean present) {
        List<String> finalizers = Stream.concat(
                        resource.finalizers().stream().filter(other -> !other.equals(CustomResource.FINALIZER)),
                        Stream.of(CustomResource.FINALIZER).filter(unused -> present))
                .toList();
        return patch(resource, null, "/metadata/finalizers", finalizers);
    }

    boolean writeStatus(CustomResource resource, ResourceStatus status) {
        return patch(resource, "status", "/status", status);
    }

    /** Returns whether this version of the object is dealt with. If it was stale, the watch brings a newer one. */
    private boolean patch(CustomResource resource, @Nullable String subresource, String path, Object value) {
        CustomResource.Id id = resource.id();
        String patch = Json.MAPPER.writeValueAsString(List.of(
                Map.of("op", "replace", "path", "/metadata/resourceVersion", "value", resource.resourceVersion()),
                Map.of("op", "add", "path", path, "value", value)));
        var object = new GenericKubernetesResourceBuilder()
                .withApiVersion(RolloutReader.API_VERSION)
                .withKind(id.kind().kind())
                .withNewMetadata()
                .withName(id.name())
                .endMetadata()
                .build();
        try {
            api.bestEffort("patch", id.kind().resource() + (subresource == null ? "" : "/" + subresource), client -> {
                var target = client.genericKubernetesResources(id.kind().context())
                        .inNamespace(id.namespace())
                        .resource(object);
                return (subresource == null ? target : target.subresource(subresource))
                        .patch(PatchContext.of(PatchType.JSON), patch);
            });
            return true;
        } catch (ClusterException e) {
            if (!e.isStaleRead()) {
                LOG.warn("Cannot write to {}: {}", id, e.getMessage());
            }
            return e.isStaleRead();
        }
    }
}
