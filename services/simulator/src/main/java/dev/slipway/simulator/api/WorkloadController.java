package dev.slipway.simulator.api;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps the pods of ReplicaSets and DaemonSets in being, and finds a node for every pod that has none. */
final class WorkloadController {

    private final Store store;
    private final Writes writes;

    WorkloadController(Store store, Writes writes) {
        this.store = store;
        this.writes = writes;
    }

    void reconcile(String namespace) {
        List<Stored> active = store.list(Kind.PODS, namespace).stream()
                .filter(pod -> pod.gist().isActive())
                .toList();
        store.list(Kind.REPLICASETS, namespace, ReplicaSet.class).forEach(set -> scale(set, active));
        store.list(Kind.DAEMONSETS, namespace, DaemonSet.class).forEach(set -> spread(set, active));
        Map<String, Long> load = active.stream()
                .collect(Collectors.groupingBy(pod -> pod.gist().node(), HashMap::new, Collectors.counting()));
        active.stream()
                .filter(pod -> pod.gist().node().isEmpty()
                        && store.find(Kind.PODS, namespace, pod.name()).isPresent())
                .forEach(pod -> place(pod.as(Pod.class), load));
    }

    private void scale(ReplicaSet set, List<Stored> active) {
        List<Stored> own = ownedBy(set, active);
        int wanted = Objects.requireNonNullElse(set.getSpec().getReplicas(), 1);
        for (int n = own.size(); n < wanted; n++) {
            writes.create(PodFacts.fromTemplate(set, set.getSpec().getTemplate()));
        }
        own.stream().skip(wanted).forEach(pod -> writes.delete(pod.as(Pod.class)));
    }

    private void spread(DaemonSet set, List<Stored> active) {
        Set<String> covered =
                ownedBy(set, active).stream().map(pod -> pod.gist().node()).collect(Collectors.toSet());
        for (Stored node : store.list(Kind.NODES, "")) {
            if (!covered.contains(node.name())) {
                Pod pod = PodFacts.fromTemplate(set, set.getSpec().getTemplate());
                pod.getSpec().setNodeName(node.name());
                writes.create(pod);
            }
        }
    }

    /** Picks the fitting node with the fewest pods of the same namespace. */
    private void place(Pod pod, Map<String, Long> load) {

        store.list(Kind.NODES, "").stream()
                .sorted(Comparator.comparingLong(node -> load.getOrDefault(node.name(), 0L)))
                .filter(node -> fits(pod, node.as(Node.class)))
                .findFirst()
                .ifPresent(node -> {
                    pod.getSpec().setNodeName(node.name());
                    writes.update(pod);
                    load.merge(node.name(), 1L, Long::sum);
                });
    }

    private static List<Stored> ownedBy(HasMetadata owner, List<Stored> pods) {
        return pods.stream()
                .filter(pod -> pod.gist().owner().equals(owner.getMetadata().getUid()))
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
