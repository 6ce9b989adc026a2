package dev.slipway.planner.rules;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rules.FleetRules;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Counts the clusters that are being worked on, by the values of their limited labels. */
public final class SlotUsage {
    private final Map<String, Integer> limits;

    /** The clusters' names by id, for each label's key and value. */
    private final Map<List<String>, SortedMap<String, String>> byLabel = new HashMap<>();

    public SlotUsage(FleetRules rules) {
        limits = new TreeMap<>(rules.settings().concurrencyPerLabel());
        rules.slots().forEach(slot -> add(slot.clusterId(), slot.clusterName(), slot.labels()));
    }

    public void add(String clusterId, String clusterName, Map<String, String> labels) {
        labels.forEach((key, value) -> byLabel.computeIfAbsent(List.of(key, value), unused -> new TreeMap<>())
                .put(clusterId, clusterName));
    }

    /** Returns which limit the other clusters fill, if there is no room for this one. */
    public Optional<Reason> refusalOf(String clusterId, Map<String, String> labels) {
        return limits.entrySet().stream()
                .filter(limit -> labels.containsKey(limit.getKey()))
                .flatMap(limit -> {
                    String value = labels.getOrDefault(limit.getKey(), "");
                    List<String> others = byLabel
                            .getOrDefault(List.of(limit.getKey(), value), Collections.emptySortedMap())
                            .entrySet()
                            .stream()
                            .filter(other -> !other.getKey().equals(clusterId))
                            .map(Map.Entry::getValue)
                            .sorted()
                            .toList();
                    return others.size() < limit.getValue()
                            ? Stream.empty()
                            : Stream.of(Reason.of(
                                            ReasonCode.CLUSTER_LIMIT,
                                            "this installation works on "
                                                    + MessageText.count(limit.getValue(), "cluster")
                                                    + (value.isEmpty()
                                                            ? " without the label " + limit.getKey()
                                                            : " with " + limit.getKey() + "=" + value)
                                                    + " at a time, and it is the turn of " + MessageText.list(others))
                                    .about(others.stream()
                                            .map(ObjectRef::cluster)
                                            .toList()));
                })
                .findFirst();
    }
}
