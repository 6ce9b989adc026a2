package dev.slipway.kubernetes.client;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListMeta;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes an informer's two requests: a list, and a watch that resumes from the list's resource version. */
final class ListWatch<T extends HasMetadata, F> {
    private static final long PAGE_SIZE = 500;

    record ListResult<F>(Map<String, F> items, String version) {}

    private final ClusterApi api;
    private final String resource;
    private final Function<KubernetesClient, FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?>>
            selection;
    private final Function<T, F> mapper;
    private final Runnable beforeEachWatch;

    ListWatch(
            ClusterApi api,
            String resource,
            Function<KubernetesClient, FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?>> selection,
            Function<T, F> mapper,
            Runnable beforeEachWatch) {
        this.api = api;
        this.resource = resource;
        this.selection = selection;
        this.mapper = mapper;
        this.beforeEachWatch = beforeEachWatch;
    }

    F map(T item) {
        return mapper.apply(item);
    }

    /** Each page is mapped at once, so that a list of all pods never holds more than one page of whole objects. */
    ListResult<F> list() {
        Map<String, F> items = new HashMap<>();
        ListMeta last = page(null, items);
        while (last.getContinue() != null && !last.getContinue().isEmpty()) {
            last = page(last.getContinue(), items);
        }
        return new ListResult<>(items, last.getResourceVersion());
    }

    private ListMeta page(@Nullable String from, Map<String, F> items) {
        var options = new ListOptions();
        options.setLimit(PAGE_SIZE);
        options.setContinue(from);
        KubernetesResourceList<T> page = api.callDirectly(
                "list", resource, client -> selection.apply(client).list(options));
        if (page == null || page.getMetadata() == null || page.getMetadata().getResourceVersion() == null) {
            throw api.errors().notKubernetes(null);
        }
        page.getItems().forEach(item -> items.put(Informer.key(item), map(dropUnusedFields(item))));
        return page.getMetadata();
    }

    WatchStream<T> watch(String version) {
        beforeEachWatch.run();
        WatchStream<T> stream = api.callDirectly(
                "watch", resource, client -> new WatchStream<>(client, selection.apply(client), version));
        api.resetBreaker();
        return stream;
    }

    /** Translates any exception, because an informer has no caller to throw it to. */
    ClusterException translate(RuntimeException e) {
        return ClusterErrors.isFromCluster(e)
                ? api.errors().translate("watch", resource, e)
                : api.errors().notKubernetes(e);
    }

    /** Drops the largest fields, which Slipway never reads, and the content of all Secrets except node passwords. */
    static <T extends HasMetadata> T dropUnusedFields(T item) {
        item.getMetadata().setManagedFields(new ArrayList<>());
        if (item instanceof Node node && node.getStatus() != null) {
            node.getStatus().setImages(new ArrayList<>());
        }
        if (item instanceof Secret secret) {
            // kubectl keeps a copy of the content in an annotation.
            secret.getMetadata().setAnnotations(Map.of());
            if (PasswordSecretReader.nodeOf(secret).isEmpty()) {
                secret.setData(Map.of());
            }
        }
        return item;
    }

    @Override
    public String toString() {
        return resource + " at " + api.errors().server();
    }
}
