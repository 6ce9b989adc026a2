package dev.slipway.contracts.fleet;

import dev.slipway.contracts.GenerateBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a Job found on a node's host. It holds no text from the node's configuration. A fact that could not be found out is absent.
 *
 * @param cgroupVersion 1 or 2
 * @param cgroupV1Allowed whether the configuration on disk lets the kubelet start with cgroup v1
 * @param systemd whether systemd is the init system
 * @param unit the active unit of RKE2 or K3s, such as {@code rke2-agent}
 * @param binary the file from which the server or agent was started, if the upgrade image would find one
 * @param binaryVersion the version of that file, which a package update can put ahead of the running one
 * @param rpm the package that owns the binary
 * @param binaryFolder the folder of the binary
 * @param dataFolder where each release unpacks its programs
 * @param imageFolder where the bundled containerd stores images
 * @param unitFolder {@code /etc/systemd/system}
 * @param stateFolder {@code /var/lib/slipway}
 * @param unpackedBytes the size of the programs that the running release has unpacked
 * @param imageGcThreshold the kubelet's {@code imageGCHighThresholdPercent}, if it is set
 * @param templateWithoutBase the containerd template, if it does not include the base template
 * @param editedFiles up to three configuration files that have changed since the service started
 * @param droppedOptions the flags and feature gates that the service runs with, and that its configuration no longer names, each as {@code COMPONENT:NAME}
 */
@GenerateBuilder
public record HostFacts(
        @Nullable Integer cgroupVersion,
        boolean cgroupV1Allowed,
        boolean systemd,
        @Nullable String unit,
        @Nullable String binary,
        @Nullable Long binaryBytes,
        @Nullable String binaryVersion,
        @Nullable String rpm,
        @Nullable Folder binaryFolder,
        @Nullable Folder dataFolder,
        @Nullable Folder imageFolder,
        @Nullable Folder unitFolder,
        @Nullable Folder stateFolder,
        @Nullable Long unpackedBytes,
        @Nullable Integer imageGcThreshold,
        @Nullable String templateWithoutBase,
        List<String> editedFiles,
        List<String> droppedOptions) {

    /**
     * A folder and its file system. A folder that does not exist is described by its nearest parent.
     *
     * @param device the same for folders that share a file system
     */
    public record Folder(
            String path,
            long totalBytes,
            long freeBytes,
            boolean writable,
            @Nullable String device) {}

    public HostFacts {
        editedFiles = List.copyOf(editedFiles);
        droppedOptions = List.copyOf(droppedOptions);
    }
}
