package dev.slipway.simulator.api;

import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * The fields that selectors and controllers read from every object after every write, extracted once to avoid parsing
 * it again.
 *
 * @param owner the UID of its controller, or empty
 * @param node the node that a pod runs on, or empty
 * @param isActive whether it has neither ended nor been deleted
 * @param isReady whether its Ready condition is true
 */
record ObjectSummary(
        String uid, Map<String, String> labels, String owner, String node, boolean isActive, boolean isReady) {
    static ObjectSummary of(JsonNode tree) {
        Map<String, String> labels = new HashMap<>();
        tree.at("/metadata/labels")
                .forEachEntry((key, value) ->
                        labels.put(key.intern(), value.asString("").intern()));
        String phase = ApiJson.text(tree, "/status/phase");
        return new ObjectSummary(
                ApiJson.text(tree, "/metadata/uid"),
                Map.copyOf(labels),
                tree.at("/metadata/ownerReferences")
                        .valueStream()
                        .filter(owner -> owner.path("controller").asBoolean(false))
                        .map(owner -> ApiJson.text(owner, "/uid"))
                        .findFirst()
                        .orElse(""),
                ApiJson.text(tree, "/spec/nodeName"),
                !phase.equals("Succeeded")
                        && !phase.equals("Failed")
                        && ApiJson.text(tree, "/metadata/deletionTimestamp").isEmpty(),
                tree.at("/status/conditions")
                        .valueStream()
                        .anyMatch(condition -> ApiJson.text(condition, "/type").equals("Ready")
                                && ApiJson.text(condition, "/status").equals("True")));
    }

    boolean isHealthy() {
        return isActive && isReady;
    }
}
