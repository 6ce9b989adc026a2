package dev.slipway.executor.forecast;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.ExpectedOutage;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.PdbFacts;
import dev.slipway.executor.eviction.PdbOperator;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.SurgeFacts;
import dev.slipway.executor.eviction.UnevictablePods;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Predicts what draining each node would do if it were the only node out. It applies the same rules as the real drain.
 */
public final class DrainForecaster {
    /** The pods that one node's drain would remove, and the risks and outages of that drain. */
    public record NodeForecast(List<ObjectRef> removedPods, List<DrainRisk> risks, List<ExpectedOutage> outages) {
        public Optional<Reason> blocker() {
            return risks.stream()
                    .filter(DrainRisk::blocks)
                    .map(DrainRisk::reason)
                    .findFirst();
        }
    }

    private final Map<String, List<PodRequirements>> byNode;
    private final Map<ObjectRef, Long> replicas;
    private final DrainObstacles obstacles;
    private final SchedulingSimulator scheduler;
    private final VirtualMachines machines;
    private final SurgeForecast surges;
    private final OutageForecaster outages;

    /** {@code surgeFacts} is keyed by pod UID. */
    public DrainForecaster(
            List<NodeCapacity> nodes,
            List<PodRequirements> podRequirements,
            List<PdbFacts> pdbs,
            LocalStorage storage,
            VirtualMachines machines,
            Map<String, SurgeFacts> surgeFacts) {
        this.machines = machines;
        Map<String, List<PodFacts>> byNamespace = podRequirements.stream()
                .map(PodRequirements::pod)
                .collect(Collectors.groupingBy(pod -> String.valueOf(pod.ref().namespace())));
        List<PodFacts> unready = podRequirements.stream()
                .map(PodRequirements::pod)
                .filter(pod -> !pod.ready() && !pod.isFinished())
                .toList();
        Map<PdbFacts, List<ObjectRef>> unreadyUnder = new HashMap<>();
        byNode = podRequirements.stream()
                .collect(
                        Collectors.groupingBy(requirements -> requirements.pod().node()));
        replicas = podRequirements.stream()
                .flatMap(requirements -> requirements.replicaOf().stream())
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
        scheduler = new SchedulingSimulator(nodes, podRequirements, storage);
        surges = new SurgeForecast(surgeFacts, podRequirements, scheduler);
        obstacles = new DrainObstacles(
                pdbs,
                storage,
                pdb -> unreadyUnder.computeIfAbsent(pdb, unused -> UnevictablePods.refs(unready, pdb::covers)),
                surges::factsOf,
                (pdb, primary) ->
                        byNamespace.getOrDefault(String.valueOf(primary.ref().namespace()), List.of()).stream()
                                .anyMatch(pod -> pdb.isStandby(pod, primary)));
        outages = new OutageForecaster(podRequirements, surges, obstacles, scheduler);
    }

    public NodeForecast of(String node, DrainOptions options) {
        List<PodRequirements> podRequirements = byNode.getOrDefault(node, List.of());
        List<PodRequirements> removedPods = podRequirements.stream()
                .filter(requirements -> requirements.pod().drainAction(options).isRemoval())
                .toList();
        List<PodRequirements> moving = removedPods.stream()
                .filter(requirements -> requirements.replicaOf().isPresent())
                .toList();
        Map<PodRequirements, SchedulingSimulator.SchedulingFailure> failures = scheduler.unschedulable(moving);
        List<DrainRisk> risks = new ArrayList<>(obstacles.on(node, podRequirements, options));
        risks.addAll(stalledPdbRisks(
                node,
                moving.stream()
                        .filter(requirements -> requirements.pod().drainAction(options) == PodFacts.DrainAction.EVICTED)
                        .toList(),
                failures.keySet()));
        List<PodFacts> stuck =
                failures.keySet().stream().map(PodRequirements::pod).toList();
        failures.forEach((requirements, failure) -> risks.add(surges.stallRisk(requirements, stuck, options)
                .orElseGet(() -> unschedulableRisk(node, requirements.pod(), failure))));
        List<DrainRisk> ofMachines = removedPods.stream()
                .flatMap(each -> machines.riskOf(each.pod(), options, !failures.containsKey(each)).stream())
                .toList();
        risks.addAll(ofMachines);
        moving.stream()
                .filter(requirements -> !failures.containsKey(requirements))
                .forEach(requirements -> surges.lastReadyPodRisk(requirements, options)
                        .or(() -> onlyReplicaRisk(requirements, options))
                        .ifPresent(risks::add));
        return new NodeForecast(
                removedPods.stream()
                        .map(requirements -> requirements.pod().ref())
                        .toList(),
                risks,
                Stream.concat(
                                outages.of(removedPods, failures, options).stream(),
                                ofMachines.stream().flatMap(risk -> VirtualMachines.outageOf(risk).stream()))
                        .toList());
    }

    /**
     * Finds drains that would stall. A PDB allows another disruption only once a replacement is Ready, so unschedulable
     * replacements use it up until someone steps in.
     */
    private List<DrainRisk> stalledPdbRisks(String node, List<PodRequirements> evicted, Set<PodRequirements> failures) {
        Map<PdbFacts, List<PodRequirements>> byPdb = new LinkedHashMap<>();
        for (PodRequirements requirements : failures.isEmpty() ? List.<PodRequirements>of() : evicted) {
            obstacles.pdbsOf(requirements.pod()).stream()
                    .filter(pdb -> pdb.allowed() > 0 && pdb.counts(requirements.pod()))
                    .forEach(pdb -> byPdb.computeIfAbsent(pdb, unused -> new ArrayList<>())
                            .add(requirements));
        }
        List<DrainRisk> risks = new ArrayList<>();
        byPdb.forEach((pdb, held) -> {
            List<ObjectRef> unschedulable = held.stream()
                    .filter(failures::contains)
                    .map(requirements -> requirements.pod().ref())
                    .toList();
            if (held.size() > pdb.allowed() && unschedulable.size() >= pdb.allowed()) {
                boolean operated = pdb.operator() != PdbOperator.NONE;
                risks.add(DrainRisk.of(
                        ReasonCode.NOWHERE_TO_RUN,
                        !operated,
                        pdb.ref().title() + " lets " + pdb.allowed() + " of its " + held.size() + " pods on " + node
                                + " go, and no other node would take the replacements",
                        operated
                                ? pdb.operator().advice()
                                : "make room for them elsewhere, relax the PodDisruptionBudget, or keep them where they are with --leave-pods",
                        Stream.concat(Stream.of(pdb.ref()), unschedulable.stream())
                                .toList()));
            }
        });
        return risks;
    }

    private static DrainRisk unschedulableRisk(
            String node, PodFacts pod, SchedulingSimulator.SchedulingFailure failure) {
        String down = "pod " + pod.ref().path() + " is down until " + node + " is back: ";
        return switch (failure) {
            case SchedulingSimulator.BoundVolume(ObjectRef claim) ->
                DrainRisk.of(
                        ReasonCode.NODE_BOUND_VOLUME,
                        false,
                        down + "no other node can use the volume of its claim " + claim.name(),
                        "if it can run through a restart of the kubelet, keep it there with --leave-pods",
                        List.of(pod.ref(), claim));
            case SchedulingSimulator.NoNode(String why) ->
                DrainRisk.of(
                        ReasonCode.NOWHERE_TO_RUN,
                        false,
                        down + why,
                        "add a node that suits it, or keep it where it is with --leave-pods",
                        List.of(pod.ref()));
        };
    }

    private Optional<DrainRisk> onlyReplicaRisk(PodRequirements requirements, DrainOptions options) {
        return requirements
                .replicaOf()
                .filter(workload ->
                        PodRequirements.hasReplicaCount(workload) && replicas.getOrDefault(workload, 0L) == 1)
                .flatMap(workload -> surges.onlyReplicaRisk(requirements, workload, options));
    }
}
