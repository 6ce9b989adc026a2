package dev.slipway.planner.rules;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a label key that no cluster has. It is most likely a typo, and the rule that names it would bind nothing. */
public final class UnknownLabels {
    private UnknownLabels() {}

    public static Optional<Reason> in(Selector selector, Collection<Cluster> clusters) {
        return among(
                selector.requirements().stream().filter(term -> !term.negated()).map(Selector.Requirement::key),
                clusters);
    }

    /** An installation without clusters accepts any key, so that its rules can come before its clusters. */
    static Optional<Reason> among(Stream<String> keys, Collection<Cluster> clusters) {
        return keys.filter(key -> !clusters.isEmpty()
                        && clusters.stream()
                                .noneMatch(cluster -> cluster.labels().containsKey(key)))
                .sorted()
                .findFirst()
                .map(key -> Reason.of(ReasonCode.INVALID_REQUEST, "no cluster has the label " + key)
                        .withRemedy("see the labels with `slipway cluster list`, or give a cluster this label first"));
    }
}
