package dev.slipway.planner.tokens;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.GrantVerdict;
import dev.slipway.planner.gates.GateEvaluation;
import dev.slipway.planner.gates.HealthGateEvaluator;
import dev.slipway.planner.lifecycle.RolloutLifecycle;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.planner.tasks.PasswordCheckTasks;
import dev.slipway.planner.tasks.SnapshotTasks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Grants drain tokens to the nodes that {@link GrantCandidateSelector} selects, once the health gates are open, their password checks are current and, for a server, the snapshot is taken. */
record RolloutTokenGranter(
        MutablePlannerState state,
        ClusterWithNodes view,
        MutableRollout rollout,
        NextLedger next,
        GrantCandidateSelector selector) {
    /** Adds the grants to the next ledger, and returns what the rollout is waiting for. */
    Optional<Reason> grantNextNodes() {
        HealthGateEvaluator gates = new HealthGateEvaluator(state, view, rollout, next.current(), next.entries());
        gates.deferBlockedNodes();
        List<RolloutNode> stage = selector.currentStage();
        Map<RolloutNode, GrantVerdict.Granted> selected = selector.select(stage, gates);
        if (!selected.isEmpty()) {
            return grant(selected, gates).or(selector::waitReason);
        }
        if (stage.isEmpty() && next.entries().stream().allMatch(Ledger.Entry::isHold) && rollout.hasTouchedNodes()) {
            Optional<Reason> beforeEnd = RolloutLifecycle.soakBeforeNextHop(state, rollout)
                    .or(() -> gates.areOpenFor(List.of()) ? Optional.empty() : gates.waitReason());
            return selector.waitReason().or(() -> beforeEnd);
        }
        if (next.isUnchanged()) {
            gates.prefetchNextEvaluation();
        }
        return selector.holdsBackWorkers() ? gates.checkForConflicts(selector.waitReason()) : selector.waitReason();
    }

    /** A gate may stay closed for long, so password checks and the snapshot are refreshed only once the gates are open. */
    private Optional<Reason> grant(Map<RolloutNode, GrantVerdict.Granted> selected, HealthGateEvaluator gates) {
        List<RolloutNode> covered = gates.coveredByReport(
                selected.keySet().stream().limit(GateEvaluation.MAX_NODES).toList());
        if (!gates.areOpenFor(covered)) {
            return gates.waitReason();
        }
        List<RolloutNode> ready = new ArrayList<>();
        List<Reason> waits = new ArrayList<>();
        for (RolloutNode member : covered) {
            PasswordCheckTasks.repeatIfStale(state, view, rollout, member);
            selector.preparation(member).ifPresentOrElse(waits::addFirst, () -> ready.add(member));
        }
        Optional<Reason> unchecked = ready.stream()
                .flatMap(member -> PasswordCheckTasks.failure(state, view, rollout, member).stream())
                .findFirst();
        unchecked.ifPresent(reason -> state.rollouts().pause(reason, rollout.requester()));
        if (ready.isEmpty() || unchecked.isPresent()) {
            return waits.stream().findFirst();
        }
        Optional<Reason> snapshotWait = ready.getFirst().roles().isEmpty()
                ? Optional.empty()
                : SnapshotTasks.ensureTaken(state, view, rollout, ready.getFirst());
        if (snapshotWait.isEmpty() && state.rollouts().running().isPresent()) {
            gates.recordPassed(ready);
            ready.forEach(member -> next.grantToRollout(requireNonNull(selected.get(member)), rollout));
        }
        return snapshotWait.or(() -> waits.stream().findFirst());
    }
}
