package dev.slipway.planner.decision;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.commands.CommandRouter;
import dev.slipway.planner.commands.HoldRequestHandler;
import dev.slipway.planner.commands.HostCheckHandler;
import dev.slipway.planner.commands.PodDeletionReviews;
import dev.slipway.planner.commands.RolloutStartHandler;
import dev.slipway.planner.commands.TokenOverrideHandler;
import dev.slipway.planner.gates.GateEvaluation;
import dev.slipway.planner.gates.MaintenanceSchedule;
import dev.slipway.planner.lifecycle.HoldProgress;
import dev.slipway.planner.lifecycle.LeaseDemand;
import dev.slipway.planner.lifecycle.RevertedNodes;
import dev.slipway.planner.lifecycle.RolloutLifecycle;
import dev.slipway.planner.rollout.RolloutMembership;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.planner.state.PlannerDecision;
import dev.slipway.planner.state.PlannerInput;
import dev.slipway.planner.state.PlannerState;
import dev.slipway.planner.status.ClusterSummary;
import dev.slipway.planner.status.NextActions;
import dev.slipway.planner.status.WaitReasons;
import dev.slipway.planner.tasks.DisruptionTasks;
import dev.slipway.planner.tasks.DoneLabelTasks;
import dev.slipway.planner.tasks.DueTaintTasks;
import dev.slipway.planner.tasks.HostCheckTasks;
import dev.slipway.planner.tasks.ImagePullTasks;
import dev.slipway.planner.tasks.ImageStagingTasks;
import dev.slipway.planner.tasks.PasswordCheckTasks;
import dev.slipway.planner.tasks.SnapshotTasks;
import dev.slipway.planner.tokens.LedgerReconciler;
import dev.slipway.planner.tokens.TokenReportHandler;
import dev.slipway.planner.tokens.TokenScheduler;
import dev.slipway.protocol.command.PlannerCommand;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes the decisions for one cluster. A decision has six phases:
 *
 * <ol>
 * <li>Admit the command, if there is one. A pause or an abort takes effect here, before anything is granted.
 * <li>Observe the executor's reports, the Nodes' marks and the ledger. Tokens are added and removed only here.
 * <li>Update the open tokens and the holds: apply overrides, handle hold requests, and recall work that has become unsafe.
 * <li>Advance the rollouts: update the current one's nodes, end it if it is finished, decide start requests and start the next.
 * <li>Grant drain tokens, by building the next ledger ({@link TokenScheduler}).
 * <li>Publish the status: wait reasons, node budget usage and next actions. This changes nothing that a grant depends on.
 * </ol>
 *
 * <p>This order guarantees that:
 *
 * <ul>
 * <li>A grant counts every node that the ledger or a mark shows as out, and respects every pause, failure and restore that the same decision found.
 * <li>The ledger is always written first. Phase 5 only requests a write, and the token appears in phase 2 of a later decision, once the ledger lists it. Recovery from a crash therefore takes the same path as normal operation.
 * <li>Nothing is granted without both a consistent view of the cluster and the Lease.
 * </ul>
 *
 * <p>A decision is a pure function and is level-triggered, so a message that is late, repeated or lost in a crash makes no difference.
 */
public final class Planner {
    private Planner() {}

    public static PlannerDecision decide(PlannerState stored, PlannerInput input, @Nullable PlannerCommand command) {
        return decide(stored, input, command, Optional.empty());
    }

    /** While {@code storageShortage} is present the ledger is left as it is. Nodes that are out still come back into service. */
    public static PlannerDecision decide(
            PlannerState stored,
            PlannerInput input,
            @Nullable PlannerCommand command,
            Optional<Reason> storageShortage) {
        MutablePlannerState state = new MutablePlannerState(stored, input);
        admitCommand(state, command);
        observeCluster(state);
        updateTokensAndHolds(state);
        Optional<Reason> scheduleClosed = advanceRollouts(state);
        Optional<TokenScheduler.Result> scheduled = grantTokens(state, scheduleClosed, storageShortage);
        publishStatus(state, scheduled, scheduleClosed, storageShortage);

        Ledger write = scheduled.flatMap(TokenScheduler.Result::write).orElse(null);
        return state.toDecision(write, write != null || LeaseDemand.hasWork(state));
    }

    private static void admitCommand(MutablePlannerState state, @Nullable PlannerCommand command) {
        if (command != null) {
            CommandRouter.route(state, command);
        }
        PodDeletionReviews.handlePending(state);
    }

    private static void observeCluster(MutablePlannerState state) {
        TokenReportHandler.applyReports(state);
        HostCheckHandler.handlePending(state);
        HostCheckTasks.update(state);
        state.view().ifPresent(view -> {
            HoldProgress.followMarks(state, view);
            state.lease().ifPresent(lease -> {
                LedgerReconciler.reconcile(state, view, lease);
                HoldProgress.endHoldsWithoutTokens(state, view);
            });
        });
    }

    private static void updateTokensAndHolds(MutablePlannerState state) {
        TokenOverrideHandler.apply(state);
        HoldRequestHandler.handlePending(state);
        HoldProgress.applyTimeouts(state);
        HoldProgress.releaseTokens(state);
        state.view().ifPresent(view -> {
            PasswordCheckTasks.recallNodesWithBadPassword(state, view);
            HoldProgress.stopUnattendedDrains(state, view);
        });
    }

    /** Returns why the maintenance schedule keeps the running rollout's next node from starting, if it does. */
    private static Optional<Reason> advanceRollouts(MutablePlannerState state) {
        Set<String> withTokens =
                state.tokens().ofRollouts().stream().map(Token::node).collect(Collectors.toSet());
        state.view()
                .ifPresent(view -> state.rollouts()
                        .current()
                        .ifPresent(rollout -> RolloutMembership.update(
                                rollout, view, withTokens, state.input().versionRules())));
        RolloutLifecycle.finishCurrent(state);
        RolloutStartHandler.handlePending(state);
        RolloutLifecycle.startNext(state);
        state.view().ifPresent(view -> RevertedNodes.fail(state, view));
        RolloutLifecycle.stopIfRefused(state);
        DoneLabelTasks.request(state);
        PodDeletionReviews.request(state);
        Optional<Reason> scheduleClosed = MaintenanceSchedule.apply(state);
        ImageStagingTasks.request(state, scheduleClosed);
        DueTaintTasks.request(state);
        DisruptionTasks.request(state);
        return scheduleClosed;
    }

    /** Returns empty if the ledger cannot be written now. */
    private static Optional<TokenScheduler.Result> grantTokens(
            MutablePlannerState state, Optional<Reason> scheduleClosed, Optional<Reason> storageShortage) {
        Optional<TokenScheduler.Result> scheduled = Optional.empty();
        if (state.view().isPresent() && state.lease().isPresent() && storageShortage.isEmpty()) {
            ClusterWithNodes view = state.view().orElseThrow();
            ImagePullTasks.applyReports(state);
            if (scheduleClosed.isEmpty()) {
                ImagePullTasks.request(state, view);
                state.rollouts()
                        .running()
                        .ifPresent(rollout -> PasswordCheckTasks.request(
                                state, view, rollout, ImagePullTasks.pulledNodes(state, rollout)));
            }
            scheduled = Optional.of(
                    new TokenScheduler(state, view).schedule(state.lease().orElseThrow()));
        }
        // If the scheduler could not run, a running rollout keeps its gate evaluations for the next decision.
        if (scheduled.isPresent() || state.rollouts().running().isEmpty() || state.isRolloutIdle()) {
            GateEvaluation.removeUnused(state);
        }
        SnapshotTasks.removeUnneeded(state);
        return scheduled;
    }

    private static void publishStatus(
            MutablePlannerState state,
            Optional<TokenScheduler.Result> scheduled,
            Optional<Reason> scheduleClosed,
            Optional<Reason> storageShortage) {
        WaitReasons.publish(state, scheduled, scheduleClosed, storageShortage);
        ClusterSummary.publish(state);
        new NextActions(state).publish();
    }
}
