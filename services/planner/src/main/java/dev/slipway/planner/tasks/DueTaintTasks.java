package dev.slipway.planner.tasks;

import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Taint;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * With a concurrency of {@code auto}, keeps the taint {@link Taint#DUE} on the workers that have yet to be drained. It
 * goes by the Nodes' own taints, so it also removes those that a crash, a restore or another installation left behind.
 */
public final class DueTaintTasks {
    private static final int MAX_CONCURRENT_TASKS = 30;

    private DueTaintTasks() {}

    public static void request(MutablePlannerState state) {
        if (state.view().isEmpty() && state.input().cluster() != null) {
            return;
        }
        Map<String, Task> wanted = state.view().stream()
                .flatMap(view -> {
                    Set<String> due = state.rollouts()
                            .running()
                            .filter(rollout -> !state.isRolloutIdle())
                            .map(rollout -> nodesToTaint(view, rollout))
                            .orElse(Set.of());
                    return view
                            .nodes(node -> due.contains(node.name())
                                    || taintOwner(node).isPresent())
                            .stream()
                            .flatMap(node -> change(state, node, due.contains(node.name())).stream());
                })
                .limit(MAX_CONCURRENT_TASKS)
                .collect(Collectors.toMap(Task::id, Function.identity()));
        state.tasks().removeIf(task -> task instanceof Task.SetDueTaint && !wanted.containsKey(task.id()));
        wanted.values().forEach(state.tasks()::put);
    }

    /**
     * Whether a rollout may end. In standalone mode, nothing would remove a taint afterwards. One that cannot be removed
     * is only a preference, and so delays nothing.
     */
    public static boolean isDone(MutablePlannerState state) {
        boolean refused = state.tasks()
                .ofType(Task.SetDueTaint.class)
                .anyMatch(task -> state.input()
                        .report(Report.JobProgress.class, task.id())
                        .isPresent());
        return refused
                || state.view()
                        .filter(view -> view.cluster().problem() == null)
                        .map(view -> view.nodes(
                                        node -> change(state, node, false).isPresent())
                                .isEmpty())
                        .orElse(true);
    }

    /** A worker that holds a token keeps the taint until its cordon takes over. */
    private static Set<String> nodesToTaint(ClusterWithNodes view, MutableRollout rollout) {
        List<RolloutNode> pending = rollout.members().in(RolloutNode.State.PENDING);
        if (pending.isEmpty() || !pending.getFirst().roles().isEmpty()) {
            return Set.of();
        }
        EffectiveGroupSpec next = rollout.groupSpecOf(pending.getFirst());
        if (!next.hasAutoConcurrency()
                || !view.drainFor(next).enabled()
                || view.autoWorkerLimit() == 1
                || !rollout.workerRamp(view).hasEnoughDestinations()) {
            return Set.of();
        }
        return rollout.members().in(RolloutNode.State.PENDING, RolloutNode.State.ACTIVE).stream()
                .filter(member -> view.node(member.name(), member.uid())
                        .filter(node -> member.state() == RolloutNode.State.PENDING
                                || (!node.cordoned() && taintOwner(node).isPresent()))
                        .isPresent())
                .map(RolloutNode::name)
                .collect(Collectors.toSet());
    }

    /** Without the Lease, another installation may be at work, so only this one's own taints are removed. */
    private static Optional<Task> change(MutablePlannerState state, Node node, boolean isDue) {
        String installation = state.input().installation();
        boolean isOwn = taintOwner(node).filter(installation::equals).isPresent();
        boolean holdsLease = state.lease().isPresent();
        boolean needed = isDue
                ? holdsLease && !isOwn
                : isOwn || (holdsLease && taintOwner(node).isPresent());
        return needed
                ? Optional.of(new Task.SetDueTaint(
                        node.clusterId(),
                        "due-" + ShortId.of(node.uid(), Boolean.toString(isDue)),
                        node.name(),
                        node.uid(),
                        isDue ? installation : null))
                : Optional.empty();
    }

    private static Optional<String> taintOwner(Node node) {
        return node.taints().stream()
                .filter(taint -> taint.key().equals(Taint.DUE))
                .map(Taint::value)
                .findFirst();
    }
}
