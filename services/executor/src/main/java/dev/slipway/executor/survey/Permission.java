package dev.slipway.executor.survey;

import dev.slipway.contracts.internal.Task;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.platform.cluster.ClusterApi;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One thing that RBAC has to allow.
 *
 * @param resource with its subresource after a slash, if it has one
 * @param namespace empty for the whole cluster
 * @param name empty for any object
 */
record Permission(String verb, String group, String resource, String namespace, String name) {
    private static final String COORDINATION = "coordination.k8s.io";

    static final Permission CREATE_NAMESPACE = new Permission("create", "", "namespaces", "", "");

    /** Everything that a rollout does, once its namespace exists. */
    static List<Permission> forRollout(Task.Survey task) {
        List<Permission> needed = new ArrayList<>();
        add(needed, "get list watch patch", "", "nodes", "", "");
        add(needed, "get update", COORDINATION, "leases", Ledger.LEASE_NAMESPACE, Ledger.LEASE_NAME);
        add(needed, "create", COORDINATION, "leases", Ledger.LEASE_NAMESPACE, "");
        add(needed, "get", COORDINATION, "leases", "kube-node-lease", "");
        add(needed, "list watch create patch delete", "batch", "jobs", task.namespace(), "");
        add(needed, "list watch", "", "pods", "", "");
        add(needed, "delete", "", "pods", task.namespace(), "");
        if (task.createsSecrets()) {
            add(needed, "create", "", "secrets", task.namespace(), "");
        }
        if (task.drain().enabled()) {
            boolean deletes = task.drain().disableEviction();
            add(needed, deletes ? "delete" : "create", "", deletes ? "pods" : "pods/eviction", "", "");
            add(needed, "get", "apps", "daemonsets", "", "");
            add(needed, "list watch", "policy", "poddisruptionbudgets", "", "");
        }
        return needed;
    }

    boolean isGranted(ClusterApi api) {
        String[] parts = resource.split("/", 2);
        SelfSubjectAccessReview review = new SelfSubjectAccessReviewBuilder()
                .withNewSpec()
                .withNewResourceAttributes()
                .withVerb(verb)
                .withGroup(group)
                .withResource(parts[0])
                .withSubresource(parts.length > 1 ? parts[1] : "")
                .withNamespace(namespace)
                .withName(name)
                .endResourceAttributes()
                .endSpec()
                .build();
        return Boolean.TRUE.equals(api.read(
                        "create",
                        "selfsubjectaccessreviews",
                        client -> client.authorization()
                                .v1()
                                .selfSubjectAccessReview()
                                .create(review))
                .getStatus()
                .getAllowed());
    }

    String inWords() {
        return verb + " " + resource + (namespace.isEmpty() ? "" : " in " + namespace);
    }

    private static void add(
            List<Permission> needed, String verbs, String group, String resource, String namespace, String name) {
        Stream.of(verbs.split(" ")).forEach(verb -> needed.add(new Permission(verb, group, resource, namespace, name)));
    }
}
