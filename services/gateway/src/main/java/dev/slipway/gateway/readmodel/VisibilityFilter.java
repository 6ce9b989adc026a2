package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tracks which clusters and campaigns a caller may see, as of the last change that it was given. */
final class VisibilityFilter {
    /** Says that a cluster or a campaign has become visible or invisible. */
    record VisibilityChange(String owner, boolean appeared) {}

    private final FleetQueries fleet;
    private final SharedRecordFilter shared;
    private final Set<String> owners = new HashSet<>();

    VisibilityFilter(FleetStore store, FleetQueries fleet) {
        this.fleet = fleet;
        this.shared = new SharedRecordFilter(store, fleet);
        if (fleet.isLimited()) {
            fleet.clusters().forEach(cluster -> owners.add(cluster.id()));
            fleet.campaigns().all().forEach(campaign -> owners.add(campaign.id()));
        }
    }

    boolean isVisible(Message message) {
        if (!fleet.isLimited() || shared.isVisible(message)) {
            return true;
        }
        if (message instanceof Event event) {
            EventContext about = event.about();
            return owners.contains(about.clusterId() != null ? about.clusterId() : about.campaignId());
        }
        return message instanceof StateRecord && owners.contains(message.partitionKey());
    }

    /** Updates the visibility after this record was stored or removed, and returns the differences. */
    List<VisibilityChange> update(Message changed) {
        List<VisibilityChange> changes = new ArrayList<>();
        if (!fleet.isLimited()) {
            return changes;
        }
        if (changed instanceof Campaign campaign) {
            setVisible(campaign.id(), fleet.campaigns().at(campaign.id(), 0).isPresent(), changes);
        } else if (changed instanceof Cluster cluster
                && setVisible(cluster.id(), fleet.isClusterVisible(cluster.id()), changes)) {
            Set<String> visibleCampaigns =
                    fleet.campaigns().after("").map(Campaign::id).collect(Collectors.toSet());
            Stream.concat(owners.stream().filter(Campaign::isId), visibleCampaigns.stream())
                    .toList()
                    .forEach(id -> setVisible(id, visibleCampaigns.contains(id), changes));
        }
        return changes;
    }

    /** Whether {@link #updateShared} reports the changes of this record. */
    boolean tracksAsShared(Message message) {
        return fleet.isLimited() && SharedRecordFilter.isShared(message);
    }

    /** Returns the changes to the rules and policies that a limited caller sees after this change. */
    Map<StateRecord, Change> updateShared(Message changed, Change change) {
        return fleet.isLimited() ? shared.update(changed, change instanceof Change.Deleted) : Map.of();
    }

    private boolean setVisible(String owner, boolean isVisible, List<VisibilityChange> changes) {
        return (isVisible ? owners.add(owner) : owners.remove(owner))
                && changes.add(new VisibilityChange(owner, isVisible));
    }
}
