package dev.slipway.executor.forecast;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.executor.eviction.PodFacts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Predicts where the pods of a drained node could be scheduled, with the rest of the cluster as it is now. */
public final class SchedulingSimulator {
    /** Why a pod cannot be scheduled. */
    sealed interface SchedulingFailure {}

    record BoundVolume(ObjectRef claim) implements SchedulingFailure {}

    record NoNode(String why) implements SchedulingFailure {}

    private record NamespacedTerm(@Nullable String namespace, SchedulingConstraints.AntiAffinity term) {}

    private record Domain(NamespacedTerm namespacedTerm, String value) {}

    private final Map<String, NodeCapacity> nodes = new LinkedHashMap<>();
    private final LocalStorage storage;
    private final Map<String, Map<String, Long>> free = new HashMap<>();
    private final Map<PodLabels, Set<String>> nodesByLabels = new HashMap<>();
    private final Map<SchedulingConstraints, List<NodeCapacity>> allowed = new HashMap<>();
    private final Map<NamespacedTerm, Map<String, Set<String>>> occupied = new HashMap<>();

    public SchedulingSimulator(
            List<NodeCapacity> nodeCapacities, List<PodRequirements> podRequirements, LocalStorage storage) {
        this.storage = storage;
        for (NodeCapacity capacity : nodeCapacities) {
            nodes.put(capacity.name(), capacity);
            free.put(capacity.name(), new HashMap<>(capacity.allocatable()));
        }
        for (PodRequirements requirements : podRequirements) {
            PodFacts pod = requirements.pod();
            Map<String, Long> left = free.get(pod.node());
            if (left != null && !pod.isFinished()) {
                take(left, requirements);
                nodesByLabels
                        .computeIfAbsent(PodLabels.of(pod), unused -> new HashSet<>())
                        .add(pod.node());
            }
        }
    }

    /** Whether no other node could run the pod, even if that node were empty. */
    public boolean isPinned(PodRequirements requirements) {
        return others(requirements).noneMatch(node -> canUseVolumes(requirements, node));
    }

    /** Whether another node could run a second copy of the pod while this one still runs, if that node had room. */
    public boolean hasNodeForCopy(PodRequirements requirements) {
        Set<Domain> own = Optional.ofNullable(nodes.get(requirements.pod().node())).stream()
                .flatMap(node -> domains(requirements, node))
                .filter(domain -> domain.namespacedTerm
                        .term
                        .pods()
                        .matches(requirements.pod().labels()))
                .collect(Collectors.toSet());
        return others(requirements)
                .anyMatch(node -> canUseVolumes(requirements, node)
                        && domains(requirements, node)
                                .noneMatch(domain -> own.contains(domain) || isOccupied(domain, requirements)));
    }

    /** Schedules the pods one after another, and returns those that fit nowhere. */
    Map<PodRequirements, SchedulingFailure> unschedulable(List<PodRequirements> evicted) {
        return unschedulable(evicted, Set.of());
    }

    /** Does the same while the {@code cordoned} nodes take no pods. */
    Map<PodRequirements, SchedulingFailure> unschedulable(List<PodRequirements> evicted, Set<String> cordoned) {
        Map<PodRequirements, SchedulingFailure> stuck = new LinkedHashMap<>();
        Map<String, Map<String, Long>> left = new HashMap<>();
        Set<Domain> filled = new HashSet<>();
        for (PodRequirements requirements : evicted) {
            Optional<NodeCapacity> place = others(requirements)
                    .filter(node -> !cordoned.contains(node.name())
                            && fits(left.getOrDefault(node.name(), freeOn(node)), requirements)
                            && canUseVolumes(requirements, node)
                            && domains(requirements, node)
                                    .noneMatch(domain -> filled.contains(domain) || isOccupied(domain, requirements)))
                    .findFirst();
            if (place.isPresent()) {
                take(
                        left.computeIfAbsent(place.get().name(), unused -> new HashMap<>(freeOn(place.get()))),
                        requirements);
                domains(requirements, place.get()).forEach(filled::add);
            } else {
                stuck.put(requirements, failureOf(requirements));
            }
        }
        return stuck;
    }

    private SchedulingFailure failureOf(PodRequirements requirements) {
        if (others(requirements).findAny().isEmpty()) {
            return new NoNode("no other node in service suits its selector, affinity and tolerations");
        } else if (isPinned(requirements)) {
            return new BoundVolume(requirements.claims().stream()
                    .filter(storage.allowedNodes()::containsKey)
                    .findFirst()
                    .orElseThrow());
        }
        boolean avoidsAll = others(requirements)
                .filter(node -> canUseVolumes(requirements, node))
                .allMatch(node -> domains(requirements, node).anyMatch(domain -> isOccupied(domain, requirements)));
        return new NoNode(
                avoidsAll
                        ? "its anti-affinity or host port rules out every other node"
                        : "no other node has room for it");
    }

    private Stream<NodeCapacity> others(PodRequirements requirements) {
        return allowed
                .computeIfAbsent(
                        requirements.constraints(),
                        constraints -> nodes.values().stream()
                                .filter(node -> node.schedulable() && constraints.allows(node))
                                .toList())
                .stream()
                .filter(node -> !node.name().equals(requirements.pod().node()));
    }

    private boolean canUseVolumes(PodRequirements requirements, NodeCapacity node) {
        return requirements.claims().stream()
                .flatMap(claim -> Stream.ofNullable(storage.allowedNodes().get(claim)))
                .allMatch(nodeAffinity -> nodeAffinity.matches(node));
    }

    private static Stream<Domain> domains(PodRequirements requirements, NodeCapacity node) {
        return requirements.constraints().antiAffinities().stream()
                .flatMap(term -> Stream.ofNullable(node.labels().get(term.topologyKey()))
                        .map(value -> new Domain(
                                new NamespacedTerm(requirements.pod().ref().namespace(), term), value)));
    }

    /** The pods on the pod's own node do not count, because they are evicted too. */
    private boolean isOccupied(Domain domain, PodRequirements requirements) {
        return occupied
                .computeIfAbsent(domain.namespacedTerm, this::nodesByDomain)
                .getOrDefault(domain.value, Set.of())
                .stream()
                .anyMatch(node -> !node.equals(requirements.pod().node()));
    }

    private Map<String, Set<String>> nodesByDomain(NamespacedTerm namespacedTerm) {
        return nodesByLabels.entrySet().stream()
                .filter(pods -> Objects.equals(pods.getKey().namespace(), namespacedTerm.namespace)
                        && namespacedTerm.term.pods().matches(pods.getKey().labels()))
                .flatMap(pods -> pods.getValue().stream())
                .collect(Collectors.groupingBy(
                        node -> requireNonNull(nodes.get(node))
                                .labels()
                                .getOrDefault(namespacedTerm.term.topologyKey(), ""),
                        Collectors.toSet()));
    }

    private Map<String, Long> freeOn(NodeCapacity node) {
        return requireNonNull(free.get(node.name()));
    }

    private static boolean fits(Map<String, Long> left, PodRequirements requirements) {
        for (Map.Entry<String, Long> request : requirements.requests().entrySet()) {
            if (request.getValue() > Math.max(0, left.getOrDefault(request.getKey(), 0L))) {
                return false;
            }
        }
        return true;
    }

    private static void take(Map<String, Long> left, PodRequirements requirements) {
        requirements.requests().forEach((resource, amount) -> left.merge(resource, -amount, Long::sum));
    }
}
