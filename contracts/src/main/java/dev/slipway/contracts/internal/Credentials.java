package dev.slipway.contracts.internal;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;

/** A cluster's kubeconfig, reduced to one context and sealed with the cluster's id as its purpose. */
@MessageType(value = "internal.credentials.v1", on = Topic.CREDENTIALS)
public record Credentials(String clusterId, Sealed kubeconfig) implements Document {

    @Override
    public String key() {
        return clusterId;
    }
}
