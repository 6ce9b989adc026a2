package dev.slipway.executor.jobs;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.util.ArrayList;
import java.util.List;

/** Builds the parts that the pods of all Slipway's Jobs share, and the pods that run only Slipway's own scripts. */
final class PodSpecs {
    private PodSpecs() {}

    /** Setting the node's name bypasses the scheduler, which may itself be restarting. */
    static PodSpec on(String node, Container container) {
        return new PodSpecBuilder()
                .withNodeName(node)
                .withRestartPolicy("Never")
                .withHostPID(true)
                .withHostIPC(true)
                .withHostNetwork(true)
                .withDnsPolicy("ClusterFirstWithHostNet")
                .withAutomountServiceAccountToken(false)
                .addNewToleration()
                .withOperator("Exists")
                .endToleration()
                .addNewVolume()
                .withName("host-root")
                .withNewHostPath("/", "Directory")
                .endVolume()
                .withContainers(container)
                .build();
    }

    static ContainerBuilder container(String name, String image) {
        return new ContainerBuilder()
                .withName(name)
                .withImage(image)
                .withImagePullPolicy("IfNotPresent")
                // This puts the last log lines into the pod's status, where they survive the kubelet's restart.
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .withNewSecurityContext()
                .withPrivileged(true)
                .withNewCapabilities()
                .withAdd("CAP_SYS_BOOT")
                .endCapabilities()
                .endSecurityContext()
                .addNewVolumeMount()
                .withName("host-root")
                .withMountPath("/host")
                .endVolumeMount();
    }

    static PodSpec running(String node, String name, HostScript script) {
        return running(node, name, HostScript.ENTER_HOST, script);
    }

    /** The entry script runs with the image's shell, and finds the host script's text in an environment variable. */
    static PodSpec running(String node, String name, String entry, HostScript script) {
        ContainerBuilder container = container(name, script.image())
                .withCommand("/bin/sh", "-c", literal(entry), "slipway")
                .withArgs(script.arguments().stream().map(PodSpecs::literal).toList())
                .addToEnv(new EnvVar("SLIPWAY_SCRIPT", literal(script.text()), null))
                .editSecurityContext()
                .withRunAsUser(0L)
                .endSecurityContext();
        List<Volume> volumes = new ArrayList<>();
        for (String folder : script.hostMounts()) {
            String volume = "host" + folder.replace('/', '-');
            volumes.add(new VolumeBuilder()
                    .withName(volume)
                    .withNewHostPath(folder, "Directory")
                    .build());
            container
                    .addNewVolumeMount()
                    .withName(volume)
                    .withMountPath(folder)
                    .withReadOnly(true)
                    .endVolumeMount();
        }
        return new PodSpecBuilder(on(node, container.build()))
                .addAllToVolumes(volumes)
                .build();
    }

    static PodSpec alsoPulling(PodSpec pod, List<String> images) {
        PodSpecBuilder all = new PodSpecBuilder(pod);
        for (int index = 0; index < images.size(); index++) {
            all.addToContainers(onlyPulled(JobNames.ONLY_PULLED + index, images.get(index)));
        }
        return all.build();
    }

    /**
     * Builds a container that only pulls its image. It is unprivileged, and its command cannot exist, so nothing in the
     * image runs.
     */
    static Container onlyPulled(String name, String image) {
        return new ContainerBuilder()
                .withName(name)
                .withImage(image)
                .withImagePullPolicy("IfNotPresent")
                .withCommand("/dev/null/slipway-only-pulls")
                .withNewSecurityContext()
                .withRunAsUser(65_534L)
                .withAllowPrivilegeEscalation(false)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .endSecurityContext()
                .build();
    }

    /** Escapes dollar signs. A kubelet would expand {@code $(NAME)}, and turn {@code $$} into one dollar sign. */
    static String literal(String text) {
        return text.replace("$", "$$");
    }
}
