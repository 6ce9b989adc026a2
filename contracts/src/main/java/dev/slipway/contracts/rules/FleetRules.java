package dev.slipway.contracts.rules;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.VersionRules;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules that bind all work in an installation, and the slots that are taken under its limits.
 *
 * @param freezes includes those that have ended recently
 */
public record FleetRules(
        List<FleetFreeze> freezes, List<DeniedVersion> deniedVersions, FleetSettings settings, List<Slot> slots) {
    /** The partition key of these records, which one reconciler of the planner owns. */
    public static final String OWNER = "rules";

    public static final FleetRules NONE = new FleetRules(List.of(), List.of(), FleetSettings.NONE, List.of());

    public FleetRules {
        freezes = List.copyOf(freezes);
        deniedVersions = List.copyOf(deniedVersions);
        slots = List.copyOf(slots);
    }

    /** Picks the rules out of any state records. */
    public static FleetRules of(Collection<? extends StateRecord> records) {
        return new FleetRules(
                ofType(FleetFreeze.class, records)
                        .sorted(Comparator.comparing(FleetFreeze::createdAt).thenComparing(FleetFreeze::id))
                        .toList(),
                ofType(DeniedVersion.class, records).toList(),
                ofType(FleetSettings.class, records).findFirst().orElse(FleetSettings.NONE),
                ofType(Slot.class, records).toList());
    }

    public List<StateRecord> records() {
        return Stream.of(
                        freezes.stream(),
                        deniedVersions.stream(),
                        Stream.of(settings).filter(given -> !given.equals(FleetSettings.NONE)),
                        slots.stream())
                .<StateRecord>flatMap(Function.identity())
                .toList();
    }

    /** Of the freezes that stop this work in the cluster, returns the one that lasts longest. */
    public Optional<FleetFreeze> freezeOn(Cluster cluster, @Nullable String rolloutId, Instant now) {
        return freezes.stream()
                .filter(freeze -> freeze.isActiveAt(now)
                        && freeze.spec().clusters().matches(cluster.labels())
                        && !freeze.exempts(rolloutId))
                .max(Comparator.comparing(freeze -> freeze.end().orElse(Instant.MAX)));
    }

    public Optional<DeniedVersion> denialOf(Version release) {
        return deniedVersions.stream()
                .filter(denied -> denied.asRule().covers(release))
                .findFirst();
    }

    /** Returns why the first of these versions that is denied may not be installed. */
    public Optional<Reason> refusalOf(Stream<Version> releases) {
        return releases.flatMap(release -> denialOf(release).map(denied -> denied.refusalOf(release)).stream())
                .findFirst();
    }

    /** Adds the denied versions to the others, so that no upgrade path leads through one. */
    public VersionRules addedTo(VersionRules others) {
        if (deniedVersions.isEmpty()) {
            return others;
        }
        // An overfull list loses only its last entries of this kind, which refusalOf still enforces.
        return new VersionRules(
                Stream.concat(others.deny().stream(), deniedVersions.stream().map(DeniedVersion::asRule))
                        .limit(VersionRules.MAX_DENIED)
                        .toList(),
                others.stopOvers(),
                others.catalogue());
    }

    public Optional<Slot> slotOf(String clusterId) {
        return slots.stream().filter(slot -> slot.clusterId().equals(clusterId)).findFirst();
    }

    private static <T> Stream<T> ofType(Class<T> type, Collection<? extends StateRecord> records) {
        return records.stream().filter(type::isInstance).map(type::cast);
    }
}
