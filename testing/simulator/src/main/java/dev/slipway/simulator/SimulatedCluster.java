package dev.slipway.simulator;

import dev.slipway.simulator.api.SimulatedApi;
import dev.slipway.simulator.kubelet.Kubelets;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.apps.DaemonSetBuilder;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.apps.ReplicaSetBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetSpecBuilder;

/**
 * One cluster of a {@link SimulatedFleet}: a simulated API server, and kubelets that connect to it through its
 * kubeconfig.
 */
public final class SimulatedCluster {

    private final String name;
    private final SimulatedApi api;
    private final String kubeconfig;
    private final Kubelets kubelets;

    SimulatedCluster(String name, SimulatedApi api, String kubeconfig, Kubelets kubelets) {
        this.name = name;
        this.api = api;
        this.kubeconfig = kubeconfig;
        this.kubelets = kubelets;
    }

    public String name() {
        return name;
    }

    /** Returns a kubeconfig whose bearer token may do anything in this cluster. */
    public String kubeconfig() {
        return kubeconfig;
    }

    public Kubelets kubelets() {
        return kubelets;
    }

    /** Runs a workload in the namespace {@code default}, with a PodDisruptionBudget of the same name. */
    public SimulatedCluster deploy(String workload, int replicas, int maxUnavailable) {
        api.create(new ReplicaSetBuilder()
                .withMetadata(metadata("default", workload))
                .withNewSpec()
                .withReplicas(replicas)
                .withSelector(selector(workload))
                .withTemplate(template(workload))
                .endSpec()
                .build());
        return protect(workload, new PodDisruptionBudgetSpecBuilder().withNewMaxUnavailable(maxUnavailable));
    }

    /** Runs a Deployment whose PodDisruptionBudget needs its only replica, so a drain has to start a replacement first. */
    public SimulatedCluster deploySingleReplica(String workload) {
        api.create(new DeploymentBuilder()
                .withMetadata(metadata("default", workload))
                .withNewSpec()
                .withReplicas(1)
                .withSelector(selector(workload))
                .withTemplate(template(workload))
                .endSpec()
                .build());
        return protect(workload, new PodDisruptionBudgetSpecBuilder().withNewMinAvailable(1));
    }

    /** Runs a pod in {@code kube-system} on every node. */
    public SimulatedCluster deployDaemonSet(String workload) {
        api.create(new DaemonSetBuilder()
                .withMetadata(metadata("kube-system", workload))
                .withNewSpec()
                .withSelector(selector(workload))
                .withTemplate(template(workload))
                .endSpec()
                .build());
        return this;
    }

    public boolean isCordoned(String node) {
        return api.isCordoned(node);
    }

    /** While the API is unavailable, it ends its watches and answers 503 to every client, including the kubelets. */
    public void setApiAvailable(boolean available) {
        api.setAvailable(available);
    }

    private SimulatedCluster protect(String workload, PodDisruptionBudgetSpecBuilder limit) {
        api.create(new PodDisruptionBudgetBuilder()
                .withMetadata(metadata("default", workload))
                .withSpec(limit.withSelector(selector(workload)).build())
                .build());
        return this;
    }

    private static ObjectMeta metadata(String namespace, String workload) {
        return new ObjectMetaBuilder()
                .withNamespace(namespace)
                .withName(workload)
                .build();
    }

    private static LabelSelector selector(String workload) {
        return new LabelSelectorBuilder().addToMatchLabels("app", workload).build();
    }

    private static PodTemplateSpec template(String workload) {
        return new PodTemplateSpecBuilder()
                .withNewMetadata()
                .addToLabels("app", workload)
                .endMetadata()
                .withNewSpec()
                .addNewContainer()
                .withName(workload)
                .withImage("example/" + workload + ":1")
                .endContainer()
                .endSpec()
                .build();
    }
}
