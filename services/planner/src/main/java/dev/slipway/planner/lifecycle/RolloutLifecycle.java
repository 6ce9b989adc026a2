package dev.slipway.planner.lifecycle;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.NodeNames;
import dev.slipway.planner.gates.HealthGateEvaluator;
import dev.slipway.planner.gates.MaintenanceSchedule;
import dev.slipway.planner.preflight.Preflight;
import dev.slipway.planner.preflight.VersionChecks;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.planner.tasks.DisruptionTasks;
import dev.slipway.planner.tasks.DoneLabelTasks;
import dev.slipway.planner.tasks.DueTaintTasks;
import dev.slipway.planner.tasks.ImagePullTasks;
import dev.slipway.planner.tasks.PasswordCheckTasks;
import dev.slipway.protocol.policy.JobPolicy;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Ends the current rollout when it is finished, and starts the next one in the queue. */
public final class RolloutLifecycle {
    private RolloutLifecycle() {}

    /** A rollout ends only when every node is back in service, except for nodes that a hold has. */
    public static void finishCurrent(MutablePlannerState state) {
        state.rollouts()
                .current()
                .filter(rollout -> state.tokens().ofRollouts().isEmpty())
                .ifPresent(rollout -> {
                    if (rollout.state() == Rollout.State.ABORTING) {
                        boolean labelled = DoneLabelTasks.isDone(state, rollout)
                                || (!rollout.hasCause(ReasonCode.SUPERSEDED) && DoneLabelTasks.isStuck(state));
                        if (labelled && DueTaintTasks.isDone(state) && DisruptionTasks.finish(state, rollout)) {
                            rollout.finishAborting();
                        }
                    } else if (rollout.members().unfinished().isEmpty()
                            && nothingIsOut(state)
                            && DueTaintTasks.isDone(state)
                            && DoneLabelTasks.isDone(state, rollout)) {
                        succeedOrStartNextHop(state, state.view().orElseThrow(), rollout);
                    }
                });
        // A rollout that has let another go ahead has no node out, so its abort need not wait for that one.
        state.rollouts().unfinished().stream()
                .filter(rollout -> rollout.state() == Rollout.State.ABORTING
                        && !state.rollouts().current().equals(Optional.of(rollout)))
                .forEach(MutableRollout::finishAborting);
        ImagePullTasks.removeUnneeded(state);
        PasswordCheckTasks.removeUnneeded(state);
    }

    /** The next hop resets the nodes' records, so their soak times have to end first. */
    public static Optional<Reason> soakBeforeNextHop(MutablePlannerState state, MutableRollout rollout) {
        return Optional.of(rollout)
                .filter(unused -> rollout.remainingHops().size() > 1)
                .map(unused -> MaintenanceSchedule.soaking(state, member -> false))
                .filter(soaking -> !soaking.isEmpty())
                .map(MaintenanceSchedule::soakReason);
    }

    /**
     * Ends the rollout or starts its next hop, now that every node is finished. A paused rollout does neither until it
     * is resumed and its gates are open.
     */
    private static void succeedOrStartNextHop(
            MutablePlannerState state, ClusterWithNodes view, MutableRollout rollout) {
        boolean hasNextHop = rollout.remainingHops().size() > 1;
        if ((rollout.state() == Rollout.State.PAUSED && (hasNextHop || rollout.hasTouchedNodes()))
                || soakBeforeNextHop(state, rollout).isPresent()) {
            return;
        }
        Optional<HealthGateEvaluator> evaluator = state.lease()
                .filter(unused -> rollout.hasTouchedNodes())
                .map(lease -> new HealthGateEvaluator(
                        state, view, rollout, lease.ledger(), lease.ledger().tokens()));
        if (evaluator.filter(gates -> !gates.areOpenFor(List.of())).isPresent()) {
            return;
        }
        Optional<Reason> objection = hasNextHop ? blockerOfNextHop(state, view, rollout) : Optional.empty();
        if (objection.isPresent()) {
            // The awaited workloads stay, because the gates are evaluated again after the pause.
            state.rollouts().pause(objection.get(), rollout.requester());
            return;
        }
        if (!hasNextHop && !DisruptionTasks.finish(state, rollout)) {
            return;
        }
        evaluator.ifPresent(gates -> gates.recordPassed(List.of()));
        if (hasNextHop) {
            rollout.advance(view);
            // The next hop may have nothing to do either.
            state.requeueAt(state.input().now());
        } else {
            rollout.succeed();
        }
    }

    private static Optional<Reason> blockerOfNextHop(
            MutablePlannerState state, ClusterWithNodes view, MutableRollout rollout) {
        List<Node> behind = new Preflight(rollout.spec(), view).dueNodes();
        if (!behind.isEmpty() && !rollout.spec().waives(ReasonCode.NODES_LEFT_BEHIND)) {
            return Optional.of(NodeNames.reasonAbout(
                            behind,
                            ReasonCode.NODES_LEFT_BEHIND,
                            NodeNames.subject(behind, "is", "are") + " not on "
                                    + rollout.remainingHops().getFirst()
                                    + ", and an upgrade path finishes every node before its next hop")
                    .withRemedy("take it back with `slipway rollout retry --node "
                            + behind.getFirst().name()
                            + "`, or go on with `slipway rollout waive --check nodes-left-behind`"));
        }
        return refusal(state, view, rollout).filter(reason -> !Preflight.isHealthBlocker(reason));
    }

    /** Runs the preflight checks again for the rest of a rollout, and returns the first blocker. */
    public static Optional<Reason> refusal(MutablePlannerState state, ClusterWithNodes view, MutableRollout rollout) {
        return rollout.preflight(view).blockerAfterAcceptance(state.input().versionRules(), rollout.remainingHops());
    }

    /**
     * Pauses the rollout if its version is now denied or its encryption key is lost. A node whose Job may have started
     * is finished, and any other is returned to service.
     */
    public static void stopIfRefused(MutablePlannerState state) {
        state.rollouts()
                .current()
                .filter(rollout -> !rollout.members().unfinished().isEmpty())
                .ifPresent(rollout -> denialOf(state, rollout)
                        .or(() -> JobPolicy.placeholderIn(rollout.spec()))
                        .ifPresent(refusal -> {
                            state.rollouts().pause(refusal, Requester.SLIPWAY);
                            state.tokens()
                                    .recall(token -> token.holder().equals(rollout.id())
                                            && token.step().compareTo(TokenStep.ACT) < 0);
                        }));
    }

    private static Optional<Reason> denialOf(MutablePlannerState state, MutableRollout rollout) {
        Optional<Version> target = rollout.spec().action().target();
        return state.input()
                .fleet()
                .refusalOf(Stream.concat(target.stream(), rollout.remainingHops().stream()))
                .map(
                        denial -> denial.withRemedy(
                                "end the rollout with `slipway rollout abort`, or take the denial back and use `slipway rollout resume`; `slipway version list` shows it"))
                .or(() -> target.filter(unused -> !rollout.spec().waives(ReasonCode.VERSION_DENIED))
                        .flatMap(version ->
                                VersionChecks.denial(version, state.input().versionRules())));
    }

    public static void startNext(MutablePlannerState state) {
        for (MutableRollout rollout : state.rollouts().unfinished()) {
            if (rollout.state() == Rollout.State.QUEUED
                    && !rollout.awaitsApproval()
                    && rollout.equals(whoseTurn(state))) {
                state.view().ifPresent(view -> start(state, rollout, view));
            }
        }
        for (MutableRollout rollout : state.rollouts().unfinished()) {
            MutableRollout ahead = whoseTurn(state);
            if (rollout.awaitsApproval()) {
                rollout.waitFor(Reason.of(
                                ReasonCode.APPROVAL_NEEDED,
                                "this installation needs someone other than "
                                        + rollout.requester().title() + " to approve the rollout")
                        .withRemedy("they give it with `slipway rollout approve`"));
            } else if (!rollout.equals(ahead)
                    && (rollout.state() == Rollout.State.QUEUED
                            || (rollout.state() == Rollout.State.RUNNING && ahead.isInProgress()))) {
                rollout.waitFor(Reason.of(
                                ReasonCode.QUEUED,
                                "a cluster runs one rollout at a time, and " + ahead.id() + " is ahead")
                        .about(ObjectRef.rollout(ahead.id())));
            }
        }
    }

    /** Whether an urgent rollout may start before this one has finished. */
    public static boolean yieldsToUrgentWork(MutablePlannerState state, MutableRollout rollout) {
        return !rollout.isRevert()
                && (rollout.state() == Rollout.State.QUEUED
                        ? !rollout.acceptedSpec().goesFirst() || rollout.awaitsApproval()
                        : MaintenanceSchedule.onlyWaitsForSchedule(state, rollout));
    }

    /** A paused rollout waits for a person, who may want a node reverted before deciding about the rest. */
    private static MutableRollout whoseTurn(MutablePlannerState state) {
        List<MutableRollout> queue = state.rollouts().unfinished();
        MutableRollout first = state.rollouts().current().orElse(queue.getFirst());
        return queue.stream()
                .filter(MutableRollout::isRevert)
                .filter(revert ->
                        first.yieldsToRevert() && state.tokens().ofRollouts().isEmpty())
                .findFirst()
                .or(() -> queue.stream()
                        .dropWhile(rollout -> !rollout.equals(first))
                        .filter(rollout -> rollout.state() == Rollout.State.QUEUED
                                && rollout.acceptedSpec().goesFirst()
                                && !rollout.awaitsApproval())
                        .findFirst()
                        .filter(urgent -> yieldsToUrgentWork(state, first)))
                .orElse(first);
    }

    /** The cluster may have changed since the rollout was accepted, so it is checked again. */
    private static void start(MutablePlannerState state, MutableRollout rollout, ClusterWithNodes view) {

        Wait problem = view.cluster().problem();
        Optional<Reason> refusal = refusal(state, view, rollout);
        if (problem != null) {
            rollout.waitFor(problem.reason());
        } else if (refusal.isEmpty()) {
            Optional<Reason> inherited = rollout.cause();
            rollout.start(view, state.input().versionRules());
            inherited.ifPresent(pause -> state.rollouts().pause(pause, Requester.SLIPWAY));
            Wait halt = state.rollouts().lastHalt();
            if (halt != null && rollout.createdAt().isBefore(halt.since())) {
                state.rollouts().pause(halt.reason(), Requester.SLIPWAY);
            }
        } else if (Preflight.isHealthBlocker(refusal.get())) {
            rollout.waitFor(refusal.get());
        } else {
            rollout.abort(refusal.get(), Requester.SLIPWAY);
        }
    }

    /** This takes the ledger and the marks, because they may hold tokens that Kafka does not have. */
    private static boolean nothingIsOut(MutablePlannerState state) {
        return state.lease().isPresent()
                && state.view()
                        .filter(view -> view.nodes(NodeNames::isOutForARollout).isEmpty())
                        .isPresent();
    }
}
