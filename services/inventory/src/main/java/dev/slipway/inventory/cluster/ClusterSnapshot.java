package dev.slipway.inventory.cluster;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Platform;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeSummary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A cluster and its nodes as they are published. */
public record ClusterSnapshot(Cluster cluster, List<Node> nodes) {

    /** What a cluster's owner configures, as opposed to what is observed. */
    record Profile(String name, String server, Map<String, String> labels, Policy policy) {}

    public ClusterSnapshot {
        nodes = nodes.stream().sorted(Comparator.comparing(Node::name)).toList();
    }

    /**
     * Revisions start at the current time in milliseconds. If they started at 1 whenever a cluster is added, its old
     * record's revision sum could match its new nodes, and be mistaken for their summary.
     */
    static ClusterSnapshot first(String id, Profile profile, List<Node> seen, Instant now) {
        long revision = now.toEpochMilli();
        List<Node> nodes =
                seen.stream().map(node -> node.withRevision(revision)).toList();
        return new ClusterSnapshot(describe(id, profile, nodes, null, null, now, revision), nodes);
    }

    /** Applies what the watch shows, and keeps the token's warning as it is. */
    public InventoryDecision observe(NodeWatchState watchState, Instant now) {
        return observe(watchState, cluster.tokenWarning(), now);
    }

    /** Applies what the watch shows. While the watch is down, the nodes stay as they were last seen. */
    public InventoryDecision observe(NodeWatchState watchState, @Nullable Reason tokenWarning, Instant now) {
        ClusterSnapshot next = switch (watchState) {
            case NodeWatchState.Pending() -> revise(profile(), nodes, cluster.problem(), tokenWarning);
            case NodeWatchState.Seen(List<Node> seen) -> revise(profile(), seen, null, tokenWarning);
            case NodeWatchState.Lost(Reason reason) ->
                revise(profile(), nodes, Wait.after(cluster.problem(), reason, now), tokenWarning);
        };
        List<Message> changes = new ArrayList<>(connectionEvents(next, now));
        if (tokenWarning != null && cluster.tokenWarning() == null) {
            changes.add(new Event.ClusterCredentialsExpiring(
                    next.about(Requester.SLIPWAY, now),
                    "Slipway will lose access to " + cluster.name() + ": " + tokenWarning.message(),
                    tokenWarning));
        }
        if (next.cluster.revision() != cluster.revision()) {
            changes.addAll(BudgetSnapshotEvents.between(this, next, now));
            changes.addAll(VersionEvents.between(this, next, now));
        }
        return new InventoryDecision(next, changes);
    }

    Profile profile() {
        return new Profile(cluster.name(), cluster.server(), cluster.labels(), cluster.policy());
    }

    /**
     * Returns this snapshot if nothing differs. Otherwise it returns the next revision, which only the changed nodes
     * get.
     */
    ClusterSnapshot revise(Profile profile, List<Node> seen, @Nullable Wait problem) {
        return revise(profile, seen, problem, cluster.tokenWarning());
    }

    private ClusterSnapshot revise(
            Profile profile, List<Node> seen, @Nullable Wait problem, @Nullable Reason tokenWarning) {
        long next = cluster.revision() + 1;
        Map<String, Node> known = nodes.stream().collect(Collectors.toMap(Node::name, node -> node));
        List<Node> revised = seen.stream()
                .map(node -> {
                    Node before = known.get(node.name());
                    return before != null && before.equals(node.withRevision(before.revision()))
                            ? before
                            : node.withRevision(next);
                })
                .toList();
        boolean sameNodes =
                revised.size() == nodes.size() && revised.stream().noneMatch(node -> node.revision() == next);
        if (sameNodes
                && profile.equals(profile())
                && Objects.equals(problem, cluster.problem())
                && Objects.equals(tokenWarning, cluster.tokenWarning())) {
            return this;
        }
        return new ClusterSnapshot(
                describe(cluster.id(), profile, revised, problem, tokenWarning, cluster.addedAt(), next), revised);
    }

    /** An outage gets one event for each kind of cause, even if the wording of the cause varies. */
    List<Message> connectionEvents(ClusterSnapshot next, Instant now) {
        Wait before = cluster.problem();
        Wait after = next.cluster.problem();
        EventContext about = next.about(Requester.SLIPWAY, now);
        if (after == null) {
            return before == null
                    ? List.of()
                    : List.of(new Event.ClusterConnected(
                            about, "the nodes of " + about.subject() + " can be watched again"));
        }
        if (before != null && before.reason().hasSameCause(after.reason())) {
            return List.of();
        }
        String message = "the nodes of " + about.subject() + " cannot be watched: "
                + after.reason().message();
        return List.of(new Event.ClusterDisconnected(about, message, after.reason()));
    }

    EventContext about(Requester requester, Instant now) {
        return EventContext.cluster(now, cluster.id(), cluster.name(), requester);
    }

    private static Cluster describe(
            String id,
            Profile profile,
            List<Node> nodes,
            @Nullable Wait problem,
            @Nullable Reason tokenWarning,
            Instant addedAt,
            long revision) {
        return new Cluster(
                id,
                profile.name(),
                profile.server(),
                profile.labels(),
                profile.policy(),
                NodeSummary.of(nodes),
                problem,
                addedAt,
                revision,
                Platform.of(nodes),
                tokenWarning);
    }
}
