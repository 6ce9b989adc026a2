package dev.slipway.planner.tokens;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.HoldClaim;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.HoldOrder;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.NodeBudget;
import dev.slipway.planner.budget.NodeNames;
import dev.slipway.planner.hold.MutableHold;
import dev.slipway.planner.lifecycle.HoldRules;
import dev.slipway.planner.preflight.RevertPolicy;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.planner.tasks.ImagePullTasks;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Creates the token for a new ledger entry. An entry that this planner has just granted gets its work. Any other is inherited: its node is returned to service, unless a holder has it. */
record TokenFactory(MutablePlannerState state, ClusterWithNodes view) {
    void createFor(Ledger.Entry entry, boolean ownWrite) {
        Optional<Node> node = view.node(entry.node(), entry.nodeUid());
        boolean justGranted = ownWrite && state.hasJustGranted(entry);
        if (entry.claim() != null) {
            createForHold(entry, entry.claim(), node.filter(unused -> justGranted));
            return;
        }
        Optional<MutableRollout> rollout = state.rollouts().running().filter(running -> justGranted);
        Optional<RolloutNode> member = rollout.flatMap(
                        running -> running.members().named(entry.node(), entry.nodeUid()))
                .filter(found -> found.state() == RolloutNode.State.PENDING);
        if (node.isPresent() && member.isPresent()) {
            startNode(entry, rollout.orElseThrow(), member.get(), node.get());
            return;
        }
        inherit(
                newToken(entry, Requester.SLIPWAY, null, null),
                " was left with a drain token, and is being brought back");
    }

    /**
     * The planner's cache may not show a hand-over yet, so for a token that it did not just grant, the mark decides.
     */
    private void createForHold(Ledger.Entry entry, HoldClaim claim, Optional<Node> granted) {
        Optional<MutableHold> known = state.holds().withId(claim.hold());
        Requester requester = known.map(hold -> hold.request().requester()).orElse(Requester.SLIPWAY);
        known.filter(hold -> hold.state() == Hold.State.QUEUED)
                .ifPresent(hold -> hold.assignToken(entry.id(), entry.sequence()));
        if (granted.isEmpty()) {
            Token inherited = newToken(entry, requester, null, HoldOrder.keepIfHandedOver(claim));
            boolean handedOver = state.holds()
                    .of(inherited)
                    .filter(hold -> hold.state() == Hold.State.HELD)
                    .isPresent();
            inherit(
                    handedOver ? inherited.withProgress(TokenStep.HELD, null) : inherited,
                    " has the drain token of a hold, and stays with " + claim.holder() + " if it was handed over");
            return;
        }
        MutableHold hold = known.orElseThrow();
        Node node = granted.get();
        Token token = newToken(
                entry,
                requester,
                null,
                new HoldOrder(
                        claim,
                        HoldRules.drainFor(view, node, hold),
                        toleratedIn(HoldRules.baselineFor(state, view, hold)),
                        false));
        state.tokens().put(token);
        emitGranted(token, node, HoldRules.budgetFor(state, view, state.tokens().entries(), hold));
    }

    private void inherit(Token token, String messageSuffix) {
        state.tokens().put(token);
        state.events()
                .add(new Event.TokenInherited(
                        EventContext.token(state.input().now(), token),
                        token.node() + messageSuffix,
                        token.id(),
                        token.sequence()));
    }

    private void startNode(Ledger.Entry entry, MutableRollout rollout, RolloutNode member, Node node) {
        EffectiveGroupSpec groupSpec = rollout.groupSpecOf(member);

        Token token = newToken(
                entry,
                rollout.requester(),
                new Token.Work(
                        rollout.spec().action(),
                        member.attempt(),
                        view.drainFor(groupSpec)
                                .withRulesFirst(member.removals().stream()
                                        .map(DrainRule::deleting)
                                        .toList()),
                        groupSpec.nodeTimeout(),
                        toleratedIn(rollout.baseline()),
                        ImagePullTasks.jobTemplateFor(state, view, groupSpec, member),
                        groupSpec.hooks(),
                        List.of(),
                        view.hasOneNode(),
                        rollout.spec().waives(ReasonCode.CHARTS_INSTALLING),
                        null),
                null);
        state.tokens()
                .put(token.withRevert(
                        RevertPolicy.of(rollout.spec(), state.input().versionRules())
                                .orderFor(node, Objects.requireNonNull(token.work()))
                                .orElse(null)));
        rollout.members().activate(member);

        emitGranted(
                token,
                node,
                NodeBudget.of(
                        view,
                        state.tokens().entries(),
                        rollout.baseline(),
                        Concurrency.of(view.workerLimit(groupSpec))));
    }

    private void emitGranted(Token token, Node node, NodeBudget budget) {
        state.events()
                .add(new Event.TokenGranted(
                        EventContext.token(state.input().now(), token),
                        node.name() + " may go out of service",
                        token.id(),
                        token.sequence(),
                        budget.limitFor(node),
                        budget.outWith(node),
                        state.grantsDecidedOn()));
    }

    private List<String> toleratedIn(Rollout.Baseline baseline) {
        return NodeNames.names(
                view.nodes(server -> server.isServer() && baseline.cordoned().contains(server.name())));
    }

    private Token newToken(
            Ledger.Entry entry, Requester requester, Token.@Nullable Work work, @Nullable HoldOrder holdOrder) {
        boolean isWorker = view.node(entry.node(), entry.nodeUid())
                .filter(node -> !node.isServer())
                .isPresent();
        Optional<Duration> asked = holdOrder == null
                ? state.rollouts().current().map(rollout -> rollout.spec().settle())
                : Optional.ofNullable(holdOrder.claim().settle());
        Duration settle = asked.orElse(Token.defaultSettle(!isWorker));
        boolean hasWork = work != null || (holdOrder != null && holdOrder.drain() != null);
        Cluster cluster = view.cluster();
        return new Token(
                entry.id(),
                cluster.id(),
                cluster.name(),
                state.input().installation(),
                entry.sequence(),
                entry.node(),
                entry.nodeUid(),
                entry.kind(),
                entry.holder(),
                entry.namespace(),
                requester,
                state.input().now(),
                settle,
                work,
                holdOrder,
                null,
                hasWork ? TokenStep.CORDON : TokenStep.CLOSING,
                null,
                List.of(),
                null);
    }
}
