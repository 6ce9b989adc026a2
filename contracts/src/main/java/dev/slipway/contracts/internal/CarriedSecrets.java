package dev.slipway.contracts.internal;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;

/** The Secrets that came with a rollout, from its acceptance to its end. They are a JSON list, sealed for the cluster's id. */
@MessageType(value = "internal.carried-secrets.v1", on = Topic.TASKS)
public record CarriedSecrets(String clusterId, String rolloutId, Sealed secrets) implements Document {
    @Override
    public String key() {
        return clusterId + "/" + rolloutId;
    }
}
