package dev.slipway.simulator.api;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetStatusBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatusBuilder;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.ReplicaSetBuilder;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Creates and updates the pods of workloads, and schedules every pod that has no node. */
final class WorkloadController {

    private static final String TEMPLATE_HASH = "pod-template-hash";
    private static final String REVISION = "controller-revision-hash";

    private final ObjectStore store;
    private final WriteRules writes;

    WorkloadController(ObjectStore store, WriteRules writes) {
        this.store = store;
        this.writes = writes;
    }

    void reconcile(String namespace) {
        List<StoredObject> active = store.list(ResourceKind.PODS, namespace).stream()
                .filter(pod -> pod.summary().isActive())
                .toList();
        store.list(ResourceKind.REPLICASETS, namespace, ReplicaSet.class).forEach(set -> scale(set, active));
        store.list(ResourceKind.DEPLOYMENTS, namespace, Deployment.class)
                .forEach(deployment -> replace(deployment, active));
        store.list(ResourceKind.DAEMONSETS, namespace, DaemonSet.class).forEach(set -> spread(set, active));
        Map<String, Long> load = active.stream()
                .collect(Collectors.groupingBy(pod -> pod.summary().node(), HashMap::new, Collectors.counting()));
        active.stream()
                .filter(pod -> pod.summary().node().isEmpty()
                        && store.find(ResourceKind.PODS, namespace, pod.name()).isPresent())
                .forEach(pod -> place(pod.as(Pod.class), load));
    }

    private void scale(ReplicaSet set, List<StoredObject> active) {
        List<StoredObject> own = ownedBy(set, active);
        int wanted = Objects.requireNonNullElse(set.getSpec().getReplicas(), 1);
        for (int n = own.size(); n < wanted; n++) {
            writes.create(PodPredicates.fromTemplate(set, set.getSpec().getTemplate()));
        }
        own.stream()
                .sorted(Comparator.comparing(pod -> !pod.summary().isReady()))
                .skip(wanted)
                .forEach(pod -> writes.delete(pod.as(Pod.class)));
    }

    /** Deletes all old pods at once. With one replica, that is what {@code maxUnavailable: 1} does. */
    private void replace(Deployment deployment, List<StoredObject> active) {
        ObjectMeta metadata = deployment.getMetadata();
        String hash = hashOf(deployment.getSpec().getTemplate());
        ReplicaSet wanted = new ReplicaSetBuilder()
                .withNewMetadata()
                .withNamespace(metadata.getNamespace())
                .withName(metadata.getName() + "-" + hash)
                .withOwnerReferences(PodPredicates.controlledBy(deployment))
                .endMetadata()
                .withNewSpec()
                .withReplicas(deployment.getSpec().getReplicas())
                .withSelector(deployment
                        .getSpec()
                        .getSelector()
                        .edit()
                        .addToMatchLabels(TEMPLATE_HASH, hash)
                        .build())
                .withTemplate(labelled(deployment.getSpec().getTemplate(), TEMPLATE_HASH, hash))
                .endSpec()
                .build();
        String name = wanted.getMetadata().getName();
        ownedBy(deployment, store.list(ResourceKind.REPLICASETS, metadata.getNamespace())).stream()
                .filter(set -> !set.name().equals(name))
                .forEach(set -> writes.delete(set.as(ReplicaSet.class)));
        StoredObject current = store.find(ResourceKind.REPLICASETS, metadata.getNamespace(), name)
                .orElseGet(() -> writes.create(wanted));
        List<StoredObject> own = ownedBy(current.as(ReplicaSet.class), active);
        deployment.setStatus(new DeploymentStatusBuilder()
                .withObservedGeneration(metadata.getGeneration())
                .withReplicas(own.size())
                .withUpdatedReplicas(own.size())
                .withReadyReplicas(ready(own))
                .build());
        writes.updateStatus(deployment);
    }

    /** Replaces one outdated pod at a time. */
    private void spread(DaemonSet set, List<StoredObject> active) {
        String hash = hashOf(set.getSpec().getTemplate());
        List<StoredObject> own = ownedBy(set, active);
        List<StoredObject> nodes = store.list(ResourceKind.NODES, "");
        Set<String> covered = own.stream().map(pod -> pod.summary().node()).collect(Collectors.toSet());
        for (StoredObject node : nodes) {
            if (!covered.contains(node.name())) {
                Pod pod = PodPredicates.fromTemplate(set, labelled(set.getSpec().getTemplate(), REVISION, hash));
                pod.getSpec().setNodeName(node.name());
                writes.create(pod);
            }
        }
        List<StoredObject> outdated = own.stream()
                .filter(pod -> !hash.equals(pod.summary().labels().get(REVISION)))
                .toList();
        outdated.stream()
                .filter(pod -> !pod.summary().isReady() || ready(own) == nodes.size())
                .findFirst()
                .ifPresent(pod -> writes.delete(pod.as(Pod.class)));
        set.setStatus(new DaemonSetStatusBuilder()
                .withObservedGeneration(set.getMetadata().getGeneration())
                .withDesiredNumberScheduled(nodes.size())
                .withUpdatedNumberScheduled(own.size() - outdated.size())
                .withNumberReady(ready(own))
                .build());
        writes.updateStatus(set);
    }

    private static int ready(List<StoredObject> pods) {
        return (int) pods.stream().filter(pod -> pod.summary().isReady()).count();
    }

    private static String hashOf(PodTemplateSpec template) {
        return Integer.toHexString(template.hashCode());
    }

    private static PodTemplateSpec labelled(PodTemplateSpec template, String label, String value) {
        return template.edit()
                .editOrNewMetadata()
                .addToLabels(label, value)
                .endMetadata()
                .build();
    }

    /** Picks the eligible node that has the fewest pods of the same namespace. */
    private void place(Pod pod, Map<String, Long> load) {

        store.list(ResourceKind.NODES, "").stream()
                .sorted(Comparator.comparingLong(node -> load.getOrDefault(node.name(), 0L)))
                .filter(node -> fits(pod, node.as(Node.class)))
                .findFirst()
                .ifPresent(node -> {
                    pod.getSpec().setNodeName(node.name());
                    writes.update(pod);
                    load.merge(node.name(), 1L, Long::sum);
                });
    }

    private static List<StoredObject> ownedBy(HasMetadata owner, List<StoredObject> pods) {
        return pods.stream()
                .filter(pod -> pod.summary().owner().equals(owner.getMetadata().getUid()))
                .toList();
    }

    private static boolean fits(Pod pod, Node node) {
        return Readiness.isNodeReady(node)
                && !Boolean.TRUE.equals(node.getSpec().getUnschedulable())
                && node.getMetadata()
                        .getLabels()
                        .entrySet()
                        .containsAll(pod.getSpec().getNodeSelector().entrySet())
                && node.getSpec().getTaints().stream().allMatch(taint -> tolerates(pod, taint));
    }

    private static boolean tolerates(Pod pod, Taint taint) {
        return "PreferNoSchedule".equals(taint.getEffect())
                || pod.getSpec().getTolerations().stream()
                        .anyMatch(toleration -> (toleration.getKey() == null
                                        || toleration.getKey().equals(taint.getKey()))
                                && (toleration.getEffect() == null
                                        || toleration.getEffect().equals(taint.getEffect()))
                                && ("Exists".equals(toleration.getOperator())
                                        || Objects.equals(toleration.getValue(), taint.getValue())));
    }
}
