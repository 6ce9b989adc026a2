package dev.slipway.planner;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.contracts.rules.Slot;
import dev.slipway.contracts.rules.SlotClaim;
import dev.slipway.runtime.kafka.DecodedRecord;
import dev.slipway.runtime.kafka.KafkaConnection;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Caches the fleet's rules and every cluster's claim on a slot, for all of this replica's reconcilers. */
final class RulesCache {
    private final LazyFollower topics;
    private final Map<String, StateRecord> records = new TreeMap<>();
    private final Map<String, DecodedRecord.Blocking> unreadable = new TreeMap<>();
    private final Map<String, SlotClaim> claims = new ConcurrentHashMap<>();

    /** By the key of their reconcilers. */
    private final Map<String, Runnable> listeners = new ConcurrentHashMap<>();

    private volatile FleetRules rules = FleetRules.NONE;

    RulesCache(KafkaConnection kafka) {
        this.topics = new LazyFollower(kafka, this::apply);
    }

    /** Returns the rules, and wakes the actor after each later change that may concern it. */
    FleetRules watch(String key, Runnable wake) {
        listeners.put(key, wake);
        topics.follow(Topic.FLEET);
        return rules;
    }

    void unwatch(String key, Runnable wake) {
        listeners.remove(key, wake);
    }

    /** Returns the claims by cluster id. Call {@link #watch} first. */
    Map<String, SlotClaim> claims() {
        return Map.copyOf(claims);
    }

    private void apply(List<DecodedRecord> entries) {
        FleetRules before = rules;
        boolean claimsChanged = false;
        for (DecodedRecord entry : entries) {
            switch (entry) {
                case DecodedRecord.Value(SlotClaim claim) ->
                    claimsChanged |= !claim.equals(claims.put(claim.clusterId(), claim));
                case DecodedRecord.Value(StateRecord rule)
                when rule.partitionKey().equals(FleetRules.OWNER) -> {
                    records.put(rule.key(), rule);
                    unreadable.remove(rule.key());
                }
                case DecodedRecord.Tombstone gone -> {
                    records.remove(gone.key());
                    unreadable.remove(gone.key());
                }
                case DecodedRecord.Blocking later
                when later.isOfKnownKind() && later.clusterId().equals(FleetRules.OWNER) ->
                    unreadable.put(later.key(), later);
                default -> {}
            }
        }
        rules = FleetRules.of(Stream.concat(
                        records.values().stream(),
                        unreadable.values().stream().limit(1).map(RulesCache::freezeFor))
                .toList());
        Predicate<String> concerned = concernedBy(before, rules);
        boolean wakesOwner = claimsChanged;
        listeners.forEach((key, wake) -> {
            if (key.equals(FleetRules.OWNER) ? wakesOwner : concerned.test(key)) {
                wake.run();
            }
        });
    }

    /** A slot concerns the campaigns, and only those clusters whose claims share a label with it. */
    private Predicate<String> concernedBy(FleetRules before, FleetRules after) {
        if (!before.freezes().equals(after.freezes())
                || !before.deniedVersions().equals(after.deniedVersions())
                || !before.settings().equals(after.settings())) {
            return key -> true;
        }
        Set<Slot> kept = new HashSet<>(before.slots());
        kept.retainAll(new HashSet<>(after.slots()));
        Set<Map.Entry<String, String>> labels = Stream.concat(before.slots().stream(), after.slots().stream())
                .filter(slot -> !kept.contains(slot))
                .flatMap(slot -> slot.labels().entrySet().stream())
                .collect(Collectors.toSet());
        // A cluster can hear of its slot before this cache has its claim, as the two are on different partitions.
        Set<String> holders = after.slots().stream()
                .filter(slot -> !kept.contains(slot))
                .map(Slot::clusterId)
                .collect(Collectors.toSet());
        return key -> !labels.isEmpty()
                && (Campaign.isId(key)
                        || holders.contains(key)
                        || Optional.ofNullable(claims.get(key))
                                .filter(claim -> !Collections.disjoint(
                                        labels, claim.labels().entrySet()))
                                .isPresent());
    }

    /** A rule that a later release wrote may be a freeze, so it stops everything until this replica can read it. */
    private static FleetFreeze freezeFor(DecodedRecord.Blocking rule) {
        return new FleetFreeze(
                "unreadable",
                new FreezeSpec(
                        null,
                        Selector.EVERYTHING,
                        null,
                        MessageText.excerpt(rule.reason().message(), 1000)),
                Requester.SLIPWAY,
                Instant.EPOCH,
                List.of(),
                null);
    }
}
