package dev.slipway.simulator.kubelet;

import dev.slipway.simulator.kubelet.PodState.Running;
import dev.slipway.simulator.kubelet.PodState.Terminated;
import dev.slipway.simulator.kubelet.PodState.Waiting;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a pod's status as a kubelet on containerd does. */
final class PodStatuses {

    private PodStatuses() {}

    static boolean hasEnded(Pod pod) {
        return pod.getStatus() != null
                && ("Succeeded".equals(pod.getStatus().getPhase())
                        || "Failed".equals(pod.getStatus().getPhase()));
    }

    /** The containers named in {@code stuck} wait while the others proceed, and they keep the pod Pending. */
    static PodStatus of(Pod pod, PodState state, Map<String, Waiting> stuck, String arrivedAt) {
        String phase = switch (state) {
            case Waiting waiting -> "Pending";
            case Running running -> "Running";
            case Terminated terminated -> terminated.exitCode() == 0 ? "Succeeded" : "Failed";
        };
        String whyUnready = switch (state) {
            case Waiting waiting -> "ContainersNotReady";
            case Running running -> running.ready() ? null : "ContainersNotReady";
            case Terminated terminated -> terminated.exitCode() == 0 ? "PodCompleted" : "PodFailed";
        };
        var initialised = new Terminated(arrivedAt, arrivedAt, 0, "Completed", null);
        return new PodStatusBuilder()
                .withPhase(stuck.isEmpty() ? phase : "Pending")
                .withStartTime(arrivedAt)
                .withPodIP(state instanceof Running ? addressOf(pod) : null)
                .withConditions(
                        condition("Initialized", null, arrivedAt),
                        condition("Ready", whyUnready, KubeletClient.now()),
                        condition("ContainersReady", whyUnready, KubeletClient.now()),
                        condition("PodScheduled", null, arrivedAt))
                .withInitContainerStatuses(statuses(pod, pod.getSpec().getInitContainers(), initialised, Map.of()))
                .withContainerStatuses(statuses(pod, pod.getSpec().getContainers(), state, stuck))
                .build();
    }

    /** Nothing listens there, but a pod without an address is in no EndpointSlice. */
    private static String addressOf(Pod pod) {
        int hash = pod.getMetadata().getUid().hashCode();
        return "10." + Math.floorMod(hash >> 16, 256) + "." + Math.floorMod(hash >> 8, 256) + "."
                + Math.floorMod(hash, 256);
    }

    private static List<ContainerStatus> statuses(
            Pod pod, List<Container> containers, PodState state, Map<String, Waiting> stuck) {
        return containers.stream()
                .map(container -> status(
                        pod,
                        container,
                        stuck.containsKey(container.getName())
                                ? stuck.get(container.getName())
                                : isErrorOfAnotherContainer(state, container)
                                        ? new Waiting("ContainerCreating", null)
                                        : state))
                .toList();
    }

    /** Tells whether a pull error is about another container's image. */
    private static boolean isErrorOfAnotherContainer(PodState state, Container container) {
        return state instanceof Waiting waiting
                && waiting.message() != null
                && !waiting.message().contains('"' + container.getImage() + '"');
    }

    private static ContainerStatus status(Pod pod, Container container, PodState state) {
        String image = container.getImage();
        String id = "containerd://" + VersionStrings.digest(pod.getMetadata().getUid() + container.getName());
        var status = new ContainerStatusBuilder()
                .withName(container.getName())
                .withImage(image)
                .withImageID(
                        image.contains("@")
                                ? image
                                : image.replaceFirst(":[^/]*$", "") + "@sha256:" + VersionStrings.digest(image))
                .withContainerID(id)
                .withRestartCount(0)
                .withReady(false)
                .withStarted(false);
        return switch (state) {
            case Waiting waiting ->
                status.withImageID("")
                        .withContainerID(null)
                        .withNewState()
                        .withNewWaiting(waiting.message(), waiting.reason())
                        .endState()
                        .build();
            case Running running ->
                status.withReady(running.ready())
                        .withStarted(true)
                        .withNewState()
                        .withNewRunning(running.startedAt())
                        .endState()
                        .build();
            case Terminated terminated ->
                status.withNewState()
                        .withNewTerminated()
                        .withContainerID(id)
                        .withExitCode(terminated.exitCode())
                        .withReason(terminated.reason())
                        .withMessage(terminated.message())
                        .withStartedAt(terminated.startedAt())
                        .withFinishedAt(terminated.finishedAt())
                        .endTerminated()
                        .endState()
                        .build();
        };
    }

    private static PodCondition condition(String type, @Nullable String whyNot, String since) {
        return new PodConditionBuilder()
                .withType(type)
                .withStatus(whyNot == null ? "True" : "False")
                .withReason(whyNot)
                .withLastTransitionTime(since)
                .build();
    }
}
