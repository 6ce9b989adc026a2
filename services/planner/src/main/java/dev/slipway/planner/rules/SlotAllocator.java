package dev.slipway.planner.rules;

import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.Slot;
import dev.slipway.contracts.rules.SlotClaim;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Frees the slots whose claims have ended, and grants slots to the waiting claims in the order of their arrival. */
final class SlotAllocator {
    private SlotAllocator() {}

    /** The claims are by cluster id. They may be older than the slots, so a slot is freed only for a claim that is newer than it. */
    static List<Slot> allocate(FleetRules rules, Map<String, SlotClaim> claims, Instant now) {
        Map<String, Slot> slots = new TreeMap<>();
        Set<String> renewed = new HashSet<>();
        for (Slot slot : rules.slots()) {
            SlotClaim claim = claims.get(slot.clusterId());
            if (claim == null || claim.sequence() <= slot.sequence()) {
                slots.put(slot.clusterId(), slot);
            } else if (claim.started()) {
                renewed.add(slot.clusterId());
            }
        }
        SlotUsage usage =
                new SlotUsage(new FleetRules(List.of(), List.of(), rules.settings(), List.copyOf(slots.values())));
        // A cluster that has a node out already goes first, because making it wait would protect nothing.
        List<SlotClaim> waiting = claims.values().stream()
                .filter(claim -> claim.isOpen() && !slots.containsKey(claim.clusterId()))
                .sorted(Comparator.comparing((SlotClaim claim) -> !renewed.contains(claim.clusterId()))
                        .thenComparing(claim -> !claim.started())
                        .thenComparing(SlotClaim::since)
                        .thenComparing(SlotClaim::clusterId))
                .toList();
        for (SlotClaim claim : waiting) {
            if (usage.refusalOf(claim.clusterId(), claim.labels()).isEmpty()) {
                slots.put(
                        claim.clusterId(),
                        new Slot(claim.clusterId(), claim.clusterName(), claim.sequence(), claim.labels(), now));
                usage.add(claim.clusterId(), claim.labels());
            }
        }
        return List.copyOf(slots.values());
    }
}
