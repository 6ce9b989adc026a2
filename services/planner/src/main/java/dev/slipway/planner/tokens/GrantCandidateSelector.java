package dev.slipway.planner.tokens;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.GrantVerdict;
import dev.slipway.planner.budget.NodeBudget;
import dev.slipway.planner.budget.NodeNames;
import dev.slipway.planner.budget.TokenPurpose;
import dev.slipway.planner.gates.ApprovalGate;
import dev.slipway.planner.gates.HealthGateEvaluator;
import dev.slipway.planner.gates.MaintenanceSchedule;
import dev.slipway.planner.gates.SlotClaims;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.planner.tasks.ImagePullTasks;
import dev.slipway.planner.tasks.PasswordCheckTasks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Selects a rollout's next nodes, by asking {@link NodeBudget#grant} for each pending node of the current stage. An instance serves one decision. */
final class GrantCandidateSelector {
    private final MutablePlannerState state;
    private final ClusterWithNodes view;
    private final MutableRollout rollout;
    private final NextLedger next;
    private final HoldQueue holdQueue;
    private final List<Reason> waitReasons = new ArrayList<>();
    private final List<Node> reserved = new ArrayList<>();
    private boolean holdsBack;

    GrantCandidateSelector(
            MutablePlannerState state,
            ClusterWithNodes view,
            MutableRollout rollout,
            NextLedger next,
            HoldQueue holdQueue) {
        this.state = state;
        this.view = view;
        this.rollout = rollout;
        this.next = next;
        this.holdQueue = holdQueue;
    }

    /** Returns why the first node that was not selected has to wait, unless it waits only for the rollout's own nodes. */
    Optional<Reason> waitReason() {
        return waitReasons.stream().findFirst();
    }

    /** Whether the node budget has room for a worker that has a conflict, or has not been checked for one. */
    boolean holdsBackWorkers() {
        return holdsBack;
    }

    /** Returns the first node that the node budget has room for and that has no token yet. */
    Optional<Node> firstReservedWithoutToken() {
        List<Ledger.Entry> entries = next.entries();
        return reserved.stream()
                .filter(node -> entries.stream().noneMatch(entry -> entry.node().equals(node.name())))
                .findFirst();
    }

    /** Returns the first unfinished stage. A node that this very write releases as verified counts as finished. */
    List<RolloutNode> currentStage() {
        List<RolloutNode> left = rollout.members().unfinished().stream()
                .filter(member -> !next.releasesAsVerified(member))
                .toList();
        return left.stream()
                .takeWhile(member -> member.stage().equals(left.getFirst().stage()))
                .toList();
    }

    /** Returns the nodes that the node budget grants and that have finished their preparation. */
    Map<RolloutNode, GrantVerdict.Granted> select(List<RolloutNode> stage, HealthGateEvaluator gates) {
        if (stage.isEmpty() || stage.getFirst().roles().isEmpty()) {
            List<Node> notBack =
                    view.nodes(node -> NodeNames.isOutForARollout(node) && (stage.isEmpty() || node.isServer()));
            if (!notBack.isEmpty()) {
                waitReasons.add(NodeNames.reasonAbout(
                        notBack,
                        ReasonCode.EARLIER_NODES_FIRST,
                        NodeNames.subject(notBack, "is", "are") + " still out under an earlier drain token"));
                return Map.of();
            }
        }
        if (stage.stream().noneMatch(member -> member.state() == RolloutNode.State.PENDING)) {
            return Map.of();
        }
        return roomFor(stage.getFirst())
                .map(room -> NodeBudget.of(view, next.entries(), rollout.baseline(), room)
                        .withNodesTakenByOthers(gates.takenByOthers()))
                .map(budget -> rollout.groupSpecOf(stage.getFirst()).hasAutoConcurrency()
                        ? budget.withAutoConcurrency(gates.compatibleDrains(), rampLimitFor(stage))
                        : budget)
                .map(budget -> selectWithin(stage, budget))
                .orElse(Map.of());
    }

    /** Without a drain, no pod moves. */
    private int rampLimitFor(List<RolloutNode> stage) {
        return stage.stream()
                .filter(member -> view.drainFor(rollout.groupSpecOf(member)).enabled())
                .flatMap(member -> view.node(member.name(), member.uid()).stream())
                .findFirst()
                .map(rollout.workerRamp(view)::limitFor)
                .orElse(Integer.MAX_VALUE);
    }

    /** Returns how many of the stage's workers may be out, or empty if none of its nodes may start now. */
    private Optional<Concurrency> roomFor(RolloutNode first) {
        EffectiveGroupSpec groupSpec = rollout.groupSpecOf(first);
        List<RolloutNode> soaking = MaintenanceSchedule.soaking(state, next::releasesAsVerified);
        int room = (first.roles().isEmpty() ? view.workerLimit(groupSpec) : 1) - soaking.size();
        boolean earlierStage = soaking.stream()
                .anyMatch(member -> !member.rolloutId().equals(rollout.id())
                        || !member.stage().equals(first.stage()));
        Optional<Reason> wait = ManagedElsewhere.waitReasonFor(state, rollout)
                .or(() -> MaintenanceSchedule.closedFor(state, rollout, groupSpec))
                .or(() -> SlotClaims.waitReason(state))
                .or(() -> room < 1 || earlierStage
                        ? Optional.of(MaintenanceSchedule.soakReason(soaking))
                        : Optional.empty());
        wait.ifPresent(waitReasons::add);
        return wait.isEmpty() ? Optional.of(Concurrency.of(room)) : Optional.empty();
    }

    private Map<RolloutNode, GrantVerdict.Granted> selectWithin(List<RolloutNode> stage, NodeBudget whole) {
        Map<RolloutNode, GrantVerdict.Granted> ready = new LinkedHashMap<>();
        ApprovalGate approvals = new ApprovalGate(state, rollout);
        NodeBudget budget = whole;
        Map<RolloutNode, Reason> lockedOut = new LinkedHashMap<>();
        boolean isFull = false;
        for (RolloutNode member : stage) {
            Optional<Node> node = view.node(member.name(), member.uid());
            if (member.state() != RolloutNode.State.PENDING || node.isEmpty() || next.releases(member)) {
                continue;
            }
            // Thousands of nodes may wait behind the first that finds no room, and most would get the same verdict.
            if (isFull && budget.isOrdinary(node.get())) {
                continue;
            }
            switch (budget.grant(node.get(), new TokenPurpose.ForRollout(rollout.spec()))) {
                case GrantVerdict.Granted granted
                when holdQueue.aheadOf(node.get()).isPresent() ->
                    waitReasons.add(holdQueue.aheadOf(node.get()).orElseThrow());
                // A node that waits for approval reserves no place, so the operator may approve nodes in any order.
                case GrantVerdict.Granted granted
                when approvals.holds(member) ->
                    waitReasons.add(
                            ImagePullTasks.isDone(state, member)
                                    ? approvals.waitReason(member)
                                    : ImagePullTasks.waitReason(state, view, rollout, member));
                case GrantVerdict.Granted granted -> {
                    // A node that is still pulling reserves its place, so that a retry is not overtaken by the next
                    // node.
                    budget = budget.remainingAfter(granted);
                    reserved.add(node.get());

                    preparation(member)
                            .or(() -> ImagePullTasks.prepare(state, view, rollout, member))
                            .ifPresentOrElse(waitReasons::add, () -> ready.put(member, granted));
                }
                case GrantVerdict.Refused(Reason reason)
                when reason.code() == ReasonCode.PASSWORD_MISMATCH ->
                    // Someone may have repaired the node by hand, so a healthy node is checked again.
                    preparation(member)
                            .filter(wait -> node.get().isHealthy())
                            .ifPresentOrElse(waitReasons::add, () -> lockedOut.put(member, reason));
                case GrantVerdict.Refused(Reason reason)
                when reason.code() == ReasonCode.API_SERVER_BEHIND -> {
                    // No server is left to upgrade, so waiting would not help.
                    state.rollouts().pause(reason, rollout.requester());
                    return Map.of();
                }
                case GrantVerdict.Refused(Reason reason)
                when reason.code() == ReasonCode.READING_GATES -> holdsBack = true;
                case GrantVerdict.Refused(Reason reason) -> {
                    holdsBack |= reason.code() == ReasonCode.DRAIN_CONFLICT;
                    isFull |= reason.code() == ReasonCode.BUDGET_FULL && budget.isOrdinary(node.get());
                    if (!blamesOnlyOwnNodes(reason, ready.keySet())) {
                        waitReasons.add(reason);
                    }
                }
            }
        }
        // The rest of the stage goes first, so that one pause names every node that needs repair.
        if (lockedOut.size() == stage.size()) {
            lockedOut.forEach((member, reason) -> state.rollouts().failNode(rollout, member, reason, List.of()));
        }
        return Collections.unmodifiableMap(ready);
    }

    /** Returns a wait reason until the node's image pull and password check have finished. */
    Optional<Reason> preparation(RolloutNode member) {
        if (!ImagePullTasks.isDone(state, member)) {
            return Optional.of(ImagePullTasks.waitReason(state, view, rollout, member));
        }
        return PasswordCheckTasks.isFinished(state, member)
                ? Optional.empty()
                : Optional.of(PasswordCheckTasks.waitReason(state, member));
    }

    private boolean blamesOnlyOwnNodes(Reason reason, Set<RolloutNode> ready) {
        Set<String> own = Stream.concat(
                        next.entries().stream()
                                .filter(entry -> entry.holder().equals(rollout.id()))
                                .map(Ledger.Entry::node),
                        ready.stream().map(RolloutNode::name))
                .collect(Collectors.toSet());
        return reason.code() == ReasonCode.BUDGET_FULL
                && reason.objects().stream()
                        .allMatch(out -> own.contains(out.name())
                                && rollout.members()
                                        .named(out.name())
                                        .filter(member -> member.state() != RolloutNode.State.SKIPPED)
                                        .isPresent());
    }
}
