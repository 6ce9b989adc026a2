package dev.slipway.executor.drain;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.PodFacts.Owner;
import dev.slipway.executor.job.JobPods;
import dev.slipway.executor.job.Manifests;
import dev.slipway.platform.cluster.ClusterApi;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads pods as a drain sees them. It looks each DaemonSet up once, so make a new one for each drain. */
public final class PodReader {
    private static final String MIRROR = "kubernetes.io/config.mirror";

    private final ClusterApi api;
    private final Map<ObjectRef, Boolean> daemonSets = new HashMap<>();

    public PodReader(ClusterApi api) {
        this.api = api;
    }

    public static boolean isMirror(Pod pod) {
        return pod.getMetadata().getAnnotations().containsKey(MIRROR);
    }

    public PodFacts read(Pod pod) {
        ObjectMeta metadata = pod.getMetadata();
        return new PodFacts(
                ObjectRef.pod(metadata.getNamespace(), metadata.getName()),
                metadata.getUid(),
                metadata.getLabels(),
                ownerOf(pod),
                pod.getSpec().getVolumes().stream().anyMatch(volume -> volume.getEmptyDir() != null),
                JobPods.hasEnded(pod),
                pod.isMarkedForDeletion(),
                Readiness.isPodReady(pod));
    }

    private Owner ownerOf(Pod pod) {
        if (isMirror(pod)) {
            return Owner.KUBELET;
        }
        if (Manifests.isOurs(pod)) {
            return Owner.SLIPWAY;
        }
        return pod.getMetadata().getOwnerReferences().stream()
                .filter(owner -> Boolean.TRUE.equals(owner.getController()))
                .findFirst()
                .map(controller -> kindOf(controller, pod.getMetadata().getNamespace()))
                .orElse(Owner.NOBODY);
    }

    private Owner kindOf(OwnerReference controller, String namespace) {
        if (!controller.getKind().equals("DaemonSet")
                || !controller.getApiVersion().equals("apps/v1")) {
            return Owner.OTHER_CONTROLLER;
        }
        boolean exists = daemonSets.computeIfAbsent(
                new ObjectRef("DaemonSet", namespace, controller.getName()),
                ref -> api.<@Nullable DaemonSet>read(
                                "get",
                                "daemonsets",
                                client -> client.apps()
                                        .daemonSets()
                                        .inNamespace(namespace)
                                        .withName(ref.name())
                                        .get())
                        != null);
        return exists ? Owner.DAEMON_SET : Owner.NOBODY;
    }
}
