package dev.slipway.server.discovery;

import dev.slipway.contracts.Validation;
import dev.slipway.contracts.cluster.Policy;
import java.time.Duration;
import java.util.List;

/**
 * Where to look for clusters.
 *
 * @param namespaces if there are none, no Secret is watched
 * @param gracePeriod how long a cluster outlives its Secret, which its owner may only be replacing
 */
public record DiscoverySettings(List<String> namespaces, Duration gracePeriod) {
    public DiscoverySettings {
        namespaces.forEach(Policy::checkNamespace);
        namespaces = namespaces.stream().distinct().toList();
        Validation.duration("the grace period of discovery", gracePeriod, Duration.ZERO);
    }
}
