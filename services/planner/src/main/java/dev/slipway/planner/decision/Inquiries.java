package dev.slipway.planner.decision;

import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.internal.PlannerCommand;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.internal.Task;
import dev.slipway.contracts.rollout.ChannelNames;
import dev.slipway.contracts.rollout.DrainOptions;
import dev.slipway.contracts.rollout.RolloutSpec;
import dev.slipway.contracts.rollout.Terms;
import dev.slipway.planner.budget.ClusterView;
import dev.slipway.planner.budget.Nodes;
import dev.slipway.planner.check.Preflight;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What the executor is asked to find out before one request is judged. Each answer is empty until it has come. */
record Inquiries(Draft draft, PlannerCommand.StartRollout request) {
    /** Most specs name no channel and no object, and are answered at once. */
    Optional<Report.Found> lookUp(ClusterView view) {
        RolloutSpec spec = request.spec();
        String id = prefix() + "lookup";
        boolean needed = spec.action().awaitedChannel().isPresent()
                || spec.jobs().namespace() != null
                || !spec.jobs().pullSecrets().isEmpty()
                || spec.terms().stream()
                        .map(Terms::pod)
                        .anyMatch(pod -> !pod.needs().isEmpty()
                                || !pod.containers().isEmpty()
                                || pod.priorityClassName() != null);
        if (!needed) {
            return Optional.of(new Report.Found(request.clusterId(), id, null, spec.action(), Map.of(), List.of()));
        }
        draft.tasks()
                .putIfAbsent(
                        id,
                        new Task.Lookup(
                                request.clusterId(),
                                id,
                                spec,
                                ChannelNames.versionOf(view.nodes(node -> true)).orElse(null)));
        return draft.facts().report(Report.Found.class, id);
    }

    /** One for each way in which the nodes are drained. */
    Optional<Map<DrainOptions, Report.Surveyed>> survey(Preflight preflight) {
        RolloutSpec spec = preflight.spec();
        Map<DrainOptions, List<Node>> byDrain = preflight.going().stream()
                .collect(Collectors.groupingBy(
                        node -> preflight.view().drainFor(preflight.termsOf(node)),
                        LinkedHashMap::new,
                        Collectors.toList()));
        if (byDrain.isEmpty()) {
            byDrain.put(DrainOptions.NONE, List.of());
        }
        Map<DrainOptions, Report.Surveyed> reports = new LinkedHashMap<>();
        byDrain.forEach((drain, nodes) -> {
            String id = prefix() + ShortId.of(drain.toString());
            draft.tasks()
                    .putIfAbsent(
                            id,
                            new Task.Survey(
                                    request.clusterId(),
                                    id,
                                    Nodes.names(nodes),
                                    drain,
                                    spec.jobs().place(),
                                    !spec.secretFacts().carried().isEmpty()));
            draft.facts().report(Report.Surveyed.class, id).ifPresent(report -> reports.put(drain, report));
        });
        return Optional.of(reports).filter(all -> all.size() == byDrain.size());
    }

    boolean haveBegun() {
        return draft.tasks().keySet().stream().anyMatch(id -> id.startsWith(prefix()));
    }

    void withdraw() {
        draft.tasks().keySet().removeIf(id -> id.startsWith(prefix()));
    }

    private String prefix() {
        return "s-" + ShortId.of(request.header().id()) + "-";
    }
}
