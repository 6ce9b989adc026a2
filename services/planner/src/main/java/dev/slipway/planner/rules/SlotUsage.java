package dev.slipway.planner.rules;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rules.FleetRules;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Counts the clusters that are being worked on, by the values of their limited labels. */
public final class SlotUsage {
    private final Map<String, Integer> limits;

    /** The clusters' ids for each label's key and value. */
    private final Map<List<String>, Set<String>> byLabel = new HashMap<>();

    public SlotUsage(FleetRules rules) {
        limits = new TreeMap<>(rules.settings().concurrencyPerLabel());
        rules.slots().forEach(slot -> add(slot.clusterId(), slot.labels()));
    }

    public void add(String clusterId, Map<String, String> labels) {
        labels.forEach((key, value) -> byLabel.computeIfAbsent(List.of(key, value), unused -> new HashSet<>())
                .add(clusterId));
    }

    /** Returns which limit the other clusters fill, if there is no room for this one. It does not name them, because its reader may not be allowed to see them. */
    public Optional<Reason> refusalOf(String clusterId, Map<String, String> labels) {
        for (Map.Entry<String, Integer> limit : limits.entrySet()) {
            String value = labels.get(limit.getKey());
            if (value == null) {
                continue;
            }
            Set<String> busy = byLabel.getOrDefault(List.of(limit.getKey(), value), Set.of());
            if (busy.size() - (busy.contains(clusterId) ? 1 : 0) >= limit.getValue()) {
                return Optional.of(Reason.of(
                                ReasonCode.CLUSTER_LIMIT,
                                "this installation works on " + MessageText.count(limit.getValue(), "cluster")
                                        + (value.isEmpty()
                                                ? " without the label " + limit.getKey()
                                                : " with " + limit.getKey() + "=" + value)
                                        + " at a time, and no slot is free")
                        .withRemedy("`slipway fleet show` lists the clusters that have the slots"));
            }
        }
        return Optional.empty();
    }
}
