package dev.slipway.planner.tokens;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.RevertGuards;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.RevertGuard;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.ledger.LeaseView;
import dev.slipway.planner.ledger.LedgerDrift;
import dev.slipway.planner.lifecycle.HoldProgress;
import dev.slipway.planner.lifecycle.HoldRecovery;
import dev.slipway.planner.lifecycle.RolloutLifecycle;
import dev.slipway.planner.preflight.Preflight;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.state.PlannerCheckpoint;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes the tokens in Kafka match the cluster's ledger. This is the only place where a token is added or removed. */
public record LedgerReconciler(MutablePlannerState state, ClusterWithNodes view) {

    public static void reconcile(MutablePlannerState state, ClusterWithNodes view, LeaseView.Held lease) {
        LedgerReconciler reconciler = new LedgerReconciler(state, view);
        PlannerCheckpoint recorded = state.checkpoint();
        Ledger ledger = lease.ledger();
        Set<String> known = state.tokens().all().stream().map(Token::id).collect(Collectors.toSet());
        LedgerDrift drift = state.ledger().hasUnrecordedMark()
                ? LedgerDrift.RESTORE
                : LedgerDrift.between(ledger, recorded, known, state.input().installation());
        List<Token> gone = state.tokens().all().stream()
                .filter(token -> !ledger.lists(token.id()))
                .toList();
        List<Ledger.Entry> added = ledger.tokens().stream()
                .filter(entry -> !known.contains(entry.id()))
                .toList();

        String holder = lease.holder().identity();
        if (!holder.equals(recorded.leaseHolder())) {
            state.events()
                    .add(new Event.LeaseAcquired(reconciler.about(), holder + " holds the cluster lease", holder));
        }
        state.ledger().observe(lease);
        switch (drift) {
            case NONE -> {}
            case OWN_WRITE -> {
                if (gone.isEmpty() && added.isEmpty()) {
                    state.ledger().markStopWritten();
                }
            }
            case FOREIGN_WRITES -> reconciler.repeatPreflight();
            case RESTORE -> reconciler.announceRestore(ledger, recorded.sequence());
        }
        gone.forEach(reconciler::release);
        // An entry that was rebuilt from a mark has lost its holder, and may never have been counted against the node
        // budget.
        state.tokens().recall(token -> !ledger.tokens().contains(token.entry()));
        added.forEach(entry -> new TokenFactory(state, view).createFor(entry, drift == LedgerDrift.OWN_WRITE));
    }

    /**
     * Another installation may have upgraded the cluster meanwhile. Unhealthy nodes need no pause, because the node
     * budget waits for them.
     */
    private void repeatPreflight() {
        state.rollouts()
                .running()
                .flatMap(rollout -> RolloutLifecycle.refusal(state, view, rollout))
                .filter(refusal -> !Preflight.isHealthBlocker(refusal))
                .ifPresent(refusal -> state.rollouts().pause(refusal, Requester.SLIPWAY));
    }

    /**
     * A restore may have lost a pause or an abort, so no rollout from before it continues until an operator resumes it.
     */
    private void announceRestore(Ledger ledger, long inKafka) {
        long inLedger = ledger.sequence();
        String message = "Slipway's records or the cluster were restored from a backup: the cluster's ledger is at "
                + inLedger + " and Kafka at " + inKafka + ". The cluster's view now holds";
        state.events().add(new Event.RestoreDetected(about(), message, inLedger, inKafka));
        Reason restore = Reason.of(ReasonCode.RESTORE_DETECTED, message).about(Ledger.LEASE);
        state.rollouts().halt(restore, Requester.SLIPWAY);
        HoldRecovery.reconcileAfterRestore(state, ledger, restore);
    }

    private void release(Token token) {
        Optional<Node> node = view.node(token.node(), token.nodeUid());
        TokenOutcome outcome = node.isEmpty()
                ? TokenOutcome.NODE_DELETED
                : node.map(Node::mark)
                        .filter(mark -> mark.token().equals(token.id()) && mark.isClosed())
                        .map(Mark::outcome)
                        .orElse(TokenOutcome.UNVERIFIED);
        state.tokens().remove(token);
        state.events()
                .add(new Event.TokenReleased(
                        EventContext.token(state.input().now(), token),
                        token.node() + " gave its drain token back, " + outcome.wireName(),
                        token.id(),
                        outcome));

        state.holds().of(token).ifPresent(hold -> HoldProgress.onTokenReleased(hold, outcome));
        state.rollouts()
                .current()
                .filter(rollout -> rollout.id().equals(token.holder()))
                .ifPresent(rollout -> rollout.members()
                        .named(token.node(), token.nodeUid())
                        .ifPresent(member -> updateRolloutNode(rollout, member, token, node, outcome)));
    }

    private void updateRolloutNode(
            MutableRollout rollout, RolloutNode member, Token token, Optional<Node> node, TokenOutcome outcome) {
        if (outcome == TokenOutcome.VERIFIED) {
            rollout.complete(member, node.orElseThrow());
            return;
        }
        // The guard may have acted after the token was recalled, or after the node had failed by its timeout.
        Optional<RevertGuard> reverted = node.flatMap(RevertGuards::ofReverted)
                .filter(guard -> guard.token().equals(token.id()) && isUnexplained(member));
        if (reverted.isPresent()) {
            state.rollouts()
                    .failNode(
                            rollout,
                            member,
                            reverted.get().revertReason(member.name()),
                            reverted.get().log());
            return;
        }
        if (member.state() != RolloutNode.State.ACTIVE) {
            return;
        }
        // An upgrade shows in the node's version. Any other action would be repeated without anyone asking for that.
        if (outcome == TokenOutcome.UNVERIFIED
                && rollout.spec().action().target().isEmpty()
                && (rollout.isWanted() || rollout.hasCause(ReasonCode.SUPERSEDED))) {
            state.rollouts()
                    .failNode(
                            rollout,
                            member,
                            Reason.of(
                                            ReasonCode.OUTCOME_UNKNOWN,
                                            "the drain token of " + member.name()
                                                    + " closed before anyone saw whether its Job had done its work")
                                    .about(ObjectRef.node(member.name()))
                                    .withRemedy(
                                            "run it again with `slipway rollout retry`, or go on with `slipway rollout skip`"),
                            List.of());
        } else {
            rollout.members().requeue(member);
        }
    }

    private static boolean isUnexplained(RolloutNode member) {
        return member.state() == RolloutNode.State.ACTIVE
                || (member.state() == RolloutNode.State.FAILED
                        && member.cause() != null
                        && member.cause().code() != ReasonCode.NODE_REVERTED);
    }

    private EventContext about() {
        return state.rollouts()
                .current()
                .map(MutableRollout::about)
                .orElseGet(() -> EventContext.cluster(
                        state.input().now(), view.cluster().id(), view.cluster().name(), Requester.SLIPWAY));
    }
}
