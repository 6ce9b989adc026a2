package dev.slipway.formats.fleet;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.contracts.schedule.Window;
import dev.slipway.formats.rollout.RolloutWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code Fleet} documents that give these clusters their present labels and policy, and so import without a change.
 *
 * @param documents one for each fleet whose file has set freezes, because a document can lift only those of its own name
 * @param warnings what the documents had to leave out
 */
public record FleetExport(List<Map<String, Object>> documents, List<String> warnings) {
    private static final String DEFAULT_NAME = "fleet";

    public static FleetExport of(List<Cluster> clusters) {
        String firstOwner = clusters.stream()
                .flatMap(cluster -> freezesByFleet(cluster).keySet().stream())
                .sorted()
                .findFirst()
                .orElse(DEFAULT_NAME);
        Map<String, List<Object>> entries = new TreeMap<>();
        List<String> warnings = new ArrayList<>();
        for (Cluster cluster : clusters) {
            String fleet = freezesByFleet(cluster).keySet().stream()
                    .sorted()
                    .findFirst()
                    .orElse(firstOwner);
            List<Freeze> freezes = freezesOf(cluster, fleet);
            cluster.policy().freezes().stream()
                    .filter(freeze -> !freeze.isAmong(freezes))
                    .forEach(freeze -> warnings.add("the freeze " + freeze + " of " + cluster.name()
                            + " is left out, because the file of another fleet than " + fleet + " sets it"));
            entries.computeIfAbsent(fleet, unused -> new ArrayList<>()).add(entry(cluster, freezes));
        }
        return new FleetExport(
                entries.entrySet().stream()
                        .map(fleet -> RolloutWriter.document(
                                FleetFile.KIND,
                                Map.of("name", RolloutWriter.part(fleet.getKey())),
                                Map.of("clusters", fleet.getValue())))
                        .toList(),
                warnings);
    }

    private static Map<String, List<Freeze>> freezesByFleet(Cluster cluster) {
        return requireNonNullElse(cluster.policy().fleetFreezes(), Map.of());
    }

    /** Returns the fleet's own freezes and those set by hand. To list another fleet's would keep that one from lifting it. */
    private static List<Freeze> freezesOf(Cluster cluster, String fleet) {
        List<Freeze> owned =
                freezesByFleet(cluster).values().stream().flatMap(List::stream).toList();
        return Stream.concat(
                        freezesByFleet(cluster).getOrDefault(fleet, List.of()).stream(),
                        cluster.policy().freezes().stream().filter(freeze -> !freeze.isAmong(owned)))
                .toList();
    }

    private static Map<String, Object> entry(Cluster cluster, List<Freeze> freezes) {
        Policy policy = cluster.policy();
        Map<String, Object> fields = new LinkedHashMap<>();
        put(fields, "maxWorkersOut", policy.maxWorkersOut());
        put(fields, "runPlansIn", policy.runPlansIn());
        put(fields, "timeZone", policy.timeZone());
        put(fields, "windows", policy.windows().stream().map(Window::toString).toList());
        put(
                fields,
                "freezes",
                freezes.stream()
                        .map(freeze -> freeze.reason() == null ? freeze.toString() : freeze)
                        .toList());
        put(fields, "registry", policy.registry());
        put(fields, "pullSecrets", policy.pullSecrets());
        put(fields, "drainRules", policy.drainRules());
        put(fields, "waivers", policy.waivers());
        put(fields, "alerts", policy.alerts());
        Map<String, Object> entry = new LinkedHashMap<>();
        put(entry, "name", cluster.name());
        put(entry, "labels", cluster.labels());
        if (!fields.isEmpty()) {
            entry.put("policy", fields);
        }
        return entry;
    }

    private static void put(Map<String, Object> fields, String name, @Nullable Object value) {
        if (value != null && !value.equals(List.of()) && !value.equals(Map.of())) {
            fields.put(name, RolloutWriter.part(value));
        }
    }
}
