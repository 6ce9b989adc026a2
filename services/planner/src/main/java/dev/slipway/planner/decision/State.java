package dev.slipway.planner.decision;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.internal.CarriedSecrets;
import dev.slipway.contracts.internal.Checkpoint;
import dev.slipway.contracts.internal.Task;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import java.util.List;
import java.util.stream.Stream;

/** All that the planner stores for a cluster. */
public record State(
        Checkpoint checkpoint,
        List<Rollout> rollouts,
        List<RolloutNode> nodes,
        List<Hold> holds,
        List<Token> tokens,
        List<Task> tasks,
        List<CarriedSecrets> secrets) {

    public static State blank(String clusterId) {
        return new State(Checkpoint.blank(clusterId), List.of(), List.of(), List.of(), List.of(), List.of(), List.of());
    }

    /** In the order to write them: whoever reads a rollout has its nodes already. */
    public List<Document> documents() {
        List<Checkpoint> worthKeeping =
                checkpoint.equals(Checkpoint.blank(checkpoint.clusterId())) ? List.of() : List.of(checkpoint);
        return Stream.of(secrets, tokens, holds, tasks, nodes, rollouts, worthKeeping)
                .<Document>flatMap(List::stream)
                .toList();
    }
}
