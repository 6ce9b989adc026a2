package dev.slipway.executor.job;

import dev.slipway.contracts.internal.Task;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.token.Token;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The objects that Slipway creates. A Job is known by its label alone, and is never compared with what is written here. */
public final class Manifests {
    public static final String NAMESPACE = "slipway-system";

    /** Its value is the id of the token or task. */
    public static final String WORK_LABEL = "slipway.dev/work";

    /** On a check's Job: the fingerprint of the hash that it was given. */
    public static final String HASH_ANNOTATION = "slipway.dev/hash";

    static final String UPGRADE = "upgrade";
    static final String RESTART = "restart";
    static final String PULL = "pull";
    static final String PROBE = "probe";
    static final String CHECK = "check";
    static final Set<String> CONTAINERS = Set.of(UPGRADE, RESTART, PULL, PROBE, CHECK);

    /** A good upgrade often kills its own pod. The next pod finds the work done, and succeeds. */
    private static final int POD_RETRIES = 2;

    /** For an errand's Job whose executor died before it could remove it. */
    private static final int ERRAND_TTL_SECONDS = 600;

    /** For an acting Job whose token is lost. It is long, because an executor that was away has yet to read the Job. */
    private static final int ORPHAN_TTL_SECONDS = 7 * 24 * 3600;

    private static final int MAX_NODE_PART = 24;

    private Manifests() {}

    public static boolean isOurs(Pod pod) {
        return NAMESPACE.equals(pod.getMetadata().getNamespace())
                && pod.getMetadata().getLabels().containsKey(WORK_LABEL);
    }

    /** Suspended. */
    public static Job acting(Token token, Token.Work work, Node node) {
        String stamp = token.id() + "-" + work.attempt();
        PodSpec pod = switch (work.action()) {
            case Action.Upgrade upgrade -> pod(token.node(), upgrading(token, upgrade));
            case Action.Restart restart -> pod(token.node(), RESTART, HostScript.restart(node, restart, stamp));
        };
        return job(token.id(), stamp, pod, work.timeout())
                .editSpec()
                .withSuspend(true)
                .withBackoffLimit(POD_RETRIES)
                .withTtlSecondsAfterFinished(ORPHAN_TTL_SECONDS)
                .editTemplate()
                .editSpec()
                .withPriorityClassName("system-node-critical")
                .endSpec()
                .endTemplate()
                .endSpec()
                .build();
    }

    /**
     * It asks for the same privileges as the acting Job, so that admission refuses them before any node is cordoned. It
     * does not ask for its priority: a full node's kubelet would kill a pod to make room, whatever that pod's budget.
     */
    public static Job pulling(Task.Pull task) {
        return errand(
                        task.id(),
                        pod(
                                task.node(),
                                container(PULL, task.image())
                                        .withCommand("true")
                                        .build()),
                        task.timeout())
                .build();
    }

    public static Job probing(Task.Probe task, HostScript script) {
        return errand(task.id(), pod(task.node(), PROBE, script), task.timeout())
                .build();
    }

    public static Job checking(Task.Check task, HostScript script, String fingerprint, Duration deadline) {
        return errand(task.id(), pod(task.node(), CHECK, script), deadline)
                .editMetadata()
                .addToAnnotations(HASH_ANNOTATION, fingerprint)
                .endMetadata()
                .build();
    }

    static Namespace namespace() {
        return new NamespaceBuilder()
                .withNewMetadata()
                .withName(NAMESPACE)
                .addToLabels("app.kubernetes.io/managed-by", "slipway")
                .addToLabels("pod-security.kubernetes.io/enforce", "privileged")
                .endMetadata()
                .build();
    }

    /** In the shape that {@code rancher/rke2-upgrade} and {@code rancher/k3s-upgrade} expect. */
    private static Container upgrading(Token token, Action.Upgrade upgrade) {
        return container(UPGRADE, upgrade.imageReference().orElseThrow())
                .addToEnv(
                        field("SYSTEM_UPGRADE_NODE_NAME", "spec.nodeName"),
                        field("SYSTEM_UPGRADE_POD_NAME", "metadata.name"),
                        field("SYSTEM_UPGRADE_POD_UID", "metadata.uid"))
                .addToEnv(
                        new EnvVar("SYSTEM_UPGRADE_PLAN_NAME", token.holder(), null),
                        new EnvVar(
                                "SYSTEM_UPGRADE_PLAN_LATEST_VERSION",
                                upgrade.version().imageTag(),
                                null))
                .build();
    }

    private static JobBuilder errand(String id, PodSpec pod, Duration deadline) {
        return job(id, id, pod, deadline)
                .editSpec()
                .withBackoffLimit(0)
                .withTtlSecondsAfterFinished(ERRAND_TTL_SECONDS)
                .endSpec();
    }

    private static JobBuilder job(String id, String suffix, PodSpec pod, Duration deadline) {
        Map<String, String> labels = Map.of("app.kubernetes.io/managed-by", "slipway", WORK_LABEL, id);
        return new JobBuilder()
                .withNewMetadata()
                .withNamespace(NAMESPACE)
                .withName(pod.getContainers().getFirst().getName() + "-" + shortName(pod.getNodeName()) + "-" + suffix)
                .withLabels(labels)
                .endMetadata()
                .withNewSpec()
                .withActiveDeadlineSeconds(deadline.toSeconds())
                .withNewTemplate()
                .withNewMetadata()
                .withLabels(labels)
                .endMetadata()
                .withSpec(pod)
                .endTemplate()
                .endSpec();
    }

    private static PodSpec pod(String node, String name, HostScript script) {
        ContainerBuilder container = container(name, script.image())
                .withCommand("/bin/sh", "-c", literal(HostScript.ENTER_HOST), "slipway")
                .withArgs(script.arguments().stream().map(Manifests::literal).toList())
                .addToEnv(new EnvVar("SLIPWAY_SCRIPT", literal(script.text()), null))
                .editSecurityContext()
                .withRunAsUser(0L)
                .endSecurityContext();
        List<Volume> volumes = new ArrayList<>();
        for (String folder : script.borrowed()) {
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
        return new PodSpecBuilder(pod(node, container.build()))
                .addAllToVolumes(volumes)
                .build();
    }

    /** A kubelet would take {@code $(NAME)} for a variable of its own, and {@code $$} for one dollar sign. */
    private static String literal(String text) {
        return text.replace("$", "$$");
    }

    /** Naming the node passes the scheduler by, which may itself be restarting. */
    private static PodSpec pod(String node, Container container) {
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

    private static ContainerBuilder container(String name, String image) {
        return new ContainerBuilder()
                .withName(name)
                .withImage(image)
                .withImagePullPolicy("IfNotPresent")
                // This puts the last log lines into the pod's status, where they outlive the kubelet's restart.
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

    private static EnvVar field(String name, String path) {
        return new EnvVarBuilder()
                .withName(name)
                .withNewValueFrom()
                .withNewFieldRef()
                .withFieldPath(path)
                .endFieldRef()
                .endValueFrom()
                .build();
    }

    /** Only for people to recognise: the id makes the Job's name unique, and that must fit in 63 characters. */
    private static String shortName(String node) {
        return node.substring(0, Math.min(node.length(), MAX_NODE_PART)).replace('.', '-');
    }
}
