package dev.slipway.executor.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The pods of one Job, oldest first.
 *
 * @param events the Events of the latest pod if it is slow to start, or of the Job if it has no pod
 */
public record JobPods(List<Pod> pods, List<Event> events) {
    private static final int LOG_LINES = 20;
    private static final int LINE_LENGTH = 400;
    private static final String FAILED_CREATE = "FailedCreate";

    /** Most pods start within this time, and then their Events need not be read. */
    private static final Duration USUAL_START = Duration.ofSeconds(5);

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

    /** Whether every image has been pulled. That includes an image whose container then failed to start. */
    public boolean hasPulledImages() {
        return anyIn("Succeeded")
                || pods.stream()
                        .map(pod -> ours(pod).toList())
                        .anyMatch(containers ->
                                !containers.isEmpty() && containers.stream().allMatch(JobPods::hasItsImage));
    }

    /** Returns the containers that have not started, keyed by image. */
    public Map<String, ContainerStateWaiting> waitingByImage() {
        Map<String, ContainerStateWaiting> waiting = new LinkedHashMap<>();
        pods.stream()
                .flatMap(JobPods::ours)
                .filter(status -> status.getState() != null
                        && status.getState().getWaiting() != null
                        && status.getState().getWaiting().getReason() != null)
                .forEach(status -> waiting.putIfAbsent(
                        String.valueOf(status.getImage()), status.getState().getWaiting()));
        return waiting;
    }

    /** Whether the pod was killed by a signal, or by the kubelet during or after a shutdown. */
    public boolean wasKilled() {
        return lastFailed()
                .map(ended -> ended.getExitCode() == null || ended.getExitCode() > 128)
                .orElseGet(() -> !pods.isEmpty() || creationFailure().isEmpty());
    }

    /** Returns the latest pod if it has been pending for so long that its Events may explain why. */
    Optional<Pod> slowToStart(Instant now) {
        return pods.reversed().stream()
                .limit(1)
                .filter(pod -> isIn(pod, "Pending"))
                .filter(pod -> !now.isBefore(
                        Instant.parse(pod.getMetadata().getCreationTimestamp()).plus(USUAL_START)))
                .findFirst();
    }

    /**
     * Returns what the kubelet keeps failing at. For a sandbox or mount failure, the pod's status says only {@code
     * ContainerCreating}.
     */
    public Optional<String> obstacle() {
        return waitingByImage().values().stream()
                .filter(waiting -> waiting.getMessage() != null)
                .findFirst()
                .map(waiting -> waiting.getReason() + ", " + waiting.getMessage())
                .or(() -> events.stream()
                        .filter(event -> event.getReason() != null && event.getLastTimestamp() != null)
                        .filter(event -> isFailure(event) || event.getReason().startsWith("Pull"))
                        .max(Comparator.comparing(Event::getLastTimestamp))
                        .filter(JobPods::isFailure)
                        .map(Event::getMessage));
    }

    /** Returns why the Job controller cannot create the next pod, for example because admission refuses it. */
    public Optional<String> creationFailure() {
        String lastCreated = pods.isEmpty() ? "" : pods.getLast().getMetadata().getCreationTimestamp();
        return events.stream()
                .filter(event -> FAILED_CREATE.equals(event.getReason()) && event.getLastTimestamp() != null)
                .filter(event -> event.getLastTimestamp().compareTo(lastCreated) > 0)
                .max(Comparator.comparing(Event::getLastTimestamp))
                .map(Event::getMessage);
    }

    /** Returns why the kubelet rejected the pod, for example because the node is full. */
    public Optional<String> rejection() {
        return pods.stream()
                .filter(pod -> isIn(pod, "Failed")
                        && pod.getStatus().getContainerStatuses().isEmpty())
                .flatMap(pod -> Stream.ofNullable(pod.getStatus().getMessage()))
                .findFirst();
    }

    /** Describes how the most recent failed pod ended. */
    public Optional<String> lastFailure() {
        return lastFailed()
                .map(ended -> "exit code " + ended.getExitCode() + (log().isEmpty() ? "" : ", " + log().getLast()))
                .or(() -> pods.reversed().stream()
                        .filter(pod -> isIn(pod, "Failed"))
                        .flatMap(pod -> Stream.ofNullable(pod.getStatus().getMessage()))
                        .findFirst());
    }

    /** Returns the output of a script that succeeded. */
    public Optional<String> output() {
        return terminations()
                .filter(ended -> Objects.equals(ended.getExitCode(), 0))
                .flatMap(ended -> Stream.ofNullable(ended.getMessage()))
                .map(String::strip)
                .findFirst();
    }

    public List<String> log() {
        List<String> lines = lastFailed().map(ContainerStateTerminated::getMessage).stream()
                .flatMap(String::lines)
                .filter(line -> !line.isBlank())
                .map(line -> MessageText.excerpt(line, LINE_LENGTH))
                .toList();
        return lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size());
    }

    private Optional<ContainerStateTerminated> lastFailed() {
        return terminations()
                .filter(ended -> !Objects.equals(ended.getExitCode(), 0))
                .reduce((earlier, later) -> later);
    }

    private Stream<ContainerStateTerminated> terminations() {
        return states().flatMap(state -> Stream.ofNullable(state.getTerminated()))
                .filter(JobPods::isReal);
    }

    private Stream<ContainerState> states() {
        return statuses().flatMap(status -> Stream.ofNullable(status.getState()));
    }

    /** Returns the statuses of the container that does the work. */
    private Stream<ContainerStatus> statuses() {
        return pods.stream().flatMap(JobPods::ours).filter(status -> JobNames.CONTAINERS.contains(status.getName()));
    }

    /** Leaves out any containers that admission has injected. */
    private static Stream<ContainerStatus> ours(Pod pod) {
        return Stream.ofNullable(pod.getStatus())
                .flatMap(status -> Stream.concat(
                        status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream()))
                .filter(status -> JobNames.CONTAINERS.contains(status.getName())
                        || status.getName().startsWith(JobNames.ONLY_PULLED));
    }

    private static boolean hasItsImage(ContainerStatus status) {
        ContainerState state = requireNonNullElse(status.getState(), new ContainerState());
        return (status.getImageID() != null && !status.getImageID().isEmpty())
                || state.getRunning() != null
                || (state.getTerminated() != null && isReal(state.getTerminated()));
    }

    /**
     * When a pod is deleted before it starts, the kubelet reports a termination with exit code 137 that never happened.
     */
    private static boolean isReal(ContainerStateTerminated ending) {
        return !"ContainerStatusUnknown".equals(ending.getReason());
    }

    /** Whether the container that does the work has succeeded, regardless of the pod's other containers. */
    public boolean workSucceeded() {
        return terminations().anyMatch(ended -> Objects.equals(ended.getExitCode(), 0));
    }

    private static boolean isFailure(Event event) {
        return event.getReason().startsWith("Failed") && !event.getReason().equals(FAILED_CREATE);
    }

    private static boolean isIn(Pod pod, String phase) {
        return pod.getStatus() != null && phase.equals(pod.getStatus().getPhase());
    }
}
