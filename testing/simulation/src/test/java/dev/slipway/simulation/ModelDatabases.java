package dev.slipway.simulation;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.forecast.DrainConflicts;
import dev.slipway.executor.forecast.LocalStorage;
import dev.slipway.executor.forecast.PodRequirements;
import dev.slipway.executor.forecast.SchedulingConstraints;
import dev.slipway.protocol.task.CompatibleDrains;
import dev.slipway.protocol.task.Task;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Models three databases. Each worker has a member of one, on a local volume, so the member never moves. */
final class ModelDatabases {
    private static final SchedulingConstraints ANYWHERE = new SchedulingConstraints(List.of(), List.of(), List.of());

    private ModelDatabases() {}

    static String on(String worker) {
        return "database-" + Math.floorMod(worker.hashCode(), 3);
    }

    /** Runs the production conflict check, or returns null if the evaluation does not ask for it. */
    static CompatibleDrains compatibleDrains(ModelWorld world, Task.EvaluateGates evaluation) {
        List<PodRequirements> members = world.kubelets.hosts.entrySet().stream()
                .filter(host -> host.getValue().roles.isEmpty() && world.bug != PlantedBug.CONFLICTS_IGNORED)
                .map(host -> member(host.getKey(), host.getValue().up))
                .toList();
        DrainConflicts conflicts = new DrainConflicts(
                List.of(),
                members,
                List.of(),
                new LocalStorage(Map.of(), Set.of(), List.of(), ""),
                Set.copyOf(evaluation.question().out()));
        return evaluation.drains().stream()
                .filter(drains -> drains.together() > 0)
                .findFirst()
                .map(drains -> conflicts.select(drains.nodes(), drains.options(), drains.together()))
                .orElse(null);
    }

    private static PodRequirements member(String worker, boolean ready) {
        PodFacts pod = new PodFacts(
                ObjectRef.pod("shop", on(worker) + "-" + worker),
                worker,
                worker,
                Map.of(),
                PodFacts.Owner.OTHER_CONTROLLER,
                new ObjectRef("StatefulSet", "shop", on(worker)),
                null,
                PodFacts.EmptyDir.NONE,
                PodFacts.Phase.RUNNING,
                false,
                ready,
                List.of());
        return new PodRequirements(pod, ANYWHERE, Map.of(), List.of(), false);
    }
}
