package dev.slipway.planner.gates;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.rollout.Workload;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.NodeNames;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One evaluation of the health gates: the task for the executor, and its result. An evaluation belongs to one state of
 * the ledger, so no result can predate the return of the last node.
 */
public record GateEvaluation(MutablePlannerState state, String clusterId, Task.GateQuery query) {

    /** After an outage of the planner or the broker, a result from before it must not be acted on. */
    static final Duration MAX_RESULT_AGE = Duration.ofMinutes(1);

    /** A result lists the workloads of each node that it covers, and has to fit in one Kafka record. */
    public static final int MAX_NODES = 30;

    /** An evaluation that is faster than this is not shown as a wait. */
    private static final Duration SLOW_EVALUATION = Duration.ofSeconds(2);

    private static final int MAX_AWAITED = 2000;

    /** Returns an id for the ledger as it will be once only these tokens are open. */
    static String ledgerId(String requesterId, Ledger ledger, List<Ledger.Entry> open) {
        long sequence = open.equals(ledger.tokens()) ? ledger.sequence() : ledger.sequence() + 1;
        return ShortId.of(
                requesterId,
                Long.toString(sequence),
                open.stream().map(Ledger.Entry::id).toList().toString());
    }

    /** Of the workloads that each node's drain disrupted, returns those that should be ready again by now. */
    static List<Workload> awaitedWorkloads(
            ClusterWithNodes view, Set<String> out, Stream<Map.Entry<String, List<Workload>>> byNode) {
        Set<String> takingPods =
                Set.copyOf(NodeNames.names(view.nodes(node -> node.isHealthy() && !node.isCordonedByOthers())));
        Map<ObjectRef, Workload> awaited = new LinkedHashMap<>();
        byNode.forEach(node -> node.getValue().stream()
                // A volume is checked even while its node is out, so that no second replica is taken down meanwhile. A
                // workload that is pinned to the node cannot be ready until the node accepts pods again.
                .filter(workload -> out.contains(node.getKey())
                        ? workload.isVolume()
                        : takingPods.contains(node.getKey()) || !workload.pinned())
                .forEach(workload -> awaited.merge(
                        workload.ref(), workload, BinaryOperator.maxBy(Comparator.comparingInt(Workload::ready)))));
        return awaited.values().stream().limit(MAX_AWAITED).toList();
    }

    /** Removes the evaluations that this decision did not use. */
    public static void removeUnused(MutablePlannerState state) {
        boolean anyoneWaits = state.rollouts().running().isPresent()
                || !state.holds().in(Hold.State.QUEUED).isEmpty();
        state.tasks()
                .removeIf(task -> task instanceof Task.EvaluateGates
                        && !(anyoneWaits && state.tasks().isUsed(task)));
    }

    Optional<Task.EvaluateGates> task() {
        return state.tasks()
                .ofType(Task.EvaluateGates.class)
                .filter(task -> task.question().equals(query))
                .findFirst();
    }

    Optional<Report.GateResult> result() {
        return task().flatMap(task -> state.input().report(Report.GateResult.class, task.id()));
    }

    Optional<Reason> closedGate() {
        return result().flatMap(report -> report.closed().stream().findFirst());
    }

    /** Returns the nodes that other upgraders are working on. While there are any, the executor keeps evaluating. */
    Map<String, String> takenByOthers() {
        Map<String, String> taken = result().map(Report.GateResult::taken).orElse(Map.of());
        task().filter(unused -> !taken.isEmpty()).ifPresent(state.tasks()::markUsed);
        return taken;
    }

    /**
     * Whether the gates are open for these nodes. If there is no usable evaluation, {@code requestEvaluation} is run to
     * start one.
     */
    boolean areOpenFor(List<String> nodes, Runnable requestEvaluation) {
        boolean open = result().isPresent() && closedGate().isEmpty();
        if (task().isEmpty()
                || (open
                        && (!coveredNodes().containsAll(nodes)
                                || nodes.stream().anyMatch(this::omits)
                                || isOlderThan(MAX_RESULT_AGE)))) {
            requestEvaluation.run();
            return false;
        }
        task().ifPresent(state.tasks()::markUsed);
        return open;
    }

    /** Keeps the evaluation running, or runs {@code requestEvaluation} if it is too old or lacks one of the nodes. */
    void keepCovering(List<String> nodes, Runnable requestEvaluation) {
        boolean expired = result().isPresent() && isOlderThan(MAX_RESULT_AGE);
        if (task().isEmpty() || expired || !coveredNodes().containsAll(nodes)) {
            requestEvaluation.run();
        }
        task().ifPresent(task -> {
            state.tasks().markUsed(task);
            if (!isOlderThan(MAX_RESULT_AGE)) {
                state.requeueAt(task.orderedAt().plus(MAX_RESULT_AGE));
            }
        });
    }

    /** Returns a wait reason if the result is overdue. */
    Optional<Reason> overdueReason() {
        if (isOlderThan(SLOW_EVALUATION)) {
            return Optional.of(Reason.of(ReasonCode.READING_GATES, "the executor is reading the health gates"));
        }
        task().ifPresent(task -> state.requeueAt(task.orderedAt().plus(SLOW_EVALUATION)));
        return Optional.empty();
    }

    /** Returns the workloads that must be ready again after this node's drain. The gates must be open for the node. */
    List<Workload> disruptedBy(String node) {
        Report.GateResult report = result().orElseThrow();
        List<Workload> evicted = report.evicted().getOrDefault(node, List.of());
        // Only the entry from the eviction list says whether a workload is pinned to the node.
        Stream<Workload> system = report.system().stream()
                .filter(workload -> evicted.stream().noneMatch(own -> own.ref().equals(workload.ref())));
        return Stream.concat(evicted.stream(), system).toList();
    }

    /** Replaces the current evaluation with one that covers these drains. */
    void requestEvaluation(List<Task.Drains> drains, @Nullable String afterToken) {
        task().ifPresent(earlier -> state.tasks().remove(earlier.id()));
        Instant now = state.input().now();
        Task.EvaluateGates task = new Task.EvaluateGates(
                clusterId,
                "g-" + ShortId.of(query.toString(), drains.toString(), now.toString()),
                query,
                drains,
                afterToken,
                now);
        state.tasks().put(task);
        state.tasks().markUsed(task);
    }

    /** Whether the report had no room for this node's workloads. */
    boolean omits(String node) {
        return result().filter(report -> report.omitted().contains(node)).isPresent();
    }

    List<String> coveredNodes() {
        return task().stream()
                .flatMap(task -> task.drains().stream())
                .flatMap(drains -> drains.nodes().stream())
                .toList();
    }

    boolean isOlderThan(Duration age) {
        return task().filter(
                        task -> !state.input().now().isBefore(task.orderedAt().plus(age)))
                .isPresent();
    }
}
