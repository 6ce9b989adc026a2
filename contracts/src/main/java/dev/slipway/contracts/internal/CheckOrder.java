package dev.slipway.contracts.internal;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;

/** A check that the registry wants of the executor. It has a topic of its own, because the planner owns that of the tasks. */
@MessageType(value = "internal.check-order.v1", on = Topic.CHECK_ORDERS)
public record CheckOrder(Task.Check check) implements Document {

    @Override
    public String key() {
        return check.key();
    }
}
