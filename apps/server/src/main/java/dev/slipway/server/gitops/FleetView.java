package dev.slipway.server.gitops;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageTypes;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.rollout.Rollout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A copy of the records that the watchers go by, which the gateway's change stream keeps current. It is thread-safe. */
public final class FleetView {
    private record Key(String type, String name) {}

    private final Map<Key, StateRecord> records = new HashMap<>();
    private final Map<Key, Map<String, StateRecord>> groups = new HashMap<>();
    private boolean synced;

    /** Forgets everything, because a new stream begins with a snapshot. */
    public synchronized void reset() {
        records.clear();
        groups.clear();
        synced = false;
    }

    /** Whether the snapshot is complete. Until then, a missing record proves nothing. */
    public synchronized boolean isSynced() {
        return synced;
    }

    /** Returns empty while the snapshot is incomplete. */
    public synchronized <T> Optional<T> readIfSynced(Supplier<T> query) {
        return synced ? Optional.of(query.get()) : Optional.empty();
    }

    public synchronized void apply(Change change) {
        switch (change) {
            case Change.Synced() -> synced = true;
            case Change.Deleted(String type, String key) -> remove(new Key(type, key));
            case Change.Published(StateRecord state) -> put(state);
            case Change.Published event -> {}
        }
    }

    /** Also takes the record from a response, which may be ahead of the stream or behind it. */
    public synchronized void put(StateRecord state) {
        Key group = groupOf(state);
        if (group == null) {
            return;
        }
        Key key = keyOf(state.getClass(), state.key());
        StateRecord known = records.get(key);
        if (known == null || revisionOf(state) >= revisionOf(known)) {
            remove(key);
            records.put(key, state);
            groups.computeIfAbsent(group, unused -> new TreeMap<>()).put(state.key(), state);
        }
    }

    public List<Cluster> clusters() {
        return group(Cluster.class, "");
    }

    public synchronized Optional<Cluster> cluster(String id) {
        return Optional.ofNullable((Cluster) records.get(keyOf(Cluster.class, id)));
    }

    /** Returns the rollouts with this name in any cluster, except those of campaigns. */
    public List<Rollout> rolloutsNamed(String name) {
        return group(Rollout.class, name);
    }

    public List<Rollout> rolloutsOf(Campaign campaign) {
        return group(Rollout.class, "/" + campaign.id());
    }

    public List<Campaign> campaignsNamed(String name) {
        return group(Campaign.class, name);
    }

    public List<UpgradePolicy> policiesNamed(String name) {
        return group(UpgradePolicy.class, name);
    }

    public List<PolicyCluster> clustersOf(UpgradePolicy policy) {
        return group(PolicyCluster.class, policy.name());
    }

    public List<CampaignMember> membershipsOf(Cluster cluster) {
        return group(CampaignMember.class, cluster.id());
    }

    private synchronized <T> List<T> group(Class<T> type, String name) {
        Map<String, StateRecord> group = groups.get(keyOf(type, name));
        return group == null
                ? List.of()
                : group.values().stream().map(type::cast).toList();
    }

    private void remove(Key key) {
        StateRecord gone = records.remove(key);
        if (gone != null) {
            groups.computeIfPresent(requireNonNull(groupOf(gone)), (unused, group) -> {
                group.remove(gone.key());
                return group.isEmpty() ? null : group;
            });
        }
    }

    /** Returns the key by which the record is looked up, or null if no watcher needs it. */
    private static @Nullable Key groupOf(StateRecord state) {
        String name = switch (state) {
            case Cluster cluster -> "";
            case Rollout rollout
            when rollout.requester().campaignId() != null ->
                "/" + rollout.requester().campaignId();
            case Rollout rollout -> rollout.spec().name();
            case Campaign campaign -> campaign.spec().name();
            case CampaignMember member -> member.clusterId();
            case UpgradePolicy policy -> policy.name();
            case PolicyCluster cluster -> cluster.policy();
            default -> null;
        };
        return name == null ? null : keyOf(state.getClass(), name);
    }

    private static long revisionOf(StateRecord state) {
        return switch (state) {
            case Cluster cluster -> cluster.revision();
            case Rollout rollout -> rollout.revision();
            case Campaign campaign -> campaign.revision();
            default -> 0;
        };
    }

    private static Key keyOf(Class<?> type, String name) {
        return new Key(MessageTypes.nameOf(type.asSubclass(StateRecord.class)), name);
    }
}
