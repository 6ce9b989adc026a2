package dev.slipway.executor.readers;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.executor.eviction.PdbFacts;
import dev.slipway.executor.eviction.PdbOperator;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Reads PodDisruptionBudgets as a drain sees them. */
public final class PdbReader {
    /** The disruption controller takes well under a second, except during a leader election. */
    private static final Duration FIRST_STATUS_WITHIN = Duration.ofSeconds(30);

    private PdbReader() {}

    /** Returns empty for a PDB without a selector, which covers no pod. An empty selector covers every pod. */
    public static Optional<PdbFacts> read(JsonNode pdb) {
        return read(pdb, Instant.now());
    }

    public static Optional<PdbFacts> read(JsonNode pdb, Instant now) {
        if (!pdb.path("spec").hasNonNull("selector")) {
            return Optional.empty();
        }
        boolean current =
                ObjectJson.number(pdb, "/status/observedGeneration") >= ObjectJson.number(pdb, "/metadata/generation");
        ObjectRef ref = ObjectJson.ref("PodDisruptionBudget", pdb);
        Selector selector = ObjectJson.selector(ObjectJson.at(pdb, "/spec/selector"));
        List<String> ownerGroups = ObjectJson.each(pdb, "/metadata/ownerReferences")
                .map(ObjectJson::group)
                .toList();
        return Optional.of(new PdbFacts(
                ref,
                ObjectJson.text(pdb, "/metadata/resourceVersion"),
                selector,
                current,
                current ? ObjectJson.number(pdb, "/status/disruptionsAllowed") : 0,
                ObjectJson.number(pdb, "/status/currentHealthy"),
                ObjectJson.number(pdb, "/status/desiredHealthy"),
                ObjectJson.number(pdb, "/status/expectedPods"),
                ObjectJson.text(pdb, "/spec/unhealthyPodEvictionPolicy").equals("AlwaysAllow"),
                PdbOperator.of(ref.name(), selector, ownerGroups),
                statusError(pdb, current, now).orElse(null),
                ObjectJson.text(pdb, "/spec/maxUnavailable").matches("0+%?")
                        || ObjectJson.text(pdb, "/spec/minAvailable").equals("100%")));
    }

    /** After a failure the controller leaves the rest of the status unchanged, so only the condition shows it. */
    private static Optional<String> statusError(JsonNode pdb, boolean current, Instant now) {
        String created = ObjectJson.text(pdb, "/metadata/creationTimestamp");
        boolean overdue = !current
                && ObjectJson.number(pdb, "/status/observedGeneration") == 0
                && !created.isEmpty()
                && Instant.parse(created).plus(FIRST_STATUS_WITHIN).isBefore(now);
        return ObjectJson.condition(pdb, "DisruptionAllowed")
                .filter(condition -> ObjectJson.text(condition, "/reason").equals("SyncFailed"))
                .map(condition -> "Kubernetes cannot compute its status: "
                        + MessageText.excerpt(ObjectJson.text(condition, "/message"), 300))
                .or(() ->
                        Optional.of("Kubernetes has never computed its status").filter(unused -> overdue));
    }
}
