package dev.slipway.executor.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.spec.JobTemplate;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Token;
import dev.slipway.kubernetes.mapping.NodeMapper;
import dev.slipway.protocol.task.Task;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Builds the Jobs that Slipway creates. A Job is recognised by {@link JobNames#WORK_LABEL} alone and is never compared
 * with its manifest, so a newer Slipway can take over a running Job even if the scripts have changed.
 */
public final class JobManifests {

    /** A successful upgrade often kills its own pod. The next pod finds the work done, and succeeds. */
    private static final int POD_RETRIES = 2;

    /** Cleans up a one-off Job whose executor died before it could delete it. */
    private static final int ONE_OFF_TTL_SECONDS = 600;

    /**
     * Cleans up a token's Job if the token is lost. It is long, because an executor that was down must still be able to
     * read the Job.
     */
    private static final int ORPHAN_TTL_SECONDS = 7 * 24 * 3600;

    private static final int MAX_NODE_PART = 24;

    private JobManifests() {}

    /** Builds the token's Job, which is created suspended. */
    public static Job tokenJob(Token token, Token.Work work, Node node) {
        Job job = tokenJob(
                new UserPodSpec(token.id(), token.holder(), token.node(), work.action(), work.recipe()),
                token.id() + "-" + work.attempt(),
                work.timeout(),
                node);
        return token.revert() == null ? job : RevertJobs.arming(token.revert(), token, job, node);
    }

    /** Builds the Job that would act on the node, for a dry run against admission. */
    public static Job dryRunJob(String id, Action action, JobTemplate template, Node node) {
        return tokenJob(
                new UserPodSpec(id, id, node.getMetadata().getName(), action, template),
                "trial",
                RolloutSpec.DEFAULT_NODE_TIMEOUT,
                node);
    }

    private static Job tokenJob(UserPodSpec work, String stamp, Duration timeout, Node node) {
        JobTemplate template = work.template();
        PodSpec pod = work.action() instanceof Action.Restart || template.onlyRestarts()
                ? PodSpecs.running(
                        work.node(), JobNames.RESTART, HostScript.restart(node, work.action(), template, stamp))
                : work.acting();
        boolean reboots = work.action() instanceof Action.Job user && user.reboots();
        return withUserMetadata(job(work.workId(), stamp, pod, template.jobs(), timeout), template)
                .editSpec()
                .withSuspend(true)
                .withBackoffLimit(reboots ? 0 : POD_RETRIES)
                .withTtlSecondsAfterFinished(ORPHAN_TTL_SECONDS)
                .editTemplate()
                .editSpec()
                .withPriorityClassName(requireNonNullElse(template.pod().priorityClassName(), "system-node-critical"))
                .endSpec()
                .endTemplate()
                .endSpec()
                .build();
    }

    public static Job prepareJob(Task.Prepare task) {
        PodSpec pod =
                new UserPodSpec(task.id(), task.rolloutId(), task.node(), task.action(), task.recipe()).preparing();
        return withUserMetadata(oneOffJob(task.id(), pod, task.recipe().jobs(), task.timeout()), task.recipe())
                .build();
    }

    /**
     * Builds the image pull's Job. It has the same privileges as the token's Job, so that admission refuses them before
     * any node is cordoned. It does not have the same priority: the kubelet of a full node would kill a pod to make
     * room, regardless of that pod's PDB.
     */
    public static Job pullJob(Task.PullImage task) {
        PodSpec pod = PodSpecs.on(
                task.node(),
                PodSpecs.container(JobNames.PULL, task.image())
                        .withCommand("true")
                        .build());
        return oneOffJob(task.id(), PodSpecs.alsoPulling(pod, task.others()), task.jobs(), task.timeout())
                .build();
    }

    /**
     * Builds a pull that also checks the node. A kubelet pulls and starts containers in order, so the script's
     * container is last.
     */
    public static Job pullJob(Task.PullImage task, Task.Upgrade upgrade, Node node) {
        PodSpec pod = PodSpecs.alsoPulling(
                PodSpecs.running(
                        task.node(),
                        JobNames.PULL,
                        HostScript.CHECK_UPGRADE,
                        HostScript.checkUpgrade(node, task.image(), upgrade)),
                task.others());
        List<Container> containers = new ArrayList<>(pod.getContainers());
        containers.getFirst().getEnv().add(new EnvVar("SLIPWAY_FACTS", PodSpecs.literal(HostScript.HOST_FACTS), null));
        Optional.ofNullable(upgrade.runtimeImage())
                .map(stock -> NodeMapper.setting(node, "runtime-image").orElse(stock))
                .ifPresent(image -> containers.add(PodSpecs.onlyPulled(JobNames.RUNTIME_IMAGE, image)));
        Collections.rotate(containers, -1);
        pod.setContainers(containers);
        return oneOffJob(task.id(), pod, task.jobs(), task.timeout()).build();
    }

    public static Job restartCheckJob(Task.CheckRestart task, HostScript script) {
        return oneOffJob(
                        task.id(),
                        PodSpecs.alsoPulling(PodSpecs.running(task.node(), JobNames.PROBE, script), task.others()),
                        task.jobs(),
                        task.timeout())
                .build();
    }

    public static Job hostCheckJob(Task.CheckHost task, HostScript script, Duration deadline) {
        return oneOffJob(task.id(), PodSpecs.running(task.node(), JobNames.HOST, script), task.jobs(), deadline)
                .build();
    }

    public static Job passwordCheckJob(
            Task.CheckPassword task, HostScript script, String fingerprint, Duration deadline) {
        return oneOffJob(task.id(), PodSpecs.running(task.node(), JobNames.CHECK, script), task.jobs(), deadline)
                .editMetadata()
                .addToAnnotations(JobNames.HASH_ANNOTATION, fingerprint)
                .endMetadata()
                .build();
    }

    public static Job snapshotJob(Task.SaveSnapshot task, HostScript script) {
        return oneOffJob(
                        task.id(),
                        PodSpecs.running(task.node(), JobNames.SNAPSHOT, script),
                        task.jobs(),
                        task.timeout())
                .build();
    }

    public static Namespace namespace() {
        return new NamespaceBuilder()
                .withNewMetadata()
                .withName(JobOptions.OWN_NAMESPACE)
                .addToLabels("app.kubernetes.io/managed-by", "slipway")
                .addToLabels("pod-security.kubernetes.io/enforce", "privileged")
                .endMetadata()
                .build();
    }

    /** Adds the user's labels and annotations, and the label by which other Plans' scripts look for a Plan's Jobs. */
    private static JobBuilder withUserMetadata(JobBuilder job, JobTemplate template) {
        Map<String, String> labels = new HashMap<>(template.pod().labels());
        Optional.ofNullable(template.plan()).ifPresent(plan -> labels.put("upgrade.cattle.io/plan", plan));
        labels.putAll(job.buildMetadata().getLabels());
        return job.editMetadata()
                .withLabels(labels)
                .addToAnnotations(template.pod().annotations())
                .endMetadata()
                .editSpec()
                .editTemplate()
                .editMetadata()
                .withLabels(labels)
                .addToAnnotations(template.pod().annotations())
                .endMetadata()
                .endTemplate()
                .endSpec();
    }

    static JobBuilder oneOffJob(String id, PodSpec pod, JobOptions options, Duration deadline) {
        return job(id, id, pod, options, deadline)
                .editSpec()
                .withBackoffLimit(0)
                .withTtlSecondsAfterFinished(ONE_OFF_TTL_SECONDS)
                .endSpec();
    }

    private static JobBuilder job(String id, String suffix, PodSpec pod, JobOptions options, Duration deadline) {
        Map<String, String> labels = JobNames.labelsOf(id);
        String purpose = pod.getContainers().stream()
                .map(Container::getName)
                .filter(JobNames.CONTAINERS::contains)
                .findFirst()
                .orElseThrow();
        return new JobBuilder()
                .withNewMetadata()
                .withNamespace(options.namespaceOrDefault())
                .withName(purpose + "-" + shortName(pod.getNodeName()) + "-" + suffix)
                .withLabels(labels)
                .endMetadata()
                .withNewSpec()
                .withActiveDeadlineSeconds(deadline.toSeconds())
                .withNewTemplate()
                .withNewMetadata()
                .withLabels(labels)
                .endMetadata()
                .withSpec(new PodSpecBuilder(pod)
                        .withImagePullSecrets(options.pullSecrets().stream()
                                .map(LocalObjectReference::new)
                                .toList())
                        .build())
                .endTemplate()
                .endSpec();
    }

    /**
     * The node's name is only for readability and may be cut. The id makes the Job's name unique, which must fit in 63
     * characters.
     */
    private static String shortName(String node) {
        return node.substring(0, Math.min(node.length(), MAX_NODE_PART)).replace('.', '-');
    }
}
