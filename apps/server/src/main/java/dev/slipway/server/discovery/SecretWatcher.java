package dev.slipway.server.discovery;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.kubernetes.client.ClusterClients;
import dev.slipway.kubernetes.client.Informer;
import dev.slipway.server.discovery.SecretReconciler.Seen;
import dev.slipway.server.gitops.ObjectWatcher;
import dev.slipway.server.gitops.WatchContext;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Watches the cluster Secrets of the chosen namespaces. */
public final class SecretWatcher implements ObjectWatcher {
    private final WatchContext shared;
    private final Duration gracePeriod;
    private final Map<String, List<Informer<Seen>>> informers = new HashMap<>();
    private final Map<String, SecretReconciler> reconcilersByUid = new HashMap<>();
    private final Map<String, OrphanedCluster> orphansById = new HashMap<>();
    private final SecretReconciler.Context context;
    private volatile Map<SecretSource, Seen> present = Map.of();

    /** {@code clients} must not trust kubeconfigs, because anyone who can write a Secret could then run a command. */
    public SecretWatcher(WatchContext shared, DiscoverySettings settings, ClusterClients clients) {
        this.shared = shared;
        this.gracePeriod = settings.gracePeriod();
        this.context = new SecretReconciler.Context(
                shared, clients, source -> !isLive(source.namespace()) || present.containsKey(source));
        for (String namespace : settings.namespaces()) {
            informers.put(
                    namespace,
                    Stream.of(ClusterSecret.ARGO_CD_LABEL, ClusterSecret.KUBECONFIG_LABEL)
                            .map(label -> shared.api()
                                    .informMapped(
                                            shared.clusterId(),
                                            "secrets",
                                            client -> client.secrets()
                                                    .inNamespace(namespace)
                                                    .withLabel(label, ClusterSecret.TYPE),
                                            secret -> new Seen(
                                                    shared.clusterId(),
                                                    namespace,
                                                    secret.getMetadata().getName(),
                                                    secret.getMetadata().getUid(),
                                                    secret.getMetadata().getResourceVersion()),
                                            shared.onChange()))
                            .toList());
        }
    }

    @Override
    public void reconcile(Instant now) {
        // A namespace whose watch is down cannot show that a Secret is gone.
        Set<String> live = informers.keySet().stream().filter(this::isLive).collect(Collectors.toSet());
        Map<SecretSource, Seen> secrets = new LinkedHashMap<>();
        informers.values().stream()
                .flatMap(List::stream)
                .forEach(informer -> informer.items().forEach(seen -> secrets.put(seen.source(), seen)));
        present = secrets;
        reconcilersByUid
                .keySet()
                .retainAll(secrets.values().stream().map(Seen::uid).collect(Collectors.toSet()));
        secrets.values()
                .forEach(seen -> reconcilersByUid
                        .computeIfAbsent(seen.uid(), uid -> new SecretReconciler(seen, context))
                        .reconcile(seen, now));

        Set<String> orphaned = new HashSet<>();
        for (Cluster cluster : shared.fleet().clusters()) {
            SecretSource.of(cluster)
                    .filter(source -> source.clusterId().equals(shared.clusterId())
                            && live.contains(source.namespace())
                            && isAbandoned(cluster, secrets.get(source)))
                    .ifPresent(source -> {
                        orphaned.add(cluster.id());
                        orphansById
                                .computeIfAbsent(
                                        cluster.id(), id -> new OrphanedCluster(shared, source, now.plus(gracePeriod)))
                                .reconcile(cluster, now);
                    });
        }
        orphansById.keySet().retainAll(orphaned);
    }

    @Override
    public List<Informer<?>> informers() {
        return informers.values().stream().<Informer<?>>flatMap(List::stream).toList();
    }

    private boolean isAbandoned(Cluster cluster, @Nullable Seen secret) {
        return secret == null
                || requireNonNull(reconcilersByUid.get(secret.uid())).hasLeft(cluster);
    }

    private boolean isLive(String namespace) {
        return informers.getOrDefault(namespace, List.of()).stream().allMatch(Informer::isLive);
    }
}
