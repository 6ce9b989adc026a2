package dev.slipway.executor.gates;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.Workload;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.PdbFacts;
import dev.slipway.executor.eviction.RookOsds;
import dev.slipway.executor.forecast.DrainConflicts;
import dev.slipway.executor.forecast.DrainObstacles;
import dev.slipway.executor.forecast.DrainRisk;
import dev.slipway.executor.forecast.LocalStorage;
import dev.slipway.executor.forecast.NodeCapacity;
import dev.slipway.executor.forecast.PodRequirements;
import dev.slipway.executor.forecast.SchedulingSimulator;
import dev.slipway.executor.forecast.VirtualMachines;
import dev.slipway.executor.gates.rules.ReplicaStatus;
import dev.slipway.executor.readers.ApiResource;
import dev.slipway.executor.readers.ForecastInputReader;
import dev.slipway.executor.readers.GenericResourceReader;
import dev.slipway.executor.readers.SurgeReader;
import dev.slipway.executor.readers.VirtualMachineReader;
import dev.slipway.executor.worker.ParallelCalls;
import dev.slipway.protocol.task.CompatibleDrains;
import dev.slipway.protocol.task.Task;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Finds out, for the nodes that may go next, what would block their drains and which workloads their drains would disturb. */
record NextDrainInspector(GenericResourceReader resources, GateProbe probe, Supplier<List<NodeCapacity>> nodes) {
    /**
     * Both maps are keyed by node.
     *
     * @param passedOver the nodes that cannot go now, and whose workloads were therefore not read
     * @param closed why the nodes that would go have to wait
     */
    record NextDrains(
            Map<String, Reason> blocked,
            Map<String, List<Workload>> evicted,
            @Nullable CompatibleDrains compatible,
            List<String> passedOver,
            List<Reason> closed) {
        static final NextDrains NONE = new NextDrains(Map.of(), Map.of(), null, List.of(), List.of());
    }

    private record Listed(List<PodRequirements> pods, List<PdbFacts> pdbs) {}

    NextDrains inspect(Task.EvaluateGates task) {
        Map<String, DrainOptions> drains = new LinkedHashMap<>();
        task.drains().stream()
                .filter(group -> group.options().enabled())
                .forEach(group -> group.nodes().forEach(node -> drains.put(node, group.options())));
        Optional<Task.Drains> auto =
                task.drains().stream().filter(group -> group.together() > 0).findFirst();
        if (drains.isEmpty() && auto.isEmpty()) {
            return NextDrains.NONE;
        }
        Listed listed = auto.isPresent() ? listAllPods() : listPodsOn(List.copyOf(drains.keySet()));
        LocalStorage storage = new ForecastInputReader(resources).storageOf(listed.pods);
        List<PodRequirements> onNodes = listed.pods.stream()
                .filter(each -> drains.containsKey(each.pod().node()))
                .toList();
        Map<String, Reason> blocked = blocked(drains, onNodes, listed.pdbs, storage);
        Optional<CompatibleDrains> compatible = auto.map(group -> selectCompatible(
                group,
                new DrainConflicts(
                        nodes.get(),
                        listed.pods,
                        listed.pdbs,
                        storage,
                        Set.copyOf(task.question().out())),
                blocked));
        // The first node is always examined, because it goes in any case once no other worker is out.
        List<String> passedOver = compatible.stream()
                .flatMap(found -> drains.keySet().stream()
                        .skip(1)
                        .filter(node -> !found.nodes().contains(node)))
                .toList();
        List<PodRequirements> removed = onNodes.stream()
                .filter(each -> !passedOver.contains(each.pod().node())
                        && each.pod()
                                .drainAction(
                                        requireNonNull(drains.get(each.pod().node())))
                                .isRemoval())
                .toList();
        Map<String, List<Workload>> evicted = new TreeMap<>();
        if (probe.isEnabled(ReasonCode.WORKLOADS_UNREADY)) {
            addDisturbedWorkloads(
                    removed.stream()
                            .filter(each -> each.replicaOf().isPresent())
                            .toList(),
                    new SchedulingSimulator(nodes.get(), List.of(), storage),
                    evicted);
        }
        List<String> going = compatible
                .map(CompatibleDrains::nodes)
                .filter(found -> !found.isEmpty())
                .orElse(List.copyOf(drains.keySet()));
        Optional<Reason> ceph = RookOsds.recoveryWait(
                        removed.stream()
                                .map(PodRequirements::pod)
                                .filter(pod -> going.contains(pod.node()))
                                .toList(),
                        listed.pdbs)
                .filter(reason -> probe.isEnabled(reason.code()));
        return new NextDrains(
                blocked,
                evicted,
                compatible.orElse(null),
                passedOver,
                ceph.stream().toList());
    }

    /** The PDBs are read last, so that an eviction in between counts twice rather than not at all. */
    private Listed listAllPods() {
        List<PodRequirements> pods = resources.list(ApiResource.PODS, probe.podReader()::requirements);
        return new Listed(pods, new ForecastInputReader(resources).pdbs());
    }

    private Listed listPodsOn(List<String> names) {
        try (ParallelCalls.Group calls = new ParallelCalls.Group()) {
            Supplier<List<PdbFacts>> pdbs = calls.start(new ForecastInputReader(resources)::pdbs);
            List<List<JsonNode>> pods = ParallelCalls.map(
                    names,
                    node -> resources.list(
                            ApiResource.PODS,
                            null,
                            Map.of("fieldSelector", "spec.nodeName=" + node),
                            Function.identity()));
            return new Listed(
                    pods.stream()
                            .flatMap(List::stream)
                            .map(probe.podReader()::requirements)
                            .toList(),
                    pdbs.get());
        }
    }

    private Map<String, Reason> blocked(
            Map<String, DrainOptions> drains, List<PodRequirements> pods, List<PdbFacts> pdbs, LocalStorage storage) {
        SurgeReader surges = new SurgeReader(resources);
        DrainObstacles obstacles = new DrainObstacles(
                pdbs,
                storage,
                pdb -> List.of(),
                each -> Optional.ofNullable(surges.factsOf(
                                List.of(each),
                                pdbs,
                                new SchedulingSimulator(nodes.get(), List.of(), storage)::hasNodeForCopy)
                        .get(each.pod().uid())));

        VirtualMachines machines = VirtualMachineReader.read(resources, pods);
        Map<String, Reason> blocked = new TreeMap<>();
        drains.forEach((node, options) -> {
            List<PodRequirements> onNode =
                    pods.stream().filter(each -> each.pod().node().equals(node)).toList();
            Stream.concat(
                            obstacles.on(node, onNode, options).stream(),
                            onNode.stream().flatMap(each -> machines.riskOf(each.pod(), options, true).stream()))
                    .filter(DrainRisk::blocks)
                    .findFirst()
                    .ifPresent(risk -> blocked.put(node, risk.reason()));
        });
        return blocked;
    }

    /**
     * A node whose drain would block takes no place from the others. If a drain in progress has used up its PDB, it is
     * taken off {@code blocked}, because that is only a conflict.
     */
    private static CompatibleDrains selectCompatible(
            Task.Drains group, DrainConflicts conflicts, Map<String, Reason> blocked) {
        blocked.entrySet()
                .removeIf(node -> node.getValue().code() == ReasonCode.UNHEALTHY_PODS
                        && conflicts
                                .select(List.of(node.getKey()), group.options(), 1)
                                .nodes()
                                .isEmpty());
        return conflicts.select(
                group.nodes().stream()
                        .filter(node -> !blocked.containsKey(node))
                        .toList(),
                group.options(),
                group.together());
    }

    private void addDisturbedWorkloads(
            List<PodRequirements> moving, SchedulingSimulator scheduler, Map<String, List<Workload>> byNode) {
        Map<ObjectRef, ReplicaStatus> statuses = probe.statusOf(moving.stream()
                .flatMap(requirements -> requirements.replicaOf().stream())
                .toList());
        for (PodRequirements requirements : moving) {
            ReplicaStatus replicas = statuses.get(requirements.replicaOf().orElseThrow());
            if (replicas != null && replicas.ready() > 0) {
                Workload workload =
                        new Workload(replicas.workload(), replicas.ready(), scheduler.isPinned(requirements));
                add(byNode, requirements.pod().node(), workload);
            }
        }
    }

    static void add(Map<String, List<Workload>> byNode, String node, Workload workload) {
        byNode.merge(
                node,
                List.of(workload),
                (known, more) ->
                        Stream.concat(known.stream(), more.stream()).distinct().toList());
    }
}
