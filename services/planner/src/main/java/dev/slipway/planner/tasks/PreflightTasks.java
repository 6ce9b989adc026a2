package dev.slipway.planner.tasks;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.ChannelNames;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.preflight.AutoForecast;
import dev.slipway.planner.preflight.InClusterChecks;
import dev.slipway.planner.preflight.Preflight;
import dev.slipway.planner.preflight.UpgradePath;
import dev.slipway.planner.rollout.ClusterSettings;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that the executor runs before one start request is decided. Each method creates its task if needed, and
 * returns empty until the result has arrived.
 */
public record PreflightTasks(MutablePlannerState state, PlannerCommand.StartRollout request) {
    private static final int PLAN_BYTES = 850 * 1024;
    private static final int BYTES_FOR_A_NODE = 250;

    /** Resolves the channel and the objects that the spec names. Most specs name none, and need no task. */
    public Optional<Report.ResolvedSpec> resolveSpec(ClusterWithNodes view) {
        RolloutSpec spec = ClusterSettings.appliedTo(request.spec(), view.cluster());
        String id = prefix() + "lookup";
        boolean needed = spec.action().unresolvedChannel().isPresent()
                || spec.jobs().namespace() != null
                || !spec.jobs().pullSecrets().isEmpty()
                || spec.effectiveGroups().stream()
                        .map(EffectiveGroupSpec::pod)
                        .anyMatch(pod -> !pod.requiredObjects().isEmpty()
                                || !pod.containers().isEmpty()
                                || pod.priorityClassName() != null);
        if (!needed) {
            return Optional.of(
                    new Report.ResolvedSpec(request.clusterId(), id, null, spec.action(), Map.of(), List.of()));
        }
        state.tasks()
                .putIfAbsent(new Task.ResolveSpec(
                        request.clusterId(),
                        id,
                        spec,
                        ChannelNames.versionOf(view.nodes(node -> true)).orElse(null)));
        return state.input().report(Report.ResolvedSpec.class, id);
    }

    /**
     * The latest release of each minor version on an upgrade path, as far as the request or the channels say.
     *
     * @param problem why a channel could not be resolved
     */
    public record Releases(List<Version> known, @Nullable Reason problem) {}

    public Optional<Releases> releases(UpgradePath upgradePath) {
        if (!request.releases().isEmpty() || upgradePath.target().distribution() == Distribution.OTHER) {
            return Optional.of(new Releases(request.releases(), null));
        }
        List<Optional<Report.ResolvedSpec>> answers = upgradePath.intermediateMinors().stream()
                .map(minor -> {
                    String id = prefix() + minor;
                    state.tasks()
                            .putIfAbsent(new Task.ResolveSpec(
                                    request.clusterId(),
                                    id,
                                    RolloutSpec.of(new Action.Upgrade(null, minor, null)),
                                    upgradePath.target()));
                    return state.input().report(Report.ResolvedSpec.class, id);
                })
                .toList();
        List<Report.ResolvedSpec> found =
                answers.stream().flatMap(Optional::stream).toList();
        return Optional.of(new Releases(
                        found.stream()
                                .flatMap(each -> each.action().target().stream())
                                .toList(),
                        found.stream()
                                .flatMap(each -> Stream.ofNullable(each.problem()))
                                .findFirst()
                                .orElse(null)))
                .filter(unused -> found.size() == answers.size());
    }

    public Optional<Report.PreflightResult> runInCluster(Preflight preflight) {
        String id = prefix() + "survey";
        state.tasks().computeIfAbsent(id, unused -> {
            ClusterWithNodes view = preflight.view();
            List<Node> going = preflight.nodesToProcess();
            return new Task.Preflight(
                    request.clusterId(),
                    id,
                    preflight.spec(),
                    AutoForecast.drainsOf(preflight),
                    going.stream()
                            .findFirst()
                            .map(first -> new Task.AdmissionSample(
                                    first.name(), view.jobTemplateFor(preflight.groupSpecOf(first))))
                            .orElse(null),
                    InClusterChecks.mayRemoveApis(preflight),
                    request.dryRun() ? roomForNames(view) : 0);
        });
        return state.input().report(Report.PreflightResult.class, id);
    }

    /** The plan has to fit in one record, beside the spec and a line for each node. */
    private int roomForNames(ClusterWithNodes view) {
        return Math.max(
                0,
                PLAN_BYTES
                        - request.specSize()
                        - view.nodes(node -> true).stream()
                                .mapToInt(node -> BYTES_FOR_A_NODE + node.name().length())
                                .sum());
    }

    public boolean haveBegun() {
        return state.tasks().ids().stream().anyMatch(id -> id.startsWith(prefix()));
    }

    public void removeAll() {
        state.tasks().removeIf(task -> task.id().startsWith(prefix()));
    }

    private String prefix() {
        return "s-" + ShortId.of(request.header().id()) + "-";
    }
}
