package dev.slipway.audit;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.BudgetSnapshot;
import dev.slipway.contracts.event.BudgetSnapshot.NodeConditions;
import dev.slipway.contracts.event.ClusterRevision;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.EtcdVoterStatus;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Builds the events of a cluster with the etcd members s1 to s3, the API server cp, and ten workers. */
final class EventHistory {

    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    final List<Event> events = new ArrayList<>();
    Policy policy = Policy.NONE;
    boolean watched = true;
    int omitted;
    ClusterRevision revision = new ClusterRevision(START, 0);

    private final String cluster;
    private final Map<String, NodeConditions> nodes = new TreeMap<>();

    EventHistory(String cluster) {
        this.cluster = cluster;
        Stream.of("s1", "s2", "s3", "cp").forEach(name -> nodes.put(name, standing(name, true, null, false, null)));
        observe();
    }

    EventHistory observe() {
        revision = new ClusterRevision(revision.addedAt(), revision.revision() + 1);
        return add(new Event.ClusterObserved(
                about(null),
                "",
                revision,
                new BudgetSnapshot(watched, policy, 10, List.copyOf(nodes.values()), omitted),
                List.of()));
    }

    EventHistory down(String name) {
        return putNode(standing(name, false, null, false, null));
    }

    EventHistory voter(String name, EtcdVoterStatus voter) {
        return putNode(standing(name, true, voter, false, null));
    }

    EventHistory cordoned(String name) {
        return putNode(standing(name, true, null, true, null));
    }

    EventHistory marked(String name, String token) {
        return putNode(standing(name, true, null, true, token));
    }

    EventHistory healthy(String name) {
        return putNode(standing(name, true, null, false, null));
    }

    EventHistory start(String concurrency) {
        return start(concurrency, false, Rollout.Baseline.NONE);
    }

    EventHistory start(String concurrency, boolean skipUnready, Rollout.Baseline claimed) {
        var spec = RolloutSpec.builder(new Action.Upgrade(Version.parse("v1.33.7+k3s1"), null))
                .workerConcurrency(Concurrency.parse(concurrency))
                .skipUnready(skipUnready)
                .nodeTimeout(Duration.ofMinutes(1))
                .build();
        return add(new Event.RolloutStarted(about(null), "", spec, claimed, revision));
    }

    EventHistory grant(String... names) {
        Stream.of(names).forEach(name -> grantOn(revision, name));
        return this;
    }

    /** The figures that the planner records in the grant always claim that it is within the node budget. */
    EventHistory grantOn(ClusterRevision decidedOn, String name) {
        return add(new Event.TokenGranted(about(name), "", "t-" + name, 1, 99, List.of(name), decidedOn));
    }

    EventHistory release(String name) {
        return add(new Event.TokenReleased(about(name), "", "t-" + name, TokenOutcome.VERIFIED));
    }

    EventHistory skip(String name, ReasonCode why) {
        return add(new Event.NodeSkipped(about(name), "", Reason.of(why, "")));
    }

    EventHistory add(Event event) {
        events.add(event);
        return this;
    }

    /** Each event is a second after the last. */
    EventContext about(String node) {
        return new EventContext(
                START.plusSeconds(events.size()), cluster, cluster, null, "r-1", node, Requester.SLIPWAY);
    }

    private EventHistory putNode(NodeConditions node) {
        nodes.put(node.name(), node);
        return observe();
    }

    private static NodeConditions standing(
            String name, boolean ready, EtcdVoterStatus voter, boolean cordoned, String token) {
        List<NodeRole> roles = name.startsWith("s")
                ? List.of(NodeRole.ETCD)
                : name.equals("cp") ? List.of(NodeRole.CONTROL_PLANE) : List.of();
        return new NodeConditions(name, roles, ready, voter, cordoned, token);
    }

    /** Adds the grant of a hold, which names no rollout. */
    EventHistory hold(String name) {
        EventContext about =
                new EventContext(about(name).at(), cluster, cluster, null, null, "h-" + name, name, Requester.SLIPWAY);
        return add(new Event.TokenGranted(about, "", "t-" + name, 1, 99, List.of(name), revision));
    }
}
