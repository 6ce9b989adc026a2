package dev.slipway.executor.preflight;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.rollout.DrainForecast;
import dev.slipway.contracts.rollout.ExpectedOutage;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.executor.eviction.PdbFacts;
import dev.slipway.executor.forecast.DrainConflicts;
import dev.slipway.executor.forecast.DrainForecaster;
import dev.slipway.executor.forecast.DrainRisk;
import dev.slipway.executor.forecast.LocalStorage;
import dev.slipway.executor.forecast.NodeCapacity;
import dev.slipway.executor.forecast.PodRequirements;
import dev.slipway.executor.readers.ApiResource;
import dev.slipway.executor.readers.ForecastInputReader;
import dev.slipway.executor.readers.GenericResourceReader;
import dev.slipway.executor.readers.PodReader;
import dev.slipway.executor.readers.SurgeReader;
import dev.slipway.executor.readers.VirtualMachineReader;
import dev.slipway.executor.worker.ParallelCalls;
import dev.slipway.protocol.task.Task;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The forecast for every drain of a rollout, made from one paged list of each resource. */
record RolloutDrainForecast(List<Finding> findings, Map<String, DrainForecast> byNode) {
    private static final int MAX_LISTED_OUTAGES = 100;

    static final RolloutDrainForecast NONE = new RolloutDrainForecast(List.of(), Map.of());

    static RolloutDrainForecast of(GenericResourceReader resources, PodReader reader, Task.Preflight task) {
        List<Task.Drains> drains = task.drains().stream()
                .filter(group -> group.options().enabled())
                .toList();
        if (drains.isEmpty()) {
            return NONE;
        }
        Forecasters forecasters = read(resources, reader);
        DrainForecaster forecast = forecasters.alone();
        Map<String, Integer> autoBatches = new HashMap<>();
        drains.stream()
                .filter(group -> group.together() > 0)
                .forEach(group -> autoBatches.putAll(
                        forecasters.together().batches(group.nodes(), group.options(), group.together())));
        Map<String, DrainForecaster.NodeForecast> nodeForecasts = new LinkedHashMap<>();
        drains.forEach(group ->
                group.nodes().forEach(node -> nodeForecasts.put(node, forecast.of(node, group.options()))));
        Map<String, DrainForecast> byNode = new HashMap<>();
        int room = task.namesBytes();
        int outagesToList = MAX_LISTED_OUTAGES;
        for (Map.Entry<String, DrainForecaster.NodeForecast> nodeForecast : nodeForecasts.entrySet()) {
            List<String> pods = nodeForecast.getValue().removedPods().stream()
                    .map(ObjectRef::path)
                    .toList();
            room -= pods.stream()
                    .mapToInt(path -> path.length() + "\"\",".length())
                    .sum();
            List<ExpectedOutage> outages = nodeForecast.getValue().outages();
            List<ExpectedOutage> listed = outages.stream().limit(outagesToList).toList();
            outagesToList -= listed.size();
            byNode.put(
                    nodeForecast.getKey(),
                    new DrainForecast(
                            pods.size(),
                            room < 0 ? List.of() : pods,
                            nodeForecast.getValue().blocker().map(Reason::code).orElse(null),
                            autoBatches.get(nodeForecast.getKey()),
                            outages.size(),
                            listed));
        }
        return new RolloutDrainForecast(
                DrainRisk.summarize(nodeForecasts.values().stream()
                        .flatMap(nodeForecast -> nodeForecast.risks().stream())
                        .toList()),
                byNode);
    }

    private record Forecasters(DrainForecaster alone, DrainConflicts together) {}

    private static Forecasters read(GenericResourceReader resources, PodReader reader) {
        ForecastInputReader forecastInputs = new ForecastInputReader(resources);
        try (ParallelCalls.Group calls = new ParallelCalls.Group()) {
            Supplier<List<NodeCapacity>> nodes = calls.start(forecastInputs::nodes);
            Supplier<List<PdbFacts>> pdbs = calls.start(forecastInputs::pdbs);
            List<PodRequirements> podRequirements = resources.list(ApiResource.PODS, reader::requirements);
            LocalStorage storage = forecastInputs.storageOf(podRequirements);
            return new Forecasters(
                    new DrainForecaster(
                            nodes.get(),
                            podRequirements,
                            pdbs.get(),
                            storage,
                            VirtualMachineReader.read(resources, podRequirements),
                            new SurgeReader(resources).factsOf(podRequirements, pdbs.get(), pod -> true)),
                    new DrainConflicts(nodes.get(), podRequirements, pdbs.get(), storage, Set.of()));
        }
    }
}
