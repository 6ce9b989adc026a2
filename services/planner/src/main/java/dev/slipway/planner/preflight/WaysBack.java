package dev.slipway.planner.preflight;

import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Stage;
import dev.slipway.contracts.rollout.WayBack;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.planner.budget.ClusterWithNodes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what undoes each stage of a plan. */
public record WaysBack(RolloutSpec spec, VersionRules installed) {
    private static final String UNKNOWN_JOB = "Slipway does not know what a job changes";

    /** What the nodes of one stage have in common. */
    private record Kind(
            Stage.Tier tier,
            WayBack.Method method,
            @Nullable String why) {}

    public List<WayBack> of(Plan plan, ClusterWithNodes view, KnownHosts hosts) {
        Map<String, Node> byName = new HashMap<>();
        view.nodes(node -> true).forEach(node -> byName.put(node.name(), node));
        List<Node> nodes = plan.nodes().stream()
                .flatMap(entry -> Stream.ofNullable(byName.get(entry.name())))
                .toList();
        if (spec.action() instanceof Action.Job) {
            return stages(
                    nodes,
                    null,
                    node -> new Kind(tierOf(node), WayBack.Method.NONE, UNKNOWN_JOB),
                    node -> Optional.empty());
        }

        List<WayBack> stages = new ArrayList<>();
        Version previous = null;
        for (Version to :
                plan.route().isEmpty() ? spec.action().target().stream().toList() : plan.route()) {
            stages.addAll(ofHop(nodes, hosts, previous, to, plan.takesSnapshot()));
            previous = to;
        }
        return stages;
    }

    /** Says why the old binary alone cannot undo the action on a node that ran this version, or is empty if it can. */
    public Optional<String> whyIrreversible(Node node, String fromVersion) {
        return spec.action() instanceof Action.Job
                ? Optional.of(UNKNOWN_JOB)
                : spec.action()
                        .target()
                        .flatMap(to -> Version.tryParse(fromVersion)
                                .flatMap(
                                        from -> RevertPolicy.of(spec, installed).whyUnsafe(node, from, to)));
    }

    private List<WayBack> ofHop(
            List<Node> nodes, KnownHosts hosts, @Nullable Version previous, Version to, boolean takesSnapshot) {
        RevertPolicy policy = RevertPolicy.of(spec.route() ? spec.forHop(to) : spec, installed);
        Function<Node, Version> from = node ->
                previous == null || node.hasReached(previous) ? node.version().orElseThrow() : previous;
        Function<Node, Kind> kind = node -> policy.whyUnsafe(node, from.apply(node), to)
                .map(why -> new Kind(tierOf(node), takesSnapshot ? WayBack.Method.RESTORE : WayBack.Method.NONE, why))
                .or(() -> policy.whyNotArmed(node, from.apply(node), to)
                        .or(() -> hosts.factsOf(node).flatMap(RevertChecks::obstacleIn))
                        .map(why -> new Kind(tierOf(node), WayBack.Method.REINSTALL, why)))
                .orElseGet(() -> new Kind(tierOf(node), WayBack.Method.REVERT, null));
        return stages(
                nodes.stream()
                        .filter(node -> node.version().isPresent() && !node.hasReached(to))
                        .toList(),
                to,
                kind,
                from.andThen(Optional::of));
    }

    private static List<WayBack> stages(
            List<Node> nodes,
            @Nullable Version to,
            Function<Node, Kind> kindOf,
            Function<Node, Optional<Version>> from) {
        List<WayBack> stages = new ArrayList<>();
        nodes.stream()
                .collect(Collectors.groupingBy(kindOf, LinkedHashMap::new, Collectors.toList()))
                .forEach((kind, alike) -> stages.add(new WayBack(
                        alike.stream()
                                .flatMap(node -> from.apply(node).stream())
                                .min(Comparator.naturalOrder())
                                .orElse(null),
                        to,
                        kind.tier(),
                        alike.size(),
                        alike.getFirst().name(),
                        kind.method(),
                        kind.why(),
                        kind.method().isIrreversible() && stages.stream().noneMatch(WayBack::pointOfNoReturn))));
        return stages;
    }

    private static Stage.Tier tierOf(Node node) {
        return Stage.of(node.roles(), 0, null).tier();
    }
}
