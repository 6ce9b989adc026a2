package dev.slipway.executor.readers;

import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.executor.eviction.WorkloadFacts;
import java.time.Duration;
import tools.jackson.databind.JsonNode;

/** Reads a workload's replica count and strategy. */
public final class WorkloadReader {

    private WorkloadReader() {}

    public static WorkloadFacts read(String kind, JsonNode object) {
        int replicas = ObjectJson.at(object, "/spec/replicas").asInt(1);
        boolean rolls = kind.equals("Deployment")
                && !ObjectJson.text(object, "/spec/strategy/type").equals("Recreate");
        JsonNode strategy = ObjectJson.at(object, "/spec/strategy/rollingUpdate");
        // The Deployment controller rounds the surge up and the unavailable pods down, and never lets both be 0.
        int maxSurge = rolls ? (int) Math.ceil(scaled(strategy.path("maxSurge"), replicas)) : 0;
        int maxUnavailable = rolls
                ? Math.max(maxSurge == 0 ? 1 : 0, (int) scaled(strategy.path("maxUnavailable"), replicas))
                : replicas;
        JsonNode selector = ObjectJson.at(object, "/spec/selector");
        return new WorkloadFacts(
                ObjectJson.ref(kind, object),
                kind.equals("ReplicationController") ? ObjectJson.exactly(selector) : ObjectJson.selector(selector),
                replicas,
                maxSurge,
                maxUnavailable,
                Duration.ofSeconds(ObjectJson.number(object, "/spec/minReadySeconds")),
                ObjectJson.strings(object, "/metadata/annotations").get(DrainRule.ANNOTATION));
    }

    private static double scaled(JsonNode numberOrPercent, int replicas) {
        String text = numberOrPercent.isMissingNode() ? "25%" : numberOrPercent.asString();
        return text.endsWith("%")
                ? Double.parseDouble(text.substring(0, text.length() - 1)) * replicas / 100
                : Double.parseDouble(text);
    }
}
