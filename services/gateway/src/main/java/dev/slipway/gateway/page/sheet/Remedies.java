package dev.slipway.gateway.page.sheet;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.internal.PlannerCommand.Verb;
import dev.slipway.contracts.rollout.Gates;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The buttons beside what holds a rollout up, without those that the planner would refuse. Each names what it answers, so
 * that a click on an outdated page cannot approve the next node in its place.
 */
record Remedies(RolloutDetail detail, List<Node> workers) {
    private static final Set<RolloutNode.State> UNFINISHED =
            Set.of(RolloutNode.State.PENDING, RolloutNode.State.ACTIVE, RolloutNode.State.FAILED);

    List<Move> afterFailure(String node) {
        return isSteerable() ? List.of(retry(node), skip(node)) : List.of();
    }

    /** For a wait or a pause of the whole rollout. */
    List<Move> past(Reason wait) {
        return wait.objects().stream()
                .filter(object -> object.kind().equals("Node"))
                .findFirst()
                .map(node -> past(wait, node.name()))
                .orElseGet(() -> waiverOf(wait));
    }

    List<Move> past(Reason wait, String node) {
        if (wait.code() == ReasonCode.HOOK_PENDING) {
            // Even a rollout that is aborting may wait for one.
            return wait.objects().stream()
                    .flatMap(hook -> answersTo(hook, node))
                    .toList();
        }
        if (!isSteerable()) {
            return waiverOf(wait);
        }
        return switch (wait.code()) {
            case APPROVAL_NEEDED ->
                List.of(new Move("Approve " + node, link(Verb.APPROVE, node), Move.Weight.PRIMARY), skip(node));
            // Any worker can be let off the budget, but a server only left out before its turn is over.
            case NODE_UNHEALTHY -> isWorker(node) || isIn(UNFINISHED, node) ? List.of(skip(node)) : List.of();
            case NODES_LEFT_BEHIND, API_SERVER_BEHIND ->
                isIn(Set.of(RolloutNode.State.SKIPPED), node) ? List.of(retry(node)) : List.of();
            default -> waiverOf(wait);
        };
    }

    private List<Move> waiverOf(Reason wait) {
        if (!Gates.CODES.contains(wait.code()) || detail.rollout().state() == Rollout.State.ABORTING) {
            return List.of();
        }
        Link waive = Move.steer(detail.rollout().id(), Verb.WAIVE)
                .with("check", wait.code().wireName());
        return List.of(new Move("Waive this gate", waive, Move.Weight.PLAIN));
    }

    private Stream<Move> answersTo(ObjectRef hook, String node) {
        String name = hook.name();
        return Stream.of(
                new Move("Approve " + name, link(Verb.APPROVE, node).with("hook", name), Move.Weight.PRIMARY),
                new Move("Reject " + name, link(Verb.REJECT, node).with("hook", name), Move.Weight.DANGER));
    }

    private Move retry(String node) {
        return new Move("Retry " + node, link(Verb.RETRY, node), Move.Weight.PLAIN);
    }

    private Move skip(String node) {
        return new Move("Skip " + node, link(Verb.SKIP, node), Move.Weight.PLAIN);
    }

    private Link link(Verb verb, String node) {
        return Move.steer(detail.rollout().id(), verb).with("node", node);
    }

    private boolean isSteerable() {
        Rollout.State state = detail.rollout().state();
        return state == Rollout.State.RUNNING || state == Rollout.State.PAUSED;
    }

    private boolean isWorker(String name) {
        return workers.stream().anyMatch(node -> node.name().equals(name));
    }

    private boolean isIn(Set<RolloutNode.State> states, String name) {
        return detail.nodes().stream().anyMatch(node -> node.name().equals(name) && states.contains(node.state()));
    }
}
