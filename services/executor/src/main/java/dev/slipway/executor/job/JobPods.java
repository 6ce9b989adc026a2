package dev.slipway.executor.job;

import dev.slipway.contracts.Words;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The pods of one Job, oldest first. */
public record JobPods(List<Pod> pods) {
    private static final int LOG_LINES = 20;
    private static final int LINE_LENGTH = 400;

    public JobPods {
        pods = pods.stream()
                .sorted(Comparator.comparing(pod -> pod.getMetadata().getCreationTimestamp()))
                .toList();
    }

    public static boolean hasEnded(Pod pod) {
        return isIn(pod, "Succeeded") || isIn(pod, "Failed");
    }

    public boolean anyLive() {
        return !pods.stream().allMatch(JobPods::hasEnded);
    }

    public boolean anyIn(String phase) {
        return pods.stream().anyMatch(pod -> isIn(pod, phase));
    }

    /** Whether the image got as far as a container. One that then could not start has still been pulled. */
    public boolean gotImage() {
        return anyIn("Succeeded")
                || statuses()
                        .anyMatch(status -> status.getImageID() != null
                                && !status.getImageID().isEmpty())
                || states().anyMatch(state -> state.getRunning() != null
                        || (state.getTerminated() != null
                                && !"ContainerStatusUnknown"
                                        .equals(state.getTerminated().getReason())));
    }

    /** Why a container has not started. */
    public Optional<ContainerStateWaiting> waiting() {
        return states().flatMap(state -> Stream.ofNullable(state.getWaiting()))
                .filter(waiting -> waiting.getReason() != null)
                .findFirst();
    }

    /** How the latest pod that failed came to its end. */
    public Optional<String> lastFailure() {
        return lastFailed()
                .map(ended -> "exit code " + ended.getExitCode() + (log().isEmpty() ? "" : ", " + log().getLast()))
                .or(() -> pods.reversed().stream()
                        .filter(pod -> isIn(pod, "Failed"))
                        .flatMap(pod -> Stream.ofNullable(pod.getStatus().getMessage()))
                        .findFirst());
    }

    public List<String> log() {
        List<String> lines = lastFailed().map(ContainerStateTerminated::getMessage).stream()
                .flatMap(String::lines)
                .filter(line -> !line.isBlank())
                .map(line -> Words.excerpt(line, LINE_LENGTH))
                .toList();
        return lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size());
    }

    private Optional<ContainerStateTerminated> lastFailed() {
        return states().flatMap(state -> Stream.ofNullable(state.getTerminated()))
                .filter(ended -> !Objects.equals(ended.getExitCode(), 0))
                .reduce((earlier, later) -> later);
    }

    private Stream<ContainerState> states() {
        return statuses().flatMap(status -> Stream.ofNullable(status.getState()));
    }

    /** Of our own container alone: admission may have added others, from other images. */
    private Stream<ContainerStatus> statuses() {
        return pods.stream()
                .filter(pod -> pod.getStatus() != null)
                .flatMap(pod -> pod.getStatus().getContainerStatuses().stream()
                        .filter(status ->
                                Set.of(Manifests.UPGRADE, Manifests.PULL).contains(status.getName())));
    }

    private static boolean isIn(Pod pod, String phase) {
        return pod.getStatus() != null && phase.equals(pod.getStatus().getPhase());
    }
}
