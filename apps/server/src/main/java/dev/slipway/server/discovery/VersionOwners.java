package dev.slipway.server.discovery;

import dev.slipway.contracts.cluster.Cluster;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells whether Cluster API or Rancher sets a cluster's version. Rancher provisions through Cluster API, so its signs go first. */
final class VersionOwners {
    static final String LABEL = Cluster.VERSION_OWNER_LABEL;
    static final String NONE = "none";
    private static final String RANCHER = "rancher";
    private static final String CLUSTER_API = "cluster-api";

    private VersionOwners() {}

    /** Rancher manages an imported cluster's version by default, so an address of its proxy counts as a sign. */
    static @Nullable String ofSecret(Map<String, String> labels, String server) {
        if (!labels.getOrDefault(LABEL, "").isEmpty()) {
            return labels.get(LABEL);
        } else if (server.contains("/k8s/clusters/")) {
            return RANCHER;
        }
        return labels.containsKey("cluster.x-k8s.io/cluster-name") ? CLUSTER_API : null;
    }

    static @Nullable String ofNodes(List<ObjectMeta> nodes) {
        if (nodes.stream().anyMatch(node -> node.getLabels().containsKey("rke.cattle.io/machine"))) {
            return RANCHER;
        }
        return nodes.stream().anyMatch(node -> node.getAnnotations().containsKey("cluster.x-k8s.io/machine"))
                ? CLUSTER_API
                : null;
    }
}
