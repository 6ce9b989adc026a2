package dev.slipway.planner.gates;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Workload;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.Gates;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.NodeNames;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.task.NextStep;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Checks the default health gates for an unattended hold. An operator's hold skips them, because the operator can judge
 * the cluster's health.
 */
public final class HoldGates {

    private static final Duration BETWEEN_ROUNDS = Duration.ofHours(1);

    private final MutablePlannerState state;
    private final Node node;
    private final DrainOptions drain;
    private final Set<String> out;
    private final GateEvaluation query;

    /** Checks the gates for the ledger as it will be once only the {@code open} tokens are left. */
    public HoldGates(
            MutablePlannerState state,
            ClusterWithNodes view,
            Ledger ledger,
            List<Ledger.Entry> open,
            Node node,
            DrainOptions drain) {
        this.state = state;
        this.node = node;
        this.drain = drain;
        forgetOldBaselines(state);
        out = open.stream().map(Ledger.Entry::node).collect(Collectors.toSet());
        Stream<Map.Entry<String, List<Workload>>> ofTheRollout = state.rollouts().current().stream()
                .flatMap(rollout -> rollout.members().all().stream())
                .map(member -> Map.entry(member.name(), member.awaited()));
        query = new GateEvaluation(
                state,
                view.cluster().id(),
                new Task.GateQuery(
                        GateEvaluation.ledgerId("holds", ledger, open),
                        Gates.DEFAULT,
                        List.of(),
                        GateEvaluation.awaitedWorkloads(
                                view,
                                out,
                                Stream.concat(state.disruptedByHolds().byNode().entrySet().stream(), ofTheRollout)),
                        NodeNames.names(view.nodes(each -> !each.isHealthy() || out.contains(each.name()))),
                        new NextStep(
                                node.isServer() ? NextStep.Charts.NONE_RUNNING : NextStep.Charts.NOT_AWAITED,
                                null,
                                !state.disruptedByHolds().byNode().isEmpty(),
                                null)));
    }

    /** Returns the nodes that other upgraders are working on. */
    public Map<String, String> takenByOthers() {
        return query.takenByOthers();
    }

    /**
     * Whether the node may go now. If so, the workloads that it will disrupt are recorded for the next hold. If not, an
     * evaluation is in progress.
     */
    public boolean tryPass() {
        List<String> names = List.of(node.name());
        if (!query.areOpenFor(names, () -> query.requestEvaluation(List.of(new Task.Drains(names, drain, 0)), null))) {
            return false;
        }
        state.disruptedByHolds().record(node.name(), query.disruptedBy(node.name()), out);
        return true;
    }

    public Optional<Reason> closedGate() {
        return query.closedGate();
    }

    public Optional<Reason> overdueReason() {
        return query.overdueReason();
    }

    /**
     * A hold that is requested long after the last one ended starts a new round, and the workloads may have changed
     * since.
     */
    private static void forgetOldBaselines(MutablePlannerState state) {
        List<Hold> holds = state.holds().records();
        Optional<Instant> lastEnd = holds.stream()
                .flatMap(hold -> Stream.ofNullable(hold.finishedAt()))
                .max(Comparator.naturalOrder());
        lastEnd.filter(end -> holds.stream()
                        .filter(hold -> hold.finishedAt() == null)
                        .allMatch(hold -> hold.requestedAt().isAfter(end.plus(BETWEEN_ROUNDS))))
                .filter(unused -> state.tokens().all().stream().allMatch(token -> token.loan() == null))
                .ifPresent(unused -> state.disruptedByHolds().clear());
    }
}
