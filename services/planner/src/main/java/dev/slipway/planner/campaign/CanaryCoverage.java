package dev.slipway.planner.campaign;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Platform;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the fewest clusters that together have every trait of a fleet: target version, distribution, minor, datastore, architecture, operating system and CNI. */
final class CanaryCoverage {
    /** Set cover is NP-hard. After this many steps the search keeps the best that it has found, starting from the greedy choice. */
    private static final int MAX_STEPS = 20_000;

    private final Function<Cluster, @Nullable String> targetOf;
    private final Map<Set<String>, Cluster> byTraits = new LinkedHashMap<>();
    private List<Set<String>> best = List.of();
    private int steps;

    CanaryCoverage(Function<Cluster, @Nullable String> targetOf) {
        this.targetOf = targetOf;
    }

    /**
     * Returns the canaries in the order of the candidates. Of clusters that are alike, the first is chosen.
     *
     * @param canStart the others are chosen only if no cluster with their target version can start
     */
    List<Cluster> fewestCovering(List<Cluster> candidates, Predicate<Cluster> canStart) {
        Set<String> targets = new HashSet<>();
        candidates.stream().filter(canStart).forEach(cluster -> {
            byTraits.putIfAbsent(traitsOf(cluster), cluster);
            targets.add(String.valueOf(targetOf.apply(cluster)));
        });
        candidates.stream()
                .filter(cluster -> targets.add(String.valueOf(targetOf.apply(cluster))))
                .forEach(cluster -> byTraits.putIfAbsent(traitsOf(cluster), cluster));
        search(
                List.of(),
                byTraits.keySet().stream().flatMap(Set::stream).collect(Collectors.toCollection(TreeSet::new)));
        Set<String> chosen = best.stream()
                .map(traits -> requireNonNull(byTraits.get(traits)).id())
                .collect(Collectors.toSet());
        // A cluster whose nodes report nothing has no traits, and the plan is refused for it.
        return chosen.isEmpty()
                ? candidates.stream().limit(1).toList()
                : candidates.stream()
                        .filter(cluster -> chosen.contains(cluster.id()))
                        .toList();
    }

    /** Says which traits of the fleet no canary has, and names a cluster for each. */
    Optional<Reason> gapOf(List<Cluster> canaries, List<Cluster> fleet) {
        Map<String, String> examples = new TreeMap<>();
        fleet.forEach(cluster -> traitsOf(cluster).forEach(trait -> examples.putIfAbsent(trait, cluster.name())));
        canaries.forEach(cluster -> examples.keySet().removeAll(traitsOf(cluster)));
        String gaps = examples.entrySet().stream()
                .map(gap -> gap.getKey() + " (as on " + gap.getValue() + ")")
                .collect(Collectors.joining(", "));
        return Optional.of(Reason.of(ReasonCode.CANARY_COVERAGE, "no canary covers " + MessageText.excerpt(gaps, 2000))
                        .about(examples.values().stream()
                                .map(ObjectRef::cluster)
                                .toList()))
                .filter(unused -> !examples.isEmpty());
    }

    /** Branches on the rarest trait that is still missing, and tries the cluster that adds the most first. */
    private void search(List<Set<String>> chosen, Set<String> missing) {
        if (missing.isEmpty()) {
            best = chosen;
            return;
        }
        List<Set<String>> options = missing.stream()
                .map(trait -> byTraits.keySet().stream()
                        .filter(traits -> traits.contains(trait))
                        .toList())
                .min(Comparator.comparingInt(List::size))
                .orElseThrow()
                .stream()
                .sorted(Comparator.comparingLong(
                        traits -> -traits.stream().filter(missing::contains).count()))
                .toList();
        steps += 1 + byTraits.size() / 20;
        for (Set<String> option : options) {
            if (!best.isEmpty() && (chosen.size() + 1 >= best.size() || steps > MAX_STEPS)) {
                return;
            }
            Set<String> left = new TreeSet<>(missing);
            left.removeAll(option);
            search(Stream.concat(chosen.stream(), Stream.of(option)).toList(), left);
        }
    }

    private Set<String> traitsOf(Cluster cluster) {
        Set<String> traits = new TreeSet<>();
        Optional.ofNullable(targetOf.apply(cluster)).ifPresent(target -> traits.add("the target " + target));
        cluster.versions()
                .forEach(version ->
                        traits.addAll(List.of(version.distribution().title(), "the minor " + version.minorName())));
        Platform platform = cluster.platform();
        if (platform != null) {
            platform.datastores().forEach(value -> traits.add("the datastore " + value));
            platform.architectures().forEach(value -> traits.add("the architecture " + value));
            traits.addAll(platform.operatingSystems());
            platform.cnis().forEach(value -> traits.add("the CNI " + value));
        }
        return traits;
    }
}
