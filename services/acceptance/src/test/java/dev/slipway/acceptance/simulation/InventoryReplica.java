package dev.slipway.acceptance.simulation;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.internal.Command;
import dev.slipway.contracts.internal.InventoryCommand;
import dev.slipway.contracts.internal.Sealed;
import dev.slipway.inventory.fleet.Change;
import dev.slipway.inventory.fleet.Commands;
import dev.slipway.inventory.fleet.Listing;
import dev.slipway.inventory.fleet.Sighting;
import java.time.Instant;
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
        Instant now = scheduler.instant();
        Sighting sighting = world.kubelets.isApiUp()
                ? new Sighting.Seen(world.cluster.facts())
                : new Sighting.Lost(unreachable().reason());
        Command.Header header = new Command.Header(name + now, Requester.SLIPWAY, now.plusSeconds(1));
        if (listing != null) {
            apply(
                    home.listsCluster
                            ? listing.observe(sighting, now)
                            : Commands.remove(
                                    listing, new InventoryCommand.RemoveCluster(header, ModelCluster.ID), now));
        } else if (home.listsCluster) {
            var register = new InventoryCommand.RegisterCluster(
                    header, ModelCluster.ID, "edge", new Sealed("key", ""), Map.of(), null);
            apply(Commands.register(null, register, () -> "https://edge.example", true, sighting, now));
        }
    }

    private void apply(Change change) {
        if (!Objects.equals(change.listing(), listing)) {
            listing = change.listing();
            publish(
                    listing == null
                            ? List.of()
                            : Stream.<Document>concat(listing.nodes().stream(), Stream.of(listing.cluster()))
                                    .toList(),
                    change.messages(),
                    () -> {});
        }
    }
}
