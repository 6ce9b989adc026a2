package dev.slipway.testkit;

import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Empties the shared control plane. The standard namespaces stay, so that the cluster keeps its id. So does the
 * namespace that {@code slipway cluster manifest} creates.
 */
final class ControlPlaneReset {

    private static final Set<String> STANDARD_NAMESPACES =
            Set.of("default", "kube-system", "kube-public", "kube-node-lease", "slipway-system");

    private ControlPlaneReset() {}

    static void empty(KubernetesClient client) {
        // Repeats, because a controller may create one more pod before it sees that the pod's owner is gone.
        Waits.eventually("an empty cluster").until(() -> {
            List<HasMetadata> left = objects(client);

            left.forEach(object -> client.resource(object)
                    .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                    .withGracePeriod(0)
                    .delete());
            return left.isEmpty();
        });
        deleteOperatorBindings(client, "default");
        for (Namespace namespace : client.namespaces().list().getItems()) {
            String name = namespace.getMetadata().getName();
            client.v1().events().inNamespace(name).delete();
            if (!STANDARD_NAMESPACES.contains(name)) {
                remove(client, name);
            }
        }
    }

    private static void deleteOperatorBindings(KubernetesClient client, String namespace) {
        client.rbac()
                .roleBindings()
                .inNamespace(namespace)
                .withLabel(OperatorRbac.LABEL)
                .delete();
    }

    /** Lists owners before their dependents. */
    private static List<HasMetadata> objects(KubernetesClient client) {
        return Stream.of(
                        client.batch().v1().jobs().inAnyNamespace(),
                        client.apps().deployments().inAnyNamespace(),
                        client.apps().replicaSets().inAnyNamespace(),
                        client.apps().statefulSets().inAnyNamespace(),
                        client.apps().daemonSets().inAnyNamespace(),
                        client.policy().v1().podDisruptionBudget().inAnyNamespace(),
                        client.pods().inAnyNamespace(),
                        client.secrets().inAnyNamespace(),
                        client.services().inAnyNamespace().withoutLabel("component", "apiserver"),
                        client.resourceQuotas().inAnyNamespace(),
                        client.persistentVolumeClaims().inAnyNamespace(),
                        client.persistentVolumes(),
                        client.admissionRegistration().v1().validatingAdmissionPolicyBindings(),
                        client.apiextensions().v1().customResourceDefinitions(),
                        client.leases().inAnyNamespace().withoutLabel("apiserver.kubernetes.io/identity"),
                        client.nodes())
                .<HasMetadata>flatMap(kind -> kind.list().getItems().stream())
                .toList();
    }

    /** Finalizes the namespace directly. The namespace controller would wait five seconds first. */
    static void remove(KubernetesClient client, String name) {
        deleteOperatorBindings(client, name);
        var namespace = client.namespaces().withName(name);
        namespace.delete();
        Waits.eventually("the removal of namespace " + name)
                .ignoreExceptionsMatching(failure -> failure instanceof KubernetesClientException e
                        && e.getCode() == HttpURLConnection.HTTP_CONFLICT)
                .until(() -> {
                    Namespace terminating = namespace.get();
                    if (terminating != null) {
                        terminating.setSpec(new NamespaceSpec());
                        client.raw("/api/v1/namespaces/" + name + "/finalize", "PUT", terminating);
                    }
                    return terminating == null;
                });
    }
}
