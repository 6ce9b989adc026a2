package dev.slipway.server.resources;

import dev.slipway.kubernetes.client.Informer;
import dev.slipway.server.gitops.ObjectWatcher;
import dev.slipway.server.gitops.WatchContext;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Watches the custom resources of all namespaces, so that one in a namespace without a grant is told so. */
public final class ResourceWatcher implements ObjectWatcher {
    private final Map<ResourceKind, Informer<CustomResource>> informers = new EnumMap<>(ResourceKind.class);
    private final Map<CustomResource.Id, ResourceReconciler> reconcilers = new HashMap<>();
    private final Map<String, NamespaceGrant> grants;
    private final ResourceReconciler.Context context;

    /** {@code ownCluster} is the cluster of a Rollout that names none. */
    public ResourceWatcher(WatchContext shared, List<NamespaceGrant> grants, @Nullable String ownCluster) {
        this.grants = grants.stream().collect(Collectors.toMap(NamespaceGrant::namespace, grant -> grant));
        this.context = new ResourceReconciler.Context(
                shared.fleet(),
                new ResourceRequests(shared.gateways(), shared.fleet(), ownCluster),
                new ResourceWriter(shared.api()),
                shared.lanes());
        for (ResourceKind kind : ResourceKind.values()) {
            informers.put(
                    kind,
                    shared.api()
                            .informMapped(
                                    shared.clusterId(),
                                    kind.resource(),
                                    client -> client.genericKubernetesResources(kind.context())
                                            .inAnyNamespace(),
                                    object -> CustomResource.of(kind, object),
                                    shared.onChange()));
        }
    }

    @Override
    public void reconcile(Instant now) {
        Map<CustomResource.Id, CustomResource> present = new LinkedHashMap<>();
        informers
                .values()
                .forEach(informer -> informer.items().forEach(resource -> present.put(resource.id(), resource)));
        present.forEach((id, resource) -> reconcilers.computeIfAbsent(
                id, unused -> new ResourceReconciler(resource, grants.get(id.namespace()), context)));
        reconcilers.entrySet().removeIf(entry -> !entry.getValue().reconcile(present.get(entry.getKey()), now));
    }

    @Override
    public List<Informer<?>> informers() {
        return List.copyOf(informers.values());
    }
}
