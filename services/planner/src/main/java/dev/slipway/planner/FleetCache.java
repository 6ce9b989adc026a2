package dev.slipway.planner;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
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
import java.util.stream.Collectors;

/**
 * Caches the whole fleet's clusters, rollouts and campaigns, and which clusters use SQLite, for this replica's campaigns and policies. Each topic is read only once one of them needs it, so a planner without any pays nothing, and a long history does not
 * delay a campaign's acceptance.
 */
final class FleetCache {
    private final LazyFollower topics;
    private final Map<String, Cluster> clusters = new ConcurrentHashMap<>();
    private final NavigableMap<String, Rollout> rollouts = new ConcurrentSkipListMap<>();
    private final Map<String, Campaign> campaigns = new ConcurrentHashMap<>();
    private final NavigableMap<String, CampaignMember> members = new ConcurrentSkipListMap<>();

    /** Why each failed node of a rollout failed, by the node's key, which begins with its rollout's. */
    private final NavigableMap<String, Reason> nodeFailures = new ConcurrentSkipListMap<>();

    /** The key of the server Node of each cluster that uses SQLite, by cluster id. Such a cluster has only one server. */
    private final Map<String, String> sqliteServers = new ConcurrentHashMap<>();

    private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();

    FleetCache(KafkaConnection kafka) {
        this.topics = new LazyFollower(kafka, this::apply);
    }

    /** Returns the clusters by id. */
    Map<String, Cluster> clusters() {
        topics.follow(Topic.CLUSTERS);
        return Map.copyOf(clusters);
    }

    Optional<Rollout> rollout(String key) {
        topics.follow(Topic.ROLLOUTS);
        return Optional.ofNullable(rollouts.get(key));
    }

    List<Rollout> rolloutsOf(String clusterId) {
        topics.follow(Topic.ROLLOUTS);
        return under(clusterId, rollouts);
    }

    /** A campaign's members are written before it, so they are at least as new as the campaign. */
    Optional<CampaignDetail> campaign(String id) {
        topics.follow(Topic.CAMPAIGNS);
        return Optional.ofNullable(campaigns.get(id)).map(campaign -> new CampaignDetail(campaign, under(id, members)));
    }

    Set<String> busyClusters() {
        topics.follow(Topic.ROLLOUTS);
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
        topics.follow(Topic.NODES);
        return sqliteServers.containsKey(clusterId);
    }

    /** The listener runs after each change, on the thread that consumes the topic. */
    void addListener(Runnable listener) {
        listeners.add(listener);
    }

    void removeListener(Runnable listener) {
        listeners.remove(listener);
    }

    private void apply(List<DecodedRecord> entries) {
        boolean changed = false;
        for (DecodedRecord entry : entries) {
            changed |= switch (entry) {
                case DecodedRecord.Value(Cluster cluster) -> !cluster.equals(clusters.put(cluster.key(), cluster));
                case DecodedRecord.Value(Rollout rollout) -> !rollout.equals(rollouts.put(rollout.key(), rollout));
                case DecodedRecord.Value(Campaign campaign) ->
                    !campaign.equals(campaigns.put(campaign.key(), campaign));
                case DecodedRecord.Value(CampaignMember member) -> !member.equals(members.put(member.key(), member));
                case DecodedRecord.Tombstone gone
                when gone.topic() == Topic.CAMPAIGNS -> members.remove(gone.key()) != null;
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

    private static <T> List<T> under(String owner, NavigableMap<String, T> records) {
        return List.copyOf(
                records.subMap(owner + "/", owner + "/" + Character.MAX_VALUE).values());
    }
}
