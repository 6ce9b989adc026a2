package dev.slipway.planner.tasks;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.preflight.Preflight;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Creates the tasks that label finished nodes as done. A rollout ends only once the inventory shows the labels, because
 * the same spec would otherwise find work again a moment later.
 */
public final class DoneLabelTasks {
    private static final int MAX_CONCURRENT_TASKS = 20;

    private DoneLabelTasks() {}

    public static void request(MutablePlannerState state) {
        if (state.view().isEmpty() && state.rollouts().current().isPresent()) {
            return;
        }
        Map<String, Task> wanted = new HashMap<>();
        state.rollouts()
                .current()
                .ifPresent(rollout -> missingLabels(rollout, state.view().orElseThrow()).stream()
                        .limit(MAX_CONCURRENT_TASKS)
                        .forEach(task -> wanted.put(task.id(), task)));
        state.tasks().removeIf(task -> task instanceof Task.LabelNode && !wanted.containsKey(task.id()));
        wanted.values().forEach(state.tasks()::put);
    }

    public static boolean isDone(MutablePlannerState state, MutableRollout rollout) {
        return !usesLabels(rollout)
                || state.view()
                        .filter(view -> missingLabels(rollout, view).isEmpty())
                        .isPresent();
    }

    /** Whether labels cannot be written at present. That must not delay an abort. */
    public static boolean isStuck(MutablePlannerState state) {
        Cluster cluster = state.input().cluster();
        return cluster == null || cluster.problem() != null || waitReason(state).isPresent();
    }

    /** Returns why a label cannot be written, if the executor has reported that. */
    public static Optional<Reason> waitReason(MutablePlannerState state) {
        return state.tasks()
                .ofType(Task.LabelNode.class)
                .flatMap(task ->
                        state
                                .input()
                                .report(Report.JobProgress.class, task.id())
                                .map(Report.JobProgress::waiting)
                                .stream())
                .findFirst();
    }

    private static boolean usesLabels(MutableRollout rollout) {
        return (rollout.spec().name() != null || !rollout.spec().groups().isEmpty())
                && JobPolicy.placeholderIn(rollout.spec()).isEmpty();
    }

    private static List<Task.LabelNode> missingLabels(MutableRollout rollout, ClusterWithNodes view) {
        Preflight preflight = new Preflight(rollout.spec(), view);
        List<Task.LabelNode> missing = new ArrayList<>();
        for (Node node : view.nodes(any -> usesLabels(rollout))) {
            Optional<RolloutNode> member = rollout.members().named(node.name(), node.uid());
            RolloutNode.State nodeState = member.map(RolloutNode::state).orElse(null);
            Map<String, String> labels = new TreeMap<>();
            if (nodeState == RolloutNode.State.DONE
                    && rollout.spec().action().target().isEmpty()) {
                EffectiveGroupSpec groupSpec = rollout.groupSpecOf(member.orElseThrow());
                // The node may have opted out since, using the very label that would be written.
                labels.putAll(groupSpec.matches(node) ? groupSpec.labels() : Map.of());
                labels.entrySet().removeAll(node.labels().entrySet());
            } else if (nodeState != RolloutNode.State.ACTIVE && nodeState != RolloutNode.State.FAILED) {
                labels.putAll(preflight.missingDoneLabels(node));
            }
            if (!labels.isEmpty()) {
                missing.add(new Task.LabelNode(
                        node.clusterId(),
                        "l-" + ShortId.of(rollout.id(), node.uid(), labels.toString()),
                        node.name(),
                        node.uid(),
                        labels));
            }
        }
        return missing;
    }
}
