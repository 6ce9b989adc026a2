package dev.slipway.inventory.cluster;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.BudgetSnapshot;
import dev.slipway.contracts.event.ClusterRevision;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Node;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Publishes an event for each change that affects the node budget. Compacted topics lose their history, and an audit
 * needs it.
 */
final class BudgetSnapshotEvents {

    private BudgetSnapshotEvents() {}

    /** Returns one event, or none if the budget snapshot is unchanged. */
    static List<Message> between(@Nullable ClusterSnapshot before, ClusterSnapshot after, Instant now) {
        BudgetSnapshot budgetSnapshot = BudgetSnapshot.of(after.cluster(), after.nodes());
        if (before != null && budgetSnapshot.equals(BudgetSnapshot.of(before.cluster(), before.nodes()))) {
            return List.of();
        }
        SortedMap<String, String> changes = before == null ? new TreeMap<>() : describeChanges(before, after);
        String message = changes.isEmpty() ? summary(after.cluster()) : MessageText.list(List.copyOf(changes.values()));
        List<String> changed =
                changes.keySet().stream().limit(BudgetSnapshot.MAX_NODES).toList();
        EventContext about = after.about(Requester.SLIPWAY, now);
        return List.of(new Event.ClusterObserved(
                about, message, ClusterRevision.of(after.cluster()), budgetSnapshot, changed));
    }

    /** Returns a phrase for each node that changed, by node name. */
    private static SortedMap<String, String> describeChanges(ClusterSnapshot before, ClusterSnapshot after) {
        Map<String, BudgetSnapshot.NodeConditions> known = new HashMap<>();
        before.nodes().forEach(node -> known.put(node.name(), BudgetSnapshot.NodeConditions.of(node)));
        SortedMap<String, String> changes = new TreeMap<>();
        for (Node node : after.nodes()) {
            if (!BudgetSnapshot.NodeConditions.of(node).equals(known.remove(node.name()))) {
                changes.put(node.name(), node.name() + " " + condition(node));
            }
        }
        known.keySet().forEach(name -> changes.put(name, name + " is gone"));
        return changes;
    }

    private static String condition(Node node) {
        String health = node.healthProblem().orElse("is Ready");
        if (node.hasOpenMark()) {
            return health + " under a drain token";
        }
        return node.cordoned() ? health + " behind a cordon" : health;
    }

    private static String summary(Cluster cluster) {
        Concurrency most = cluster.policy().maxWorkersOut();
        return cluster.name() + (cluster.problem() == null ? " has " : " was last seen with ")
                + cluster.nodes().ready() + " of "
                + MessageText.count(cluster.nodes().total(), "node") + " Ready"
                + (most == null ? "" : ", and a limit of " + most + " on workers out");
    }
}
