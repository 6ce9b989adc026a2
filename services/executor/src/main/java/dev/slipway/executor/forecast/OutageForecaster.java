package dev.slipway.executor.forecast;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.rollout.ExpectedOutage;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.SurgeDecision;
import dev.slipway.executor.eviction.SurgeFacts;
import dev.slipway.executor.forecast.SchedulingSimulator.SchedulingFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Predicts which workloads a drain leaves without a ready pod, by the disruption report's definition of an outage. */
final class OutageForecaster {
    private static final String LEAVE =
            "if it can run through a restart of the kubelet, keep it in place with --leave-pods";

    private final Map<ObjectRef, Long> serving;
    private final SurgeForecast surges;
    private final DrainObstacles obstacles;
    private final SchedulingSimulator scheduler;

    OutageForecaster(
            List<PodRequirements> pods, SurgeForecast surges, DrainObstacles obstacles, SchedulingSimulator scheduler) {
        this.serving = pods.stream()
                .filter(PodRequirements::serves)
                .collect(Collectors.groupingBy(OutageForecaster::workloadOf, Collectors.counting()));
        this.surges = surges;
        this.obstacles = obstacles;
        this.scheduler = scheduler;
    }

    /** {@code failures} has those of the {@code removed} pods that no other node would take. */
    List<ExpectedOutage> of(
            List<PodRequirements> removed, Map<PodRequirements, SchedulingFailure> failures, DrainOptions options) {
        return removed.stream()
                .filter(PodRequirements::serves)
                .collect(Collectors.groupingBy(OutageForecaster::workloadOf, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .filter(workload -> workload.getValue().size() == serving.getOrDefault(workload.getKey(), 0L))
                .flatMap(workload -> outage(workload.getKey(), workload.getValue(), failures, options).stream())
                .toList();
    }

    /** {@code pods} are all that serve the workload, so the drain's treatment of the last one decides. */
    private Optional<ExpectedOutage> outage(
            ObjectRef workload,
            List<PodRequirements> pods,
            Map<PodRequirements, SchedulingFailure> failures,
            DrainOptions options) {
        PodRequirements last = pods.getLast();
        PodFacts pod = last.pod();
        boolean evicted = pod.drainAction(options) == PodFacts.DrainAction.EVICTED;
        Optional<SurgeFacts> facts = surges.factsOf(last);
        SurgeDecision decision = facts.map(found -> SurgeDecision.of(pod, options, found, 0))
                .orElseGet(() -> new SurgeDecision.Impossible(SurgeDecision.Obstacle.NOT_A_DEPLOYMENT));
        boolean isKept = decision instanceof SurgeDecision.ReplaceFirst
                || obstacles.pdbsOf(pod).stream().anyMatch(pdb -> pdb.counts(pod) && pdb.allowed() < pods.size())
                || (facts.filter(SurgeFacts::keepsLastReplica).isPresent() && !scheduler.isPinned(last));
        if (evicted && isKept) {
            return Optional.empty();
        }
        if (pod.owner() == PodFacts.Owner.NOBODY) {
            return Optional.of(new ExpectedOutage(workload, "no controller would create it again", LEAVE));
        }
        if (failures.get(last) instanceof SchedulingSimulator.BoundVolume) {
            return Optional.of(new ExpectedOutage(workload, "no other node can use its volume", LEAVE));
        }
        if (failures.get(last) instanceof SchedulingSimulator.NoNode(String why)) {
            return Optional.of(new ExpectedOutage(workload, why, "add a node that suits it; or, " + LEAVE));
        }
        return Optional.of(
                evicted && decision instanceof SurgeDecision.Impossible(SurgeDecision.Obstacle obstacle)
                        ? new ExpectedOutage(workload, obstacle.why(), obstacle.remedy())
                        : new ExpectedOutage(
                                workload, "its pods are deleted and not evicted", "let the drain evict them"));
    }

    private static ObjectRef workloadOf(PodRequirements requirements) {
        return Objects.requireNonNullElse(
                requirements.pod().workload(), requirements.pod().ref());
    }
}
