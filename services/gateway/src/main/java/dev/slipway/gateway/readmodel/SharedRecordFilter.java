package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.rules.DeniedVersion;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.Slot;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Tracks which records of the rules and the policies a limited caller may see, as of the last change that it was given. */
final class SharedRecordFilter {
    private final FleetStore store;
    private final FleetQueries fleet;
    private final Map<String, Map<String, String>> labelsByCluster = new HashMap<>();
    private final Map<String, StateRecord> shown = new HashMap<>();

    SharedRecordFilter(FleetStore store, FleetQueries fleet) {
        this.store = store;
        this.fleet = fleet;
        if (fleet.isLimited()) {
            fleet.clusters().forEach(cluster -> labelsByCluster.put(cluster.id(), cluster.labels()));
            store.sharedRecords().filter(this::maySee).forEach(record -> shown.put(record.key(), record));
        }
    }

    static boolean isShared(Message message) {
        return message instanceof StateRecord
                && (message.partitionKey().equals(FleetRules.OWNER)
                        || message.partitionKey().equals(UpgradePolicy.OWNER));
    }

    /** Does not read the store. An event is judged by itself, because it may arrive before its record. */
    boolean isVisible(Message message) {
        return switch (message) {
            case StateRecord record -> shown.containsKey(record.key());
            case Event.FreezeAdded added -> maySee(added.freeze());
            case Event.FreezeLifted lifted -> maySee(lifted.freeze());
            default ->
                message instanceof Event.VersionDenied
                        || message instanceof Event.VersionAllowed
                        || message instanceof Event.FleetSettingsChanged;
        };
    }

    /** Returns what the caller must be told after this record was stored or deleted. */
    Map<StateRecord, Change> update(Message changed, boolean deleted) {
        Map<StateRecord, Change> changes = new LinkedHashMap<>();
        if (changed instanceof Cluster cluster) {
            Map<String, String> labels =
                    fleet.clusterWithId(cluster.id()).map(Cluster::labels).orElse(null);
            Map<String, String> before =
                    labels == null ? labelsByCluster.remove(cluster.id()) : labelsByCluster.put(cluster.id(), labels);
            if (!Objects.equals(before, labels)) {
                store.sharedRecords().forEach(record -> show(record, maySee(record), changes));
            }
        } else if (changed instanceof StateRecord record && isShared(record)) {
            show(record, !deleted && maySee(record), changes);
            if (record instanceof PolicyCluster && !changes.isEmpty()) {
                store.policies.all().forEach(policy -> show(policy, maySee(policy), changes));
            }
        }
        return changes;
    }

    private void show(StateRecord record, boolean visible, Map<StateRecord, Change> changes) {
        if (visible && !record.equals(shown.put(record.key(), record))) {
            changes.put(record, new Change.Published(record));
        } else if (!visible && shown.remove(record.key()) != null) {
            changes.put(record, Change.Deleted.of(record));
        }
    }

    /** A channel's history is hidden, because its URL may come from a policy that the caller cannot see. */
    private boolean maySee(StateRecord record) {
        return switch (record) {
            case FleetFreeze freeze -> fleet.rules().concerns(freeze, labelsByCluster.values().stream());
            case Slot slot -> labelsByCluster.containsKey(slot.clusterId());
            case PolicyCluster standing -> labelsByCluster.containsKey(standing.clusterId());
            case UpgradePolicy policy -> fleet.policies().isVisible(policy);
            default -> record instanceof DeniedVersion || record instanceof FleetSettings;
        };
    }
}
