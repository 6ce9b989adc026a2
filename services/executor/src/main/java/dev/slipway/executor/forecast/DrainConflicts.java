package dev.slipway.executor.forecast;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.PdbFacts;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.RookOsds;
import dev.slipway.protocol.task.CompatibleDrains;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the workers that can be out together without harm. It goes by where the pods are now, so a node that is out
 * stops competing for a PodDisruptionBudget as soon as its pods run elsewhere, although its upgrade has yet to end.
 */
public final class DrainConflicts {
    /** By default, KubeVirt migrates two virtual machines off a node and five in the cluster at a time. */
    private static final int MAX_MIGRATING_NODES = 2;

    /** {@code nodes} is empty if the pods concerned have left the nodes that are out. */
    private record Conflict(List<String> nodes, String why, ObjectRef subject) {}

    private final Map<String, List<PodRequirements>> byNode;
    private final Map<ObjectRef, List<PodFacts>> byWorkload;
    private final List<PodFacts> osds;
    private final List<PdbFacts> pdbs;
    private final LocalStorage storage;
    private final Set<String> out;
    private final DrainObstacles obstacles;
    private final SchedulingSimulator scheduler;

    /** {@code out} are the nodes that are being worked on or are down. */
    public DrainConflicts(
            List<NodeCapacity> nodes,
            List<PodRequirements> pods,
            List<PdbFacts> pdbs,
            LocalStorage storage,
            Set<String> out) {
        this.pdbs = pdbs;
        this.storage = storage;
        this.out = out;
        List<PodRequirements> running = pods.stream()
                .filter(each -> each.pod().owner() != PodFacts.Owner.DAEMON_SET
                        && !each.pod().isFinished())
                .toList();
        byNode = running.stream()
                .collect(Collectors.groupingBy(each -> each.pod().node()));
        byWorkload = running.stream()
                .map(PodRequirements::pod)
                .filter(pod -> pod.workload() != null)
                .collect(Collectors.groupingBy(DrainConflicts::workloadOf));
        osds = running.stream()
                .map(PodRequirements::pod)
                .filter(RookOsds::isOsd)
                .toList();
        obstacles = new DrainObstacles(pdbs, storage, pdb -> List.of(), pod -> Optional.empty());
        // The nodes that are out count as usable, to tell a pod that needs their room from one that never fits.
        scheduler = new SchedulingSimulator(
                nodes.stream()
                        .map(node -> out.contains(node.name())
                                ? new NodeCapacity(node.name(), node.labels(), node.taints(), true, node.allocatable())
                                : node)
                        .toList(),
                pods,
                storage);
    }

    /** Takes the candidates in order, and passes over each that conflicts with a node that is out or already taken. */
    public CompatibleDrains select(List<String> candidates, DrainOptions options, int limit) {
        List<String> taken = new ArrayList<>();
        Map<String, Reason> conflicts = new TreeMap<>();
        Set<String> others = new TreeSet<>(out);
        for (String node : candidates) {
            if (taken.size() == limit) {
                break;
            }
            Optional<Conflict> conflict = others.isEmpty() ? Optional.empty() : conflictOf(node, others, options);
            if (conflict.isPresent()) {
                Conflict found = conflict.get();
                List<String> with = found.nodes.isEmpty() ? List.copyOf(new TreeSet<>(out)) : found.nodes;
                conflicts.put(node, CompatibleDrains.conflict(node, with, found.why, List.of(found.subject)));
            } else {
                taken.add(node);
                others.add(node);
            }
        }
        return new CompatibleDrains(taken, conflicts);
    }

    /** Numbers the batches in which the nodes would go from 1, if no node were out and the pods stayed as they are. */
    public Map<String, Integer> batches(List<String> nodes, DrainOptions options, int limit) {
        Map<String, Integer> batches = new HashMap<>();
        List<String> left = new ArrayList<>(nodes);
        for (int batch = 1; !left.isEmpty(); batch++) {
            for (String node : select(left.stream().limit(2L * limit).toList(), options, limit)
                    .nodes()) {
                batches.put(node, batch);
                left.remove(node);
            }
        }
        return batches;
    }

    private Optional<Conflict> conflictOf(String node, Set<String> others, DrainOptions options) {
        return cephConflict(node, others)
                .or(() -> longhornConflict(node, others))
                .or(() -> podsOn(node)
                        .filter(DrainConflicts::isDatabase)
                        .flatMap(each -> databaseConflict(each.pod(), others).stream())
                        .findFirst())
                .or(() -> pdbConflict(node, others, options))
                .or(() -> podsOn(node)
                        .flatMap(each -> lastPodsConflict(each, others).stream())
                        .findFirst())
                .or(() -> migrationConflict(node, others, options))
                .or(() -> capacityConflict(node, others, options));
    }

    /** Only Rook knows the pools' failure domain, and shows it by its PDBs once the first OSD is down. */
    private Optional<Conflict> cephConflict(String node, Set<String> others) {
        return osds.stream()
                .filter(osd -> osd.node().equals(node) && !RookOsds.isInDrainingDomain(osd, pdbs))
                .flatMap(osd -> disturbed(
                        osds.stream()
                                .filter(peer -> Objects.equals(
                                        peer.ref().namespace(), osd.ref().namespace()))
                                .toList(),
                        node,
                        others)
                        .map(nodes -> new Conflict(
                                nodes, "its Ceph OSDs are not in a failure domain that Rook has opened", osd.ref()))
                        .stream())
                .findFirst();
    }

    private Optional<Conflict> longhornConflict(String node, Set<String> others) {
        Set<ObjectRef> own = storage.replicas().stream()
                .filter(replica -> replica.node().equals(node) && replica.healthy())
                .map(LocalStorage.Replica::volume)
                .collect(Collectors.toSet());
        return storage.replicas().stream()
                .filter(replica -> replica.used() && others.contains(replica.node()) && own.contains(replica.volume()))
                .findFirst()
                .map(replica -> new Conflict(
                        List.of(replica.node()),
                        "both have a replica of Longhorn's volume "
                                + replica.volume().name(),
                        replica.volume()));
    }

    private Optional<Conflict> databaseConflict(PodFacts member, Set<String> others) {
        ObjectRef database = workloadOf(member);
        return disturbed(peersOf(member), member.node(), others)
                .map(nodes -> new Conflict(
                        nodes,
                        nodes.isEmpty()
                                ? "another member of " + database.title() + " is not Ready"
                                : "they have members of " + database.title(),
                        database));
    }

    private Optional<Conflict> pdbConflict(String node, Set<String> others, DrainOptions options) {
        Map<PdbFacts, List<String>> byOthers = evictionsByPdb(others, options);
        for (Map.Entry<PdbFacts, List<String>> own :
                evictionsByPdb(Set.of(node), options).entrySet()) {
            PdbFacts pdb = own.getKey();
            List<String> rivals = byOthers.getOrDefault(pdb, List.of());
            int needed = own.getValue().size() + rivals.size();
            if (needed > pdb.allowed() && !rivals.isEmpty()) {
                return Optional.of(new Conflict(
                        rivals.stream().distinct().toList(),
                        "they would compete for " + pdb.ref().title(),
                        pdb.ref()));
            } else if (needed > pdb.allowed() && pdb.healthy() < pdb.expected() && !out.isEmpty()) {
                return Optional.of(
                        new Conflict(List.of(), pdb.ref().title() + " has yet to get its pods back", pdb.ref()));
            }
        }
        return Optional.empty();
    }

    /** Protects a workload that has no PDB, or whose pods go down with their nodes. */
    private Optional<Conflict> lastPodsConflict(PodRequirements replica, Set<String> others) {
        PodFacts pod = replica.pod();
        if (!pod.ready() || replica.replicaOf().isEmpty()) {
            return Optional.empty();
        }
        List<PodFacts> peers = peersOf(pod);
        boolean oneRemains = peers.stream()
                .anyMatch(peer -> isServing(peer) && !peer.node().equals(pod.node()) && !others.contains(peer.node()));
        return disturbed(oneRemains ? List.of() : peers, pod.node(), others)
                .map(nodes -> new Conflict(
                        nodes, workloadOf(pod).title() + " would have no ready pod left", workloadOf(pod)));
    }

    private Optional<Conflict> migrationConflict(String node, Set<String> others, DrainOptions options) {
        List<String> migrating = others.stream()
                .filter(other -> removedFrom(other, options).anyMatch(each -> VirtualMachines.runsIn(each.pod())))
                .toList();
        return removedFrom(node, options)
                .map(PodRequirements::pod)
                .filter(pod -> migrating.size() >= MAX_MIGRATING_NODES && VirtualMachines.runsIn(pod))
                .findFirst()
                .map(pod -> new Conflict(
                        migrating, "its virtual machines would queue behind their migrations", workloadOf(pod)));
    }

    /** A pod that would have nowhere to go even if its node went alone is no conflict. */
    private Optional<Conflict> capacityConflict(String node, Set<String> others, DrainOptions options) {
        List<PodRequirements> own = movingFrom(Stream.of(node), options);
        // Replacements that have yet to be scheduled have no node.
        List<PodRequirements> earlier = movingFrom(Stream.concat(others.stream(), Stream.of("")), options);
        Set<String> all = new HashSet<>(others);
        all.add(node);
        Set<PodRequirements> stuck = new LinkedHashSet<>(scheduler
                .unschedulable(Stream.concat(earlier.stream(), own.stream()).toList(), all)
                .keySet());
        if (!stuck.isEmpty()) {
            stuck.removeAll(scheduler.unschedulable(own).keySet());
            stuck.removeAll(scheduler.unschedulable(earlier, others).keySet());
        }
        return stuck.stream()
                .findFirst()
                .map(each -> new Conflict(
                        List.copyOf(others),
                        "the remaining nodes would have no place for pod "
                                + each.pod().ref().path(),
                        each.pod().ref()));
    }

    /**
     * Returns the other nodes on which some of the peers run. The list is empty if a peer elsewhere is down instead, which
     * may be the replacement of one from a node that is out.
     */
    private Optional<List<String>> disturbed(List<PodFacts> peers, String node, Set<String> others) {
        List<String> nodes = peers.stream()
                .map(PodFacts::node)
                .filter(others::contains)
                .distinct()
                .sorted()
                .toList();
        boolean oneIsDown =
                !out.isEmpty() && peers.stream().anyMatch(peer -> !peer.node().equals(node) && !isServing(peer));
        return !nodes.isEmpty() || oneIsDown ? Optional.of(nodes) : Optional.empty();
    }

    /** Lists a node once for each eviction that it needs from the PDB. */
    private Map<PdbFacts, List<String>> evictionsByPdb(Set<String> nodes, DrainOptions options) {
        Map<PdbFacts, List<String>> evictions = new LinkedHashMap<>();
        nodes.stream()
                .flatMap(node -> removedFrom(node, options))
                .map(PodRequirements::pod)
                .filter(pod -> pod.drainAction(options) == PodFacts.DrainAction.EVICTED)
                .forEach(pod -> obstacles.pdbsOf(pod).stream()
                        .filter(pdb -> pdb.counts(pod))
                        .forEach(pdb -> evictions
                                .computeIfAbsent(pdb, unused -> new ArrayList<>())
                                .add(pod.node())));
        return evictions;
    }

    private List<PodRequirements> movingFrom(Stream<String> nodes, DrainOptions options) {
        return nodes.flatMap(node -> removedFrom(node, options))
                .filter(each -> each.replicaOf().isPresent())
                .toList();
    }

    private Stream<PodRequirements> removedFrom(String node, DrainOptions options) {
        return podsOn(node)
                .filter(each ->
                        options.enabled() && each.pod().drainAction(options).isRemoval());
    }

    private Stream<PodRequirements> podsOn(String node) {
        return byNode.getOrDefault(node, List.of()).stream();
    }

    private List<PodFacts> peersOf(PodFacts pod) {
        return byWorkload.getOrDefault(workloadOf(pod), List.of());
    }

    /** The members of a StatefulSet, and an operator's pods with volumes, usually hold data or a quorum together. */
    private static boolean isDatabase(PodRequirements requirements) {
        ObjectRef workload = requirements.pod().workload();
        return workload != null
                && (workload.kind().startsWith("StatefulSet")
                        || isCephMonitor(requirements.pod())
                        || (workload.kind().contains(".")
                                && !requirements.claims().isEmpty()));
    }

    /** Each of Ceph's monitors has its own Deployment, but they form one quorum. */
    private static ObjectRef workloadOf(PodFacts pod) {
        return isCephMonitor(pod)
                ? new ObjectRef(
                        "CephCluster",
                        pod.ref().namespace(),
                        pod.labels().getOrDefault("app.kubernetes.io/part-of", "rook-ceph"))
                : requireNonNull(pod.workload());
    }

    private static boolean isCephMonitor(PodFacts pod) {
        return "rook-ceph-mon".equals(pod.labels().get("app"));
    }

    private static boolean isServing(PodFacts pod) {
        return pod.ready() && !pod.terminating();
    }
}
