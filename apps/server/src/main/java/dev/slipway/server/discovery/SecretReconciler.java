package dev.slipway.server.discovery;

import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.UpdateClusterRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterClients;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import dev.slipway.server.gitops.FleetView;
import dev.slipway.server.gitops.Gateways;
import dev.slipway.server.gitops.RateLimitedTask;
import dev.slipway.server.gitops.WatchContext;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps one Secret's cluster in the inventory. It reads the Secret only when it needs it, and keeps no credential. */
final class SecretReconciler {
    /** The Nodes may come to show another owner of the version. */
    private static final Duration RESYNC = Duration.ofHours(1);

    /** The change stream may take this long to show what a request did. */
    private static final Duration VIEW_LAG = Duration.ofSeconds(2);

    private static final long NODES_TO_EXAMINE = 50;

    /** The part of a Secret that is watched. */
    record Seen(String clusterId, String namespace, String name, String uid, String resourceVersion) {
        SecretSource source() {
            return SecretSource.of(clusterId, namespace, name);
        }
    }

    /** {@code clients} must not trust kubeconfigs. */
    record Context(WatchContext shared, ClusterClients clients, Predicate<SecretSource> exists) {}

    private record Applied(Cluster cluster, Instant at) {}

    private final Context context;
    private final SecretEvents events;
    private final RateLimitedTask syncing = new RateLimitedTask(RESYNC);
    private Seen seen;
    private volatile @Nullable Applied applied;

    SecretReconciler(Seen seen, Context context) {
        this.seen = seen;
        this.context = context;
        this.events = new SecretEvents(context.shared.api(), seen.namespace, seen.name, seen.uid);
    }

    /** Whether the Secret is known to lead to another cluster than this one. */
    boolean hasLeft(Cluster cluster) {
        Applied last = applied;
        return last != null && !last.cluster.id().equals(cluster.id());
    }

    void reconcile(Seen latest, Instant now) {
        if (!latest.equals(seen) || hasDrifted(now)) {
            seen = latest;
            applied = null;
            syncing.reset();
        }
        if (syncing.isDue(now)) {
            syncing.start(context.shared.lanes(), "secrets-" + latest.namespace, () -> sync(latest));
        }
    }

    /** Whether someone has removed, renamed or relabelled the cluster. */
    private boolean hasDrifted(Instant now) {
        Applied last = applied;
        return last != null
                && now.isAfter(last.at.plus(VIEW_LAG))
                && context.shared
                        .fleet()
                        .cluster(last.cluster.id())
                        .filter(known -> known.name().equals(last.cluster.name())
                                && known.labels().equals(last.cluster.labels()))
                        .isEmpty();
    }

    private boolean sync(Seen secret) {
        try {
            Secret content = context.shared
                    .api()
                    .read(
                            "get",
                            "secrets",
                            client -> client.secrets()
                                    .inNamespace(secret.namespace)
                                    .withName(secret.name)
                                    .get());
            return content == null || register(secret.source(), ClusterSecret.read(content, secret.source()));
        } catch (IllegalArgumentException | KubeconfigException e) {
            events.warning("InvalidSecret", String.valueOf(e.getMessage()));
        } catch (ClusterException e) {
            events.warning(
                    "ClusterUnreachable",
                    Gateways.textOf(e.reason().message(), e.reason().remedy()));
        } catch (Failure failure) {
            events.warning("ClusterRefused", Gateways.textOf(failure));
        }
        return false;
    }

    private boolean register(SecretSource source, ClusterSecret secret) {
        FleetView fleet = context.shared.fleet();
        // Labels decide what selects a cluster, so they must follow even while it cannot be reached.
        fleet.clusters().stream()
                .filter(known -> known.server().equals(secret.kubeconfig().server())
                        && SecretSource.of(known).equals(Optional.of(source)))
                .findFirst()
                .ifPresent(known -> update(
                        source,
                        known,
                        secret.name(),
                        secret.labelsWith(known.labels().get(VersionOwners.LABEL))));
        String id;
        Map<String, String> labels;
        try (ClusterApi api = context.clients.connect(secret.kubeconfig())) {
            id = api.clusterId();
            labels = secret.labelsWith(VersionOwners.ofNodes(api
                    .read(
                            "list",
                            "nodes",
                            client -> client.nodes()
                                    .list(new ListOptionsBuilder()
                                            .withLimit(NODES_TO_EXAMINE)
                                            .build()))
                    .getItems()
                    .stream()
                    .map(HasMetadata::getMetadata)
                    .toList()));
        }
        // The inventory identifies the cluster by itself, and would replace the one of this name if the two agreed.
        Optional<List<Cluster>> affected = fleet.readIfSynced(() -> fleet.clusters().stream()
                .filter(cluster -> cluster.id().equals(id) || cluster.name().equals(secret.name()))
                .toList());
        if (affected.isEmpty()) {
            return false;
        }
        Optional<Cluster> known = affected.get().stream()
                .filter(cluster -> cluster.id().equals(id))
                .findFirst();
        Optional<String> refusal = known.flatMap(cluster -> source.refusalToTake(cluster, context.exists))
                .or(() -> affected.get().stream()
                        .filter(cluster -> !cluster.id().equals(id))
                        .findFirst()
                        .map(cluster -> "another cluster in the inventory has the name " + cluster.name()));
        if (refusal.isPresent()) {
            events.warning("ClusterRefused", refusal.get());
            return false;
        }
        known.ifPresent(cluster -> update(source, cluster, secret.name(), labels));
        Cluster cluster = request(
                source,
                gateway -> gateway.add(
                        new AddClusterRequest(secret.name(), secret.kubeconfig().toJson(), labels, null)));
        applied = new Applied(cluster, Instant.now());
        String owner = labels.get(VersionOwners.LABEL);
        events.normal(
                "ClusterDiscovered",
                "Slipway follows this Secret as the cluster " + cluster.name()
                        + (owner == null ? "" : ", whose version is set by " + owner));
        return true;
    }

    private void update(SecretSource source, Cluster cluster, String name, Map<String, String> labels) {
        if (!cluster.name().equals(name) || !cluster.labels().equals(labels)) {
            List<String> stale = cluster.labels().keySet().stream()
                    .filter(key -> !labels.containsKey(key))
                    .toList();
            request(
                    source,
                    gateway -> gateway.update(cluster.id(), new UpdateClusterRequest(name, labels, stale, null)));
        }
    }

    private Cluster request(SecretSource source, Function<GatewayClient, Cluster> call) {
        Cluster cluster = context.shared.gateways().asAdmin("the Secret " + source + " describes it", call);
        context.shared.fleet().put(cluster);
        return cluster;
    }
}
