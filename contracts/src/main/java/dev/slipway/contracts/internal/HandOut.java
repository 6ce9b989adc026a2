package dev.slipway.contracts.internal;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;

/**
 * Goes with the answer to a command that asks for a password, as answers are public.
 *
 * @param password a {@code NodePassword} in JSON, sealed for the command's id
 */
@MessageType(value = "internal.hand-out.v1", on = Topic.HAND_OUTS)
public record HandOut(String clusterId, String commandId, Sealed password) implements Message {
    @Override
    public String partitionKey() {
        return clusterId;
    }
}
