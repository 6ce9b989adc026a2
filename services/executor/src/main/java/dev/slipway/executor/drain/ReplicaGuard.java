package dev.slipway.executor.drain;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.PdbFacts;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.Replica;
import dev.slipway.executor.eviction.SurgeFacts;
import dev.slipway.executor.eviction.WorkloadEvictions;
import dev.slipway.executor.forecast.LocalStorage;
import dev.slipway.executor.forecast.NodeCapacity;
import dev.slipway.executor.forecast.PodRequirements;
import dev.slipway.executor.forecast.SchedulingSimulator;
import dev.slipway.executor.node.DrainProgress;
import dev.slipway.executor.node.PodVersion;
import dev.slipway.executor.readers.ForecastInputReader;
import dev.slipway.executor.readers.GenericResourceReader;
import dev.slipway.executor.readers.ReplicaReader;
import dev.slipway.executor.readers.SurgeReader;
import dev.slipway.executor.worker.ParallelCalls;
import dev.slipway.kubernetes.client.ClusterApi;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Holds back the evictions that a workload cannot spare, and begins their surges. It reads what {@link
 * WorkloadEvictions} needs, and carries out its verdicts.
 */
final class ReplicaGuard {

    /** Specs change rarely, so they are not read again for each look at the pods. */
    private static final Duration SPECS_KEPT_FOR = Duration.ofSeconds(10);

    private static final Duration MIN_POLL_INTERVAL = Duration.ofMillis(250);
    private static final Duration MAX_POLL_INTERVAL = Duration.ofSeconds(2);
    private static final Duration POLL_INTERVAL_PER_POD = Duration.ofMillis(50);

    /** {@code neighbours} are the pods of the namespaces in which an anti-affinity may rule out a replacement. */
    private record Specs(
            Instant readAt,
            Set<String> pods,
            Map<String, SurgeFacts> facts,
            LocalStorage storage,
            List<PodRequirements> neighbours) {}

    private static final Specs UNREAD = new Specs(
            Instant.EPOCH, Set.of(), Map.of(), new LocalStorage(Map.of(), Set.of(), List.of(), ""), List.of());

    private record Held(Reason reason, Instant since, Instant checkedAt) {}

    private record Judged(PodFacts pod, Optional<JsonNode> json, WorkloadEvictions.Verdict verdict) {}

    private final String node;
    private final ClusterDrains cluster;
    private final GenericResourceReader resources;
    private final SurgeReader surgeReader;
    private final SurgeClient surges;
    private final Map<String, Held> held = new HashMap<>();
    private Specs specs = UNREAD;

    ReplicaGuard(ClusterApi api, ClusterDrains cluster, String node) {
        this.node = node;
        this.cluster = cluster;
        this.resources = new GenericResourceReader(api);
        this.surgeReader = new SurgeReader(resources);
        this.surges = new SurgeClient(api);
    }

    /**
     * Passes the pods that may go now to {@code evict}, which returns a permanent refusal. Returns the drain's progress
     * if there is such a refusal, or if pods are to be detached.
     */
    Optional<DrainProgress> evictWhatCanBeSpared(
            List<PodRequirements> due,
            List<PdbFacts> watched,
            DrainOptions options,
            Function<List<PodFacts>, Optional<Reason>> evict) {
        Instant now = Instant.now();
        forgetSpecsIfAPdbMayBeGone(due, watched);
        // A pod that the informer shows as unready is guarded too, because another drain may already count on it.
        Set<ObjectRef> guarded = due.stream()
                .filter(each -> each.pod().drainAction(options) == PodFacts.DrainAction.EVICTED)
                .flatMap(each -> each.replicaOf().stream())
                .collect(Collectors.toSet());
        List<PodRequirements> candidates = due.stream()
                .filter(each -> each.replicaOf().filter(guarded::contains).isPresent())
                .toList();
        Map<String, SurgeFacts> facts = factsOf(candidates, now);
        Map<Boolean, List<PodFacts>> isGuarded = due.stream()
                .map(PodRequirements::pod)
                .collect(Collectors.partitioningBy(
                        pod -> facts.containsKey(pod.uid()) && guarded.contains(pod.workload())));
        List<PodFacts> unguarded = isGuarded.getOrDefault(false, List.of());
        unguarded.forEach(pod -> held.remove(pod.uid()));
        Optional<DrainProgress> refused = evict.apply(unguarded).map(DrainProgress.PermanentlyRefused::new);
        List<List<PodFacts>> toCheck = isGuarded.getOrDefault(true, List.of()).stream()
                .collect(
                        Collectors.groupingBy(pod -> String.valueOf(pod.workload()), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(pods -> pods.stream().anyMatch(pod -> isCheckDue(pod, now)))
                .toList();
        if (refused.isPresent() || toCheck.isEmpty()) {
            return refused;
        }
        return cluster.exclusively(() -> {
            List<NodeCapacity> forSurge = cluster.nodesBeside(node, false);
            List<NodeCapacity> forRecovery = cluster.nodesBeside(node, true);
            return carryOut(
                    ParallelCalls.map(toCheck, pods -> judge(pods, options, forSurge, forRecovery, now)).stream()
                            .flatMap(List::stream)
                            .toList(),
                    evict,
                    now);
        });
    }

    /** Returns the reason of the pod that has been held back longest. */
    Optional<Reason> waitReason(List<PodFacts> onNode, DrainOptions options) {
        return onNode.stream()
                .filter(pod -> !pod.terminating() && pod.drainAction(options).isRemoval())
                .flatMap(pod -> Stream.ofNullable(held.get(pod.uid())))
                .min(Comparator.comparing(Held::since))
                .map(Held::reason);
    }

    /** A replacement is polled for, less often the longer it takes and the more pods wait. */
    private boolean isCheckDue(PodFacts pod, Instant now) {
        Held last = held.get(pod.uid());
        if (last == null) {
            return true;
        }
        Duration backoff =
                Collections.min(List.of(Duration.between(last.since, now).dividedBy(20), MAX_POLL_INTERVAL));
        Duration interval =
                Collections.max(List.of(MIN_POLL_INTERVAL, backoff, POLL_INTERVAL_PER_POD.multipliedBy(held.size())));
        return !now.isBefore(last.checkedAt.plus(interval));
    }

    /** A pod that was left to its PDB would otherwise go unguarded the moment that someone deletes or relaxes that. */
    private void forgetSpecsIfAPdbMayBeGone(List<PodRequirements> due, List<PdbFacts> watched) {
        Set<ObjectRef> present = watched.stream().map(PdbFacts::ref).collect(Collectors.toSet());
        boolean mayBeGone = due.stream()
                .filter(each -> !held.containsKey(each.pod().uid()))
                .flatMap(each -> Stream.ofNullable(specs.facts.get(each.pod().uid())))
                .flatMap(facts -> facts.pdbs().stream())
                .anyMatch(pdb -> pdb.forbidsDisruption() || !present.contains(pdb.ref()));
        if (mayBeGone) {
            specs = UNREAD;
        }
    }

    private Map<String, SurgeFacts> factsOf(List<PodRequirements> pods, Instant now) {
        Set<String> uids = pods.stream().map(each -> each.pod().uid()).collect(Collectors.toSet());
        if (!pods.isEmpty() && (now.isAfter(specs.readAt.plus(SPECS_KEPT_FOR)) || !specs.pods.containsAll(uids))) {
            ForecastInputReader inputs = new ForecastInputReader(resources);
            specs = new Specs(
                    now,
                    uids,
                    surgeReader.factsOf(pods, inputs.pdbs(), pod -> true),
                    inputs.storageOf(pods),
                    pods.stream()
                            .filter(each -> !each.constraints().antiAffinities().isEmpty())
                            .map(each -> String.valueOf(each.pod().ref().namespace()))
                            .distinct()
                            .flatMap(namespace -> new ReplicaReader(resources).podsIn(namespace).stream())
                            .toList());
        }
        return specs.facts;
    }

    private List<Judged> judge(
            List<PodFacts> pods,
            DrainOptions options,
            List<NodeCapacity> forSurge,
            List<NodeCapacity> forRecovery,
            Instant now) {
        Set<String> leaving = pods.stream().map(PodFacts::uid).collect(Collectors.toSet());
        SurgeFacts shared =
                Objects.requireNonNull(specs.facts.get(pods.getFirst().uid()));
        ReplicaReader reader = new ReplicaReader(resources);
        Map<String, ReplicaReader.Read> live = new LinkedHashMap<>();
        reader.replicasOf(shared, leaving, now)
                .forEach(read -> live.put(read.replica().pod().uid(), read));
        List<PodRequirements> active = live.values().stream()
                .map(ReplicaReader.Read::requirements)
                .filter(each -> each.replicaOf().isPresent())
                .toList();
        SchedulingSimulator scheduler = new SchedulingSimulator(
                forSurge,
                Stream.concat(
                                active.stream(),
                                specs.neighbours.stream()
                                        .filter(each -> !shared.workload()
                                                .ref()
                                                .equals(each.pod().workload())))
                        .toList(),
                specs.storage);
        Map<String, SurgeFacts> facts = new HashMap<>();
        active.stream()
                .filter(each -> leaving.contains(each.pod().uid()))
                .forEach(each -> facts.put(
                        each.pod().uid(),
                        Objects.requireNonNull(specs.facts.get(each.pod().uid()))
                                .withOtherNode(scheduler.hasNodeForCopy(each))));
        List<Replica> replicas = withoutLeftovers(live.values());
        boolean lacksPods = active.size()
                        - replicas.stream()
                                .filter(replica ->
                                        replica.isDetached() && !replica.pod().terminating())
                                .count()
                < shared.workload().replicas();
        Map<String, WorkloadEvictions.Verdict> verdicts = new WorkloadEvictions(
                        replicas,
                        canRecover(active, lacksPods && shared.workload().isStatefulSet(), forRecovery),
                        lacksPods
                                        && PodRequirements.hasReplicaCount(
                                                shared.workload().ref())
                                ? reader.createFailure(shared.workload().ref()).orElse(null)
                                : null)
                .decide(pods, facts, options);
        return pods.stream()
                .map(pod -> new Judged(
                        pod,
                        Optional.ofNullable(live.get(pod.uid())).map(ReplicaReader.Read::json),
                        Objects.requireNonNull(verdicts.get(pod.uid()))))
                .toList();
    }

    /** A stalled executor may annotate a pod after its drain has ended. That must not use up the workload's maxSurge. */
    private List<Replica> withoutLeftovers(Collection<ReplicaReader.Read> pods) {
        Set<String> cordoned = cluster.cordoned();
        return pods.stream()
                .map(ReplicaReader.Read::replica)
                .map(replica -> replica.pod().node().equals(node)
                                || cordoned.contains(replica.pod().node())
                        ? replica
                        : new Replica(replica.pod(), replica.available(), null, replica.state()))
                .toList();
    }

    /** A StatefulSet's pod that is being recreated may have a volume on any node, so it is given the benefit of the doubt. */
    private boolean canRecover(List<PodRequirements> active, boolean isRecreating, List<NodeCapacity> nodes) {
        Set<String> usable = nodes.stream()
                .filter(NodeCapacity::schedulable)
                .map(NodeCapacity::name)
                .collect(Collectors.toSet());
        SchedulingSimulator scheduler = new SchedulingSimulator(nodes, List.of(), specs.storage);
        return (isRecreating && !usable.isEmpty())
                || active.stream().anyMatch(each -> usable.contains(each.pod().node()) || !scheduler.isPinned(each));
    }

    private Optional<DrainProgress> carryOut(
            List<Judged> judged, Function<List<PodFacts>, Optional<Reason>> evict, Instant now) {
        List<PodFacts> toEvict = new ArrayList<>();
        List<JsonNode> toReattach = new ArrayList<>();
        List<Supplier<Optional<Reason>>> annotations = new ArrayList<>();
        Queue<PodVersion> toDetach = new ConcurrentLinkedQueue<>();
        for (Judged each : judged) {
            Held before = held.remove(each.pod.uid());
            switch (each.verdict) {
                case WorkloadEvictions.Evict() -> toEvict.add(each.pod);
                case WorkloadEvictions.Reattach() -> toReattach.add(each.json.orElseThrow());
                case WorkloadEvictions.Wait(Reason reason) ->
                    held.put(each.pod.uid(), new Held(reason, before == null ? now : before.since, now));
                case WorkloadEvictions.Detach(int minAvailable) ->
                    annotations.add(() -> SurgeClient.refusalOf(
                                    () -> toDetach.add(surges.annotate(each.json.orElseThrow(), minAvailable)))
                            .map(message -> SurgeClient.cannotDetach(each.pod.ref(), message)));
            }
        }
        return evict.apply(toEvict)
                .or(() -> ParallelCalls.map(annotations, Supplier::get).stream()
                        .flatMap(Optional::stream)
                        .findFirst())
                .or(() -> surges.reattach(toReattach))
                .<DrainProgress>map(DrainProgress.PermanentlyRefused::new)
                .or(() -> Optional.of(List.copyOf(toDetach))
                        .filter(pods -> !pods.isEmpty())
                        .map(DrainProgress.ReadyToDetach::new));
    }
}
