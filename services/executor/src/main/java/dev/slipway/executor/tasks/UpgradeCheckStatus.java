package dev.slipway.executor.tasks;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.executor.jobs.JobNames;
import dev.slipway.executor.jobs.JobStatus;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Judges the progress of an upgrade's image pull, whose Job also checks the node and provides the images that RKE2
 * starts with.
 */
final class UpgradeCheckStatus {
    /** The exit codes with which a shell or a container runtime reports a command that it cannot run. */
    private static final Set<Integer> COULD_NOT_START = Set.of(126, 127, 128);

    private final Task.PullImage task;
    private final ImagePullStatus pull;
    private final ScriptJobStatus script;

    UpgradeCheckStatus(Task.PullImage task, Function<HasMetadata, List<Event>> events) {
        this.task = task;
        this.pull = new ImagePullStatus(task, events);
        this.script = new ScriptJobStatus(task, events);
    }

    Report.JobProgress judge(JobStatus status, Duration age) {
        return switch (script.judge(status, age)) {
            case ScriptJobStatus.Waiting waiting -> pull.waiting(waiting.reason());
            case ScriptJobStatus.NotStarted(Reason reason) -> pull.failed(reason);
            case ScriptJobStatus.Printed(String message) ->
                message.equals("unchecked") ? unchecked(status, age) : pulled(message);
            case ScriptJobStatus.Failed(String why) ->
                hasNoShell(status)
                        ? unchecked(status, age)
                        : pull.failed(ScriptRefusal.in(why)
                                .map(refusal -> refusal.of(task.node(), "upgraded"))
                                .orElseGet(() -> Reason.of(
                                                ReasonCode.JOB_FAILED,
                                                task.node() + " could not be checked for its upgrade: " + why)
                                        .about(ObjectRef.node(task.node()))
                                        .withRemedy("fix the cause, then `slipway rollout retry`")));
        };
    }

    /** An image that cannot run the script is only pulled. The pull of the runtime image must then succeed too. */
    private Report.JobProgress unchecked(JobStatus status, Duration age) {
        return container(status, JobNames.RUNTIME_IMAGE)
                .filter(runtime ->
                        Objects.requireNonNullElse(runtime.getImageID(), "").isEmpty()
                                && runtime.getState().getWaiting() != null)
                .map(runtime -> {
                    ContainerStateWaiting waiting = runtime.getState().getWaiting();
                    return ImagePullStatus.isPullError(waiting) || age.compareTo(task.timeout()) >= 0
                            ? pull.cannotPull(runtime.getImage(), pull.registryError(waiting, status.pods()))
                            : pull.waiting(null);
                })
                .orElseGet(() -> pulled(""));
    }

    private Report.JobProgress pulled(String output) {
        return new Report.JobProgress(
                task.clusterId(),
                task.id(),
                true,
                null,
                null,
                output.startsWith("installed"),
                HostFactsParser.parse(output).orElse(null));
    }

    private static boolean hasNoShell(JobStatus status) {
        return container(status, JobNames.PULL)
                .map(container -> container.getState().getTerminated())
                .filter(ended -> COULD_NOT_START.contains(ended.getExitCode()))
                .isPresent();
    }

    private static Optional<ContainerStatus> container(JobStatus status, String name) {
        return status.pods().pods().stream()
                .flatMap(pod -> Stream.ofNullable(pod.getStatus()))
                .flatMap(pod -> pod.getContainerStatuses().stream())
                .filter(container -> container.getName().equals(name) && container.getState() != null)
                .findFirst();
    }
}
