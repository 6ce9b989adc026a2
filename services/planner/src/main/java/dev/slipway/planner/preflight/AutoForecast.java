package dev.slipway.planner.preflight;

import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.NodeNames;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Forecasts a worker concurrency of {@code auto}: which workers would go together, and how much time that would save. */
public final class AutoForecast {
    /** The executor simulates the scheduler for each of these, which would make the preflight of a large cluster slow. */
    private static final int MAX_WORKERS = 120;

    private static final int MAX_STAGES = 5;

    private AutoForecast() {}

    /** Returns the drains that the executor has to forecast. For the first workers, it also asks which can go together. */
    public static List<Task.Drains> drainsOf(NodeSelection selection) {
        ClusterWithNodes view = selection.view();
        List<Task.Drains> drains = new ArrayList<>();
        Map<DrainOptions, List<String>> others = new LinkedHashMap<>();
        int room = view.autoWorkerLimit() > 1 ? MAX_WORKERS : 0;
        int asked = 0;
        for (List<Node> stage : selection.stages()) {
            DrainOptions options = view.drainFor(selection.groupSpecOf(stage.getFirst()));
            List<String> names = NodeNames.names(stage);
            int sample = stage.getFirst().isServer() || asked == MAX_STAGES ? 0 : Math.min(room, names.size());
            if (sample > 0) {
                moveTo(drains, others);
                drains.add(new Task.Drains(names.subList(0, sample), options, view.autoWorkerLimit()));
                room -= sample;
                asked++;
            }
            if (sample < names.size()) {
                others.computeIfAbsent(options, unused -> new ArrayList<>())
                        .addAll(names.subList(sample, names.size()));
            }
        }
        moveTo(drains, others);
        return drains;
    }

    /** Returns empty if {@code auto} would be no faster than the planned batches. */
    static Optional<Plan.AutoSaving> saving(
            NodeSelection selection, List<NodeBatch> planned, PreflightEvidence evidence) {
        List<NodeBatch> auto = NodeBatch.of(selection, evidence.drains(), evidence.addressedServer(), group -> true);
        if (auto.size() >= planned.size()) {
            return Optional.empty();
        }
        Function<List<NodeBatch>, Optional<Duration>> time = batches -> evidence.durations()
                .estimate(batches, evidence.hops(), selection.spec())
                .map(Plan.Estimate::duration);
        return Optional.of(new Plan.AutoSaving(
                auto.stream().mapToInt(batch -> batch.nodes().size()).max().orElseThrow(),
                Math.max(1, 100 * (planned.size() - auto.size()) / planned.size()),
                time.apply(planned)
                        .flatMap(now -> time.apply(auto).map(now::minus))
                        .orElse(null)));
    }

    private static void moveTo(List<Task.Drains> drains, Map<DrainOptions, List<String>> byOptions) {
        byOptions.forEach((options, nodes) -> drains.add(new Task.Drains(nodes, options, 0)));
        byOptions.clear();
    }
}
