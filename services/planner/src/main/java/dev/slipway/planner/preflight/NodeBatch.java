package dev.slipway.planner.preflight;

import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.DrainForecast;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.planner.budget.NodeNames;
import dev.slipway.planner.budget.WorkerRamp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Nodes of one stage that can be out of service together. */
record NodeBatch(List<Node> nodes, EffectiveGroupSpec terms) {
    /**
     * Returns the batches in rollout order. As in the real rollout, a worker whose drain would block and the server
     * that the kubeconfig addresses go last in their stages.
     */
    static List<NodeBatch> of(
            NodeSelection selection, Map<String, DrainForecast> drains, @Nullable String addressedServer) {
        return of(selection, drains, addressedServer, EffectiveGroupSpec::hasAutoConcurrency);
    }

    /** {@code isAuto} selects the groups whose workers go as with a concurrency of {@code auto}. */
    static List<NodeBatch> of(
            NodeSelection selection,
            Map<String, DrainForecast> drains,
            @Nullable String addressedServer,
            Predicate<EffectiveGroupSpec> isAuto) {
        Predicate<Node> goesLast = node -> node.isServer()
                ? node.name().equals(addressedServer)
                : Optional.ofNullable(drains.get(node.name()))
                        .map(DrainForecast::blockedBy)
                        .isPresent();
        List<NodeBatch> batches = new ArrayList<>();
        Set<String> due = new HashSet<>(NodeNames.names(selection.nodesToProcess()));
        for (List<Node> stage : selection.stages()) {
            EffectiveGroupSpec terms = selection.groupSpecOf(stage.getFirst());
            int size = stage.getFirst().isServer() ? 1 : selection.view().workerLimit(terms);
            List<Node> ordered =
                    stage.stream().sorted(Comparator.comparing(goesLast::test)).toList();
            boolean auto = !stage.getFirst().isServer() && isAuto.test(terms);
            List<List<Node>> parts =
                    auto ? forecastBatches(ordered, selection.view().autoWorkerLimit(), drains) : split(ordered, size);
            if (auto && selection.view().drainFor(terms).enabled()) {
                parts = rampedUp(parts, new WorkerRamp(selection.view(), due));
            }
            parts.forEach(nodes -> batches.add(new NodeBatch(nodes, terms)));
            stage.forEach(node -> due.remove(node.name()));
        }
        return batches;
    }

    /** Splits a stage into batches. The workers without a forecast are assumed to conflict as often as those with one. */
    private static List<List<Node>> forecastBatches(List<Node> stage, int limit, Map<String, DrainForecast> drains) {
        Map<Integer, List<Node>> forecast = new TreeMap<>();
        List<Node> others = new ArrayList<>();
        for (Node node : stage) {
            Optional.ofNullable(drains.get(node.name()))
                    .map(DrainForecast::autoBatch)
                    .map(batch -> forecast.computeIfAbsent(batch, unused -> new ArrayList<>()))
                    .orElse(others)
                    .add(node);
        }
        int size = forecast.size() < 2 ? limit : Math.ceilDiv(stage.size() - others.size(), forecast.size());
        return Stream.concat(forecast.values().stream(), split(others, size).stream())
                .toList();
    }

    /** Splits the first batches of a stage, which are larger than the ramp allows by then. */
    private static List<List<Node>> rampedUp(List<List<Node>> batches, WorkerRamp atStart) {
        Set<String> due = new HashSet<>(atStart.due());
        List<List<Node>> ramped = new ArrayList<>();
        int limit = 0;
        for (List<Node> batch : batches) {
            int from = 0;
            while (from < batch.size()) {
                if (limit < batch.size() - from) {
                    limit = new WorkerRamp(atStart.view(), due).limitFor(batch.getFirst());
                }
                List<Node> part = batch.subList(from, Math.min(batch.size(), from + limit));
                part.forEach(node -> due.remove(node.name()));
                ramped.add(part);
                from += part.size();
            }
        }
        return ramped;
    }

    private static List<List<Node>> split(List<Node> nodes, int size) {
        return IntStream.range(0, Math.ceilDiv(nodes.size(), size))
                .mapToObj(index -> nodes.subList(index * size, Math.min(nodes.size(), (index + 1) * size)))
                .toList();
    }
}
