package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rules.DeniedVersion;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The queries of {@link FleetQueries} for the rules that bind all work. Every caller sees the settings and the denied versions. */
public final class RuleQueries {
    private final FleetStore store;
    private final FleetQueries fleet;

    RuleQueries(FleetStore store, FleetQueries fleet) {
        this.store = store;
        this.fleet = fleet;
    }

    /** Leaves out the freezes and slots that concern none of the caller's clusters. */
    public FleetRules all() {
        return FleetRules.of(Stream.<Stream<? extends StateRecord>>of(
                        store.freezes.all().filter(this::isVisible),
                        store.deniedVersions.all(),
                        store.settings.all(),
                        store.slots.all().filter(slot -> fleet.isClusterVisible(slot.clusterId())))
                .<StateRecord>flatMap(records -> records)
                .toList());
    }

    public FleetSettings settings() {
        return store.settings.all().findFirst().orElse(FleetSettings.NONE);
    }

    /** Returns the freezes that are in force, oldest first. */
    public List<FleetFreeze> activeFreezes(Instant now) {
        return store.unliftedFreezes
                .all()
                .filter(freeze -> freeze.isActiveAt(now) && isVisible(freeze))
                .sorted(Comparator.comparing(FleetFreeze::createdAt))
                .toList();
    }

    public Optional<FleetFreeze> freezeWithId(String id) {
        return store.freezesById.at(id).filter(this::isVisible).findFirst();
    }

    public FleetFreeze freeze(String id) {
        return freezeWithId(id)
                .orElseThrow(() -> new ApiRefusal(Reason.of(
                                ReasonCode.RULE_NOT_FOUND, "no freeze has the id '" + MessageText.excerpt(id, 70) + "'")
                        .withRemedy("see the known ones with: slipway freeze list")));
    }

    /** Returns the denial that names exactly this version. */
    public Optional<DeniedVersion> denialNaming(Version version) {
        return store.deniedVersions
                .all()
                .filter(denied -> denied.version().equals(version))
                .findFirst();
    }

    /** Whether the freeze lies within the caller's selector, or matches one of these labels of the caller's clusters. */
    boolean concerns(FleetFreeze freeze, Stream<Map<String, String>> labels) {
        Selector frozen = freeze.spec().clusters();
        return fleet.reachesAllOf(frozen) || labels.anyMatch(frozen::matches);
    }

    private boolean isVisible(FleetFreeze freeze) {
        return concerns(freeze, fleet.clustersAfter("").map(Cluster::labels));
    }
}
