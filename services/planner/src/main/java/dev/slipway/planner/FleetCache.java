package dev.slipway.planner;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Datastore;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.runtime.kafka.DecodedRecord;
import dev.slipway.runtime.kafka.KafkaConnection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;

/**
 * Caches the whole fleet's clusters and rollouts, and which clusters use SQLite, for this replica's campaigns. Each
 * topic is read only once a campaign needs it, so a planner without campaigns pays nothing, and a long history does not
 * delay a campaign's acceptance.
 */
final class FleetCache {
    private final KafkaConnection kafka;
    private final Map<String, Cluster> clusters = new ConcurrentHashMap<>();
    private final Map<String, Rollout> rollouts = new ConcurrentHashMap<>();

    /** Why each failed node of a rollout failed, by the node's key, which begins with its rollout's. */
    private final NavigableMap<String, Reason> nodeFailures = new ConcurrentSkipListMap<>();

    /** The key of the server Node of each cluster that uses SQLite, by cluster id. Such a cluster has only one server. */
    private final Map<String, String> sqliteServers = new ConcurrentHashMap<>();

    private final Set<Topic> followed = ConcurrentHashMap.newKeySet();
    private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();

    private final Map<Topic, Lock> loadLocks = new ConcurrentHashMap<>();

    FleetCache(KafkaConnection kafka) {
        this.kafka = kafka;
    }

    /** Returns the clusters by id. */
    Map<String, Cluster> clusters() {
        follow(Topic.CLUSTERS);
        return Map.copyOf(clusters);
    }

    Optional<Rollout> rollout(String key) {
        follow(Topic.ROLLOUTS);
        return Optional.ofNullable(rollouts.get(key));
    }

    Set<String> busyClusters() {
        follow(Topic.ROLLOUTS);
        return rollouts.values().stream()
                .filter(rollout -> !rollout.state().isFinished())
                .map(Rollout::clusterId)
                .collect(Collectors.toSet());
    }

    /** A rollout's nodes are written before it, so this is at least as new as the rollout. */
    Optional<Reason> firstNodeFailure(Rollout rollout) {
        String prefix = rollout.key() + "/";
        return Optional.ofNullable(nodeFailures.ceilingEntry(prefix))
                .filter(entry -> entry.getKey().startsWith(prefix))
                .map(Map.Entry::getValue);
    }

    boolean usesSqlite(String clusterId) {
        follow(Topic.NODES);
        return sqliteServers.containsKey(clusterId);
    }

    /** The listener runs after each change, on the thread that consumes the topic. */
    void addListener(Runnable listener) {
        listeners.add(listener);
    }

    void removeListener(Runnable listener) {
        listeners.remove(listener);
    }

    /** Starts to consume the topic, and blocks until its existing records have been read. */
    private void follow(Topic topic) {
        if (followed.contains(topic)) {
            return;
        }
        Lock lock = loadLocks.computeIfAbsent(topic, unused -> new ReentrantLock());
        lock.lock();
        try {
            if (!followed.contains(topic)) {
                kafka.follow(Set.of(topic), this::apply);
                followed.add(topic);
            }
        } finally {
            lock.unlock();
        }
    }

    private void apply(List<DecodedRecord> entries) {
        boolean changed = false;
        for (DecodedRecord entry : entries) {
            changed |= switch (entry) {
                case DecodedRecord.Value(Cluster cluster) -> !cluster.equals(clusters.put(cluster.key(), cluster));
                case DecodedRecord.Value(Rollout rollout) -> !rollout.equals(rollouts.put(rollout.key(), rollout));
                case DecodedRecord.Value(RolloutNode node) -> recordFailure(node);
                case DecodedRecord.Value(Node node) ->
                    node.datastore() == Datastore.SQLITE
                            ? sqliteServers.put(node.clusterId(), node.key()) == null
                            : sqliteServers.remove(node.clusterId(), node.key());
                case DecodedRecord.Tombstone gone
                when gone.topic() == Topic.NODES -> sqliteServers.values().remove(gone.key());
                case DecodedRecord.Tombstone gone ->
                    (gone.topic() == Topic.CLUSTERS ? clusters : rollouts).remove(gone.key()) != null
                            || nodeFailures.remove(gone.key()) != null;
                default -> false;
            };
        }
        if (changed) {
            listeners.forEach(Runnable::run);
        }
    }

    private boolean recordFailure(RolloutNode node) {
        Reason cause = node.cause();
        return (node.state() == RolloutNode.State.FAILED && cause != null)
                ? !cause.equals(nodeFailures.put(node.key(), cause))
                : nodeFailures.remove(node.key()) != null;
    }
}
