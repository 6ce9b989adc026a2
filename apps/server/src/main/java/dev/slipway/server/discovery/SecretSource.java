package dev.slipway.server.discovery;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.server.gitops.LabelNames;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The Secret that a cluster comes from. The cluster's labels record it, so that discovery needs no storage of its own.
 *
 * @param clusterId the cluster that holds the Secret, because several controllers may feed one inventory
 * @param name shortened to fit a label
 */
record SecretSource(String clusterId, String namespace, String name) {
    private static final String CLUSTER_LABEL = "slipway.dev/secret-cluster";
    private static final String NAMESPACE_LABEL = "slipway.dev/secret-namespace";
    private static final String NAME_LABEL = "slipway.dev/secret-name";

    static SecretSource of(String clusterId, String namespace, String secret) {
        return new SecretSource(clusterId, namespace, LabelNames.fit(secret, LabelNames.MAX_LENGTH));
    }

    /** Empty for a cluster that was added in another way. */
    static Optional<SecretSource> of(Cluster cluster) {
        String clusterId = cluster.labels().get(CLUSTER_LABEL);
        String namespace = cluster.labels().get(NAMESPACE_LABEL);
        String name = cluster.labels().get(NAME_LABEL);
        return clusterId == null || namespace == null || name == null
                ? Optional.empty()
                : Optional.of(new SecretSource(clusterId, namespace, name));
    }

    Map<String, String> labels() {
        return Map.of(CLUSTER_LABEL, clusterId, NAMESPACE_LABEL, namespace, NAME_LABEL, name);
    }

    /**
     * Returns why this Secret may not speak for a cluster that is in the inventory. It may succeed a Secret of its own
     * namespace that is gone.
     */
    Optional<String> refusalToTake(Cluster cluster, Predicate<SecretSource> exists) {
        SecretSource owner = of(cluster).orElse(null);
        if (owner != null
                && (owner.equals(this)
                        || (owner.clusterId.equals(clusterId)
                                && owner.namespace.equals(namespace)
                                && !exists.test(owner)))) {
            return Optional.empty();
        }
        return Optional.of("this cluster is already in the inventory as " + cluster.name()
                + (owner == null
                        ? ", where it was added by hand"
                        : ", from the Secret " + owner
                                + (owner.clusterId.equals(clusterId) ? "" : " of another cluster"))
                + "; to hand it to this Secret, give the cluster the labels " + CLUSTER_LABEL + "=" + clusterId + ", "
                + NAMESPACE_LABEL + "=" + namespace
                + " and " + NAME_LABEL + "=" + name);
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
