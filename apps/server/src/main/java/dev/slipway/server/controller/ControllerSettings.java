package dev.slipway.server.controller;

import dev.slipway.contracts.Validation;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.server.discovery.DiscoverySettings;
import dev.slipway.server.resources.NamespaceGrant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the controller watches.
 *
 * @param account reaches the cluster that holds the objects
 * @param ownCluster the cluster of a Rollout that names none
 * @param grants if there are none, custom resources are not watched
 */
public record ControllerSettings(
        Kubeconfig account, @Nullable String ownCluster, List<NamespaceGrant> grants, DiscoverySettings discovery) {
    public ControllerSettings {
        Validation.distinct(
                "allowed namespaces",
                grants.stream().map(NamespaceGrant::namespace).toList());
    }
}
