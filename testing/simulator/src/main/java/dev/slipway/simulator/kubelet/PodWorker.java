package dev.slipway.simulator.kubelet;

import dev.slipway.simulator.kubelet.PodState.Running;
import dev.slipway.simulator.kubelet.PodState.Terminated;
import dev.slipway.simulator.kubelet.PodState.Waiting;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one pod from its arrival until its deletion. A Job's pod ends by itself, and any other keeps running. */
final class PodWorker {

    private static final Waiting CREATING = new Waiting("ContainerCreating", null);
    private static final String RUNTIME_IMAGE = "runtime-image";
    private static final Duration UNTIL_BACK_OFF = Duration.ofSeconds(1);
    private static final int FIRST_MINOR_WITH_ERROR_IN_BACK_OFF = 32;

    private final KubeletClient api;
    private final SimulatedHost host;
    private final InstalledBinary binary;
    private final InjectedFaults faults;
    private final EventLoop loop;
    private final String arrivedAt = KubeletClient.now();

    private Pod pod;
    private PodState state = CREATING;
    private @Nullable PodState published;
    private Map<String, Waiting> stuck = Map.of();
    private boolean mayStart;
    private boolean backingOff;
    private boolean restartedNode;
    private boolean rebootedNode;
    private boolean deleted;

    PodWorker(KubeletClient api, SimulatedHost host, InjectedFaults faults, EventLoop loop, Pod pod) {
        this.api = api;
        this.host = host;
        this.binary = new InstalledBinary(host, faults);
        this.faults = faults;
        this.loop = loop;
        this.pod = pod;
        if (faults.podStartDelay.isPositive() && !MirrorPods.isMirror(pod)) {
            loop.postAfter(faults.podStartDelay, () -> mayStart = true);
        } else {
            mayStart = true;
            published = CREATING;
        }
    }

    Pod pod() {
        return pod;
    }

    boolean isLive(String namespace, String name) {
        return !deleted
                && pod.getMetadata().getName().equals(name)
                && pod.getMetadata().getNamespace().equals(namespace);
    }

    /** The watch lags the responses to this worker's own writes, so older versions of the pod are ignored. */
    void onUpdate(Pod updated) {
        if (resourceVersion(updated) > resourceVersion(pod)) {
            pod = updated;
        }
    }

    void sync() {
        if (deleted || !host.isUp()) {
            return;
        }
        if (pod.isMarkedForDeletion()) {
            stop();
            return;
        }
        if (PodStatuses.hasEnded(pod)) {
            return;
        }
        do {
            publish();
        } while (!deleted && advance());
    }

    void deleteNow() {
        api.deleteNow(pod);
        deleted = true;
    }

    private void stop() {
        // A Job waits for its pod to end before it counts it.
        if (belongsToJob() && !PodStatuses.hasEnded(pod)) {
            if (!(state instanceof Terminated)) {
                state = new Terminated(arrivedAt, KubeletClient.now(), 143, "Error", null);
            }
            if (!stuck.isEmpty()) {
                stuck = Map.of();
                published = null;
            }
            publish();
        }
        deleteNow();
    }

    private boolean advance() {
        PodState before = state;
        state = switch (before) {
            case Waiting waiting -> mayStart ? start(waiting) : waiting;
            case Running running -> run(running);
            case Terminated terminated -> terminated;
        };
        return !state.equals(before);
    }

    private PodState start(Waiting waiting) {
        if (belongsToJob() && faults.pullError != null && unpullable().isPresent()) {
            return failPull(waiting, faults.pullError);
        }
        jobContainer(RUNTIME_IMAGE)
                .flatMap(container -> runtimePullError(container.getImage()))
                .ifPresent(error -> stuck = Map.of(RUNTIME_IMAGE, new Waiting("ErrImagePull", error)));
        if (jobContainer("upgrade").or(() -> jobContainer("restart")).isPresent()) {
            host.upgradePodStarted();
        }
        return new Running(KubeletClient.now(), belongsToJob() || !faults.podsUnready);
    }

    private Waiting failPull(Waiting waiting, String registryError) {
        String image = '"' + unpullable().orElseThrow() + '"';
        String error = "failed to pull and unpack image " + image + ": " + registryError;
        if (waiting.equals(CREATING)) {
            api.warn(pod, "Failed", "Failed to pull image " + image + ": " + error);
            loop.postAfter(UNTIL_BACK_OFF, () -> backingOff = true);
        }
        if (!backingOff) {
            return new Waiting("ErrImagePull", error);
        }
        boolean repeatsError = VersionStrings.minor(host.version()) >= FIRST_MINOR_WITH_ERROR_IN_BACK_OFF;
        return new Waiting(
                "ImagePullBackOff",
                "Back-off pulling image " + image + (repeatsError ? ": ErrImagePull: " + error : ""));
    }

    private PodState run(Running running) {
        if (!belongsToJob()) {
            return new Running(running.startedAt(), running.ready() || !faults.podsUnready);
        }
        return upgradeContainer()
                .map(container -> act(running, () -> upgrade(running, container.getImage())))
                .or(() -> jobContainer("upgrade").map(container -> act(running, () -> script(running, container))))
                .or(() -> jobContainer("prepare").map(container -> script(running, container)))
                .or(() -> jobContainer("restart").map(container -> act(running, () -> restart(running, container))))
                .or(() -> jobContainer("disarm")
                        .map(container ->
                                exit(running, 0, "Completed", host.revertGuard().disarm(container.getArgs()))))
                .or(() -> jobContainer("snapshot").map(container -> snapshot(running, container)))
                .or(() -> jobContainer("pull")
                        .filter(container -> !container.getArgs().isEmpty())
                        .map(container -> checkUpgrade(running, container)))
                .or(() -> jobContainer("probe")
                        .flatMap(container ->
                                HostScripts.mismatch(binary, container.getArgs().getLast()))
                        .map(result -> exit(running, result)))
                .or(() -> jobContainer("host")
                        .map(container -> exit(
                                running,
                                0,
                                "Completed",
                                SimulatedHostFacts.of(
                                        binary, container.getArgs().getFirst()))))
                .or(() -> jobContainer("check")
                        .map(container -> exit(
                                running, 0, "Completed", HostScripts.checkPassword(host.disk(), container.getArgs()))))
                .orElseGet(() -> exit(running, 0, "Completed", null));
    }

    /**
     * Simulates a user's command from its last word: {@code false} fails, and {@code reboot} reboots once for each Job.
     */
    private PodState script(Running running, Container container) {
        String word = Stream.concat(container.getCommand().stream(), container.getArgs().stream())
                .reduce("", (earlier, later) -> later);
        if (word.equals("reboot")
                && host.disk()
                        .stamps
                        .add(pod.getMetadata().getOwnerReferences().getFirst().getUid())) {
            rebootedNode = true;
            host.reboot();
            return running;
        }
        return rebootedNode
                ? exit(running, 255, "Unknown", null)
                : word.equals("false")
                        ? exit(running, 1, "Error", "it said no\n")
                        : exit(running, 0, "Completed", null);
    }

    private PodState snapshot(Running running, Container container) {
        if (faults.snapshotFailure != null) {
            return exit(running, 1, "Error", faults.snapshotFailure);
        } else if (container.getArgs().getFirst().startsWith("slipway-")) {
            return exit(running, 0, "Completed", HostScripts.copySqlite(host.disk(), container.getArgs()));
        } else if (!faults.snapshotsUnrecorded) {
            HostScripts.snapshot(api, pod.getSpec().getNodeName(), container.getArgs());
        }
        return exit(running, 0, "Completed", "saved\n");
    }

    /** An image with {@code distroless} in its name has no shell. */
    private PodState checkUpgrade(Running running, Container container) {
        return container.getImage().contains("distroless")
                ? exit(running, 128, "StartError", "exec: \"/bin/sh\": no such file or directory")
                : exit(running, HostScripts.checkUpgrade(binary, container.getArgs(), this::runtimePullError));
    }

    private Optional<String> runtimePullError(String image) {
        return host.disk().airGapped
                ? Optional.of("network is unreachable")
                : Optional.ofNullable(faults.pullError).filter(error -> image.contains(faults.unpullable));
    }

    /** Checks the image that does the work before those that are only pre-pulled. */
    private Optional<String> unpullable() {
        return pod.getSpec().getContainers().stream()
                .filter(container -> !container.getName().equals(RUNTIME_IMAGE))
                .sorted(Comparator.comparing(container -> container.getName().startsWith("only-pulled")))
                .map(Container::getImage)
                .filter(image -> image.contains(faults.unpullable))
                .findFirst();
    }

    private PodState restart(Running running, Container container) {
        Optional<HostScripts.ScriptResult> result =
                container.getArgs().getFirst().equals("revert")
                        ? host.revertGuard().revert(container.getArgs())
                        : HostScripts.restart(binary, container.getArgs());
        restartedNode = result.isEmpty();
        return result.<PodState>map(ended -> exit(running, ended)).orElse(running);
    }

    private PodState act(Running running, Supplier<PodState> work) {
        if (restartedNode) {
            return faults.killUpgradePods ? exit(running, 255, "Unknown", null) : exit(running, 0, "Completed", null);
        }
        if (faults.holdUpgrades) {
            return running;
        }
        if (faults.upgradeFailure != null) {
            return exit(running, 1, "Error", faults.upgradeFailure);
        }
        return work.get();
    }

    private PodState upgrade(Running running, String image) {
        if (!pod.getSpec().getInitContainers().stream()
                .filter(container -> container.getName().equals("arm-revert"))
                .allMatch(container -> host.revertGuard().arm(container.getArgs()))) {
            return exit(running, 1, "Error", "the node has gone back, and this Job does not upgrade it again\n");
        }
        Optional<String> target = VersionStrings.installedBy(image);
        if (target.isEmpty()) {
            return exit(running, 1, "Error", "The tag of " + image + " names no version to install\n");
        }
        // An upgrade image that finds its own binary on disk restarts nothing, whichever version is running.
        if (target.get().equals(binary.version())) {
            return exit(running, 0, "Completed", null);
        }
        Optional<InstalledBinary.UpgradeError> obstacle = binary.upgradeErrorFor(target.get());
        if (obstacle.isPresent()) {
            return exit(running, 1, "Error", obstacle.get().message() + "\n");
        }
        restartedNode = true;
        binary.start(target.get());
        return running;
    }

    private void publish() {
        // A real control plane marks the pods of a NotReady node unready, and leaves it to the kubelet to undo that.
        boolean overruled = state instanceof Running running && running.ready() && !Readiness.isPodReady(pod);
        if (overruled || !state.equals(published)) {
            api.patchStatus(pod, PodStatuses.of(pod, state, stuck, arrivedAt))
                    .ifPresentOrElse(this::onUpdate, () -> deleted = true);
            published = state;
        }
    }

    private boolean belongsToJob() {
        return pod.getMetadata().getOwnerReferences().stream().anyMatch(owner -> "Job".equals(owner.getKind()));
    }

    private Optional<Container> upgradeContainer() {
        return jobContainer("upgrade")
                .filter(container -> container.getCommand().isEmpty());
    }

    private Optional<Container> jobContainer(String name) {
        return pod.getSpec().getContainers().stream()
                .filter(container -> belongsToJob() && container.getName().equals(name))
                .findFirst();
    }

    private static Terminated exit(Running running, int exitCode, String reason, @Nullable String message) {
        return new Terminated(running.startedAt(), KubeletClient.now(), exitCode, reason, message);
    }

    private static Terminated exit(Running running, HostScripts.ScriptResult result) {
        return exit(running, result.exitCode(), result.exitCode() == 0 ? "Completed" : "Error", result.message());
    }

    private static long resourceVersion(Pod pod) {
        return Long.parseLong(pod.getMetadata().getResourceVersion());
    }
}
