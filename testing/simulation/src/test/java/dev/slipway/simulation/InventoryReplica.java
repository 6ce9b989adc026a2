package dev.slipway.simulation;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.inventory.cluster.ClusterSnapshot;
import dev.slipway.inventory.cluster.InventoryCommandHandler;
import dev.slipway.inventory.cluster.InventoryDecision;
import dev.slipway.inventory.cluster.NodeWatchState;
import dev.slipway.protocol.Ciphertext;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.InventoryCommand;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Publishes the modelled cluster's Nodes through the production {@link ClusterSnapshot}. */
final class InventoryReplica extends Replica {
    private ClusterSnapshot snapshot;

    InventoryReplica(ModelInstallation installation) {
        super(installation, "inventory", List.of(Topic.CLUSTERS, Topic.NODES), List.of());
        snapshot = all(Topic.CLUSTERS, Cluster.class).stream()
                .findFirst()
                .map(cluster -> new ClusterSnapshot(cluster, all(Topic.NODES, Node.class)))
                .orElse(null);
    }

    @Override
    Replica successor() {
        return new InventoryReplica(installation);
    }

    @Override
    void clusterChanged() {
        wakeIn(world.latency());
    }

    @Override
    void step() {
        Instant now = scheduler.instant();
        NodeWatchState watchState = world.kubelets.isApiUp()
                ? new NodeWatchState.Seen(world.cluster.facts())
                : new NodeWatchState.Lost(unreachable().reason());
        Command.Header header = new Command.Header(name + now, Requester.SLIPWAY, now.plusSeconds(1));
        if (snapshot != null) {
            apply(
                    installation.listsCluster
                            ? snapshot.observe(watchState, now)
                            : InventoryCommandHandler.remove(
                                    snapshot, new InventoryCommand.RemoveCluster(header, ModelCluster.ID), now));
        } else if (installation.listsCluster) {
            var register = new InventoryCommand.RegisterCluster(
                    header, ModelCluster.ID, "edge", new Ciphertext("key", ""), Map.of(), null);
            apply(InventoryCommandHandler.register(
                    null, register, () -> "https://edge.example", true, watchState, now));
        }
    }

    private void apply(InventoryDecision change) {
        if (!Objects.equals(change.snapshot(), snapshot)) {
            snapshot = change.snapshot();
            publish(
                    snapshot == null
                            ? List.of()
                            : Stream.<StateRecord>concat(snapshot.nodes().stream(), Stream.of(snapshot.cluster()))
                                    .toList(),
                    change.messages(),
                    () -> {});
        }
    }
}
