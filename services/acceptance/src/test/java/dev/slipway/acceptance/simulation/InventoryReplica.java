package dev.slipway.acceptance.simulation;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Policy;
import dev.slipway.inventory.fleet.Change;
import dev.slipway.inventory.fleet.Listing;
import dev.slipway.inventory.fleet.Sighting;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Publishes what a watch shows, through the production {@link Listing}. */
final class InventoryReplica extends Replica {
    private Listing listing;

    InventoryReplica(Installation home) {
        super(home, "inventory", List.of(Topic.CLUSTERS, Topic.NODES), List.of());
        listing = all(Topic.CLUSTERS, Cluster.class).stream()
                .findFirst()
                .map(cluster -> new Listing(cluster, all(Topic.NODES, Node.class)))
                .orElse(null);
    }

    @Override
    Replica successor() {
        return new InventoryReplica(home);
    }

    @Override
    void clusterChanged() {
        wakeIn(world.latency());
    }

    @Override
    void step() {
        boolean apiUp = world.kubelets.isApiUp();
        if (!home.listsCluster && listing != null) {
            listing = null;
            publish(List.of(), List.of(), () -> {});
        } else if (home.listsCluster && (apiUp || listing != null)) {
            Sighting sighting = apiUp
                    ? new Sighting.Seen(world.cluster.facts())
                    : new Sighting.Lost(unreachable().reason());
            Change change = Objects.requireNonNullElseGet(listing, this::blank).observe(sighting, scheduler.instant());
            if (!change.listing().equals(listing)) {
                listing = change.listing();
                publish(
                        Stream.<Document>concat(listing.nodes().stream(), Stream.of(listing.cluster()))
                                .toList(),
                        change.messages(),
                        () -> {});
            }
        }
    }

    private Listing blank() {
        return new Listing(
                new Cluster(
                        ModelCluster.ID,
                        "edge",
                        "https://edge.example",
                        Map.of(),
                        Policy.NONE,
                        NodeSummary.of(List.of()),
                        null,
                        scheduler.instant(),
                        0),
                List.of());
    }
}
