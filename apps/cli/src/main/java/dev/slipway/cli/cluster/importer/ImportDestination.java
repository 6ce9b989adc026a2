package dev.slipway.cli.cluster.importer;

import dev.slipway.cli.view.ClusterView;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.UpdateClusterRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.CloneDetection;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Receives the clusters of an import. Implementations are thread-safe, and reject a cluster by throwing a {@link
 * Failure}.
 */
public sealed interface ImportDestination {
    sealed interface Answer {}

    /** The cluster was registered. The summary describes what was found in it. */
    record Registered(String id, String summary) implements Answer {}

    /** Nothing was changed, because the inventory has this cluster under another name. */
    record KnownAs(String name) implements Answer {}

    Answer register(AddClusterRequest request, Kubeconfig kubeconfig);

    void update(Cluster known, UpdateClusterRequest request);

    /**
     * Registers with the inventory. The inventory connects to each cluster itself, so the CLI does not need to reach
     * them.
     */
    record Inventory(GatewayClient gateway) implements ImportDestination {
        @Override
        public void update(Cluster known, UpdateClusterRequest request) {
            gateway.update(known.id(), request);
        }

        @Override
        public Answer register(AddClusterRequest request, Kubeconfig kubeconfig) {
            try {
                Cluster cluster = gateway.add(request);
                return new Registered(cluster.id(), ClusterView.summary(cluster));
            } catch (Failure refusal) {
                return refusal.reason()
                        .filter(reason -> reason.code() == ReasonCode.ALREADY_ADDED)
                        .flatMap(reason -> reason.objects().stream().findFirst())
                        .map(known -> new KnownAs(known.name()))
                        .orElseThrow(() -> refusal);
            }
        }
    }

    /** Answers as the inventory would, by connecting to each cluster from the CLI. */
    final class DryRun implements ImportDestination {
        private record Listed(String name, String server, Supplier<List<Node>> nodes) {}

        private final Function<Kubeconfig, LocalClusterReader.ClusterIdentity> identify;
        private final Map<String, String> idsByName = new HashMap<>();
        private final Map<String, Listed> byId = new ConcurrentHashMap<>();

        /** {@code nodesOf} returns the inventory's nodes for a cluster id. */
        public DryRun(
                List<Cluster> known,
                Function<String, List<Node>> nodesOf,
                Function<Kubeconfig, LocalClusterReader.ClusterIdentity> identify) {
            this.identify = identify;
            for (Cluster cluster : known) {
                idsByName.put(cluster.name(), cluster.id());
                byId.put(cluster.id(), new Listed(cluster.name(), cluster.server(), () -> nodesOf.apply(cluster.id())));
            }
        }

        @Override
        public void update(Cluster known, UpdateClusterRequest request) {}

        @Override
        public Answer register(AddClusterRequest request, Kubeconfig kubeconfig) {
            LocalClusterReader.ClusterIdentity seen = identify.apply(kubeconfig);
            String id = seen.id();
            String holder = idsByName.getOrDefault(request.name(), id);
            if (!holder.equals(id)) {
                throw Failure.badInput(
                                "the name " + request.name() + " belongs to another cluster, whose id is " + holder)
                        .withRemedy("choose another name, or remove that cluster first");
            }
            Listed listed =
                    byId.computeIfAbsent(id, unused -> new Listed(request.name(), kubeconfig.server(), seen::nodes));
            if (!listed.server.equals(kubeconfig.server())) {
                CloneDetection.refusal(listed.name, listed.nodes.get(), seen.nodes())
                        .ifPresent(clone -> {
                            throw Failure.of(clone);
                        });
            }
            return listed.name.equals(request.name())
                    ? new Registered(id, "answers at " + kubeconfig.server())
                    : new KnownAs(listed.name);
        }
    }
}
