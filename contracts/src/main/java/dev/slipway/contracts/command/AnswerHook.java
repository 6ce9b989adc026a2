package dev.slipway.contracts.command;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import org.jspecify.annotations.Nullable;

/**
 * Answers a hook that a node is waiting for. The rollout and the node are those of the event that told of the wait.
 *
 * @param passed whether the hook's work went well. If not, the node fails
 */
@MessageType(value = "hook.answer.v1", on = Topic.COMMANDS)
public record AnswerHook(
        String rollout,
        String node,
        String hook,
        Boolean passed,
        @Nullable String reason,
        @Nullable String externalRef) implements Message {
    @Override
    public String partitionKey() {
        return rollout;
    }
}
