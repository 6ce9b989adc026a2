package dev.slipway.contracts.api;

import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Token;
import java.util.List;

/**
 * A rollout with its parts.
 *
 * @param nodes in the order in which they go
 * @param tokens those that it holds now; each tells its node's step and wait
 */
public record RolloutDetail(Rollout rollout, List<RolloutNode> nodes, List<Token> tokens) {

    public RolloutDetail {
        nodes = List.copyOf(nodes);
        tokens = List.copyOf(tokens);
    }
}
