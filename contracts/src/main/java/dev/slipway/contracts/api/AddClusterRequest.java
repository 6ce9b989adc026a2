package dev.slipway.contracts.api;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.PolicyPatch;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds a cluster, or replaces the credentials of the cluster that already has this name.
 *
 * @param kubeconfig the text of the kubeconfig file
 */
public record AddClusterRequest(
        String name,
        String kubeconfig,
        Map<String, String> labels,
        @Nullable PolicyPatch policy) {

    public AddClusterRequest {
        Cluster.checkName(name);
        labels = LabelValidation.check(labels);
    }

    /** Leaves out the kubeconfig. */
    @Override
    public String toString() {
        return "AddClusterRequest[" + name + "]";
    }
}
