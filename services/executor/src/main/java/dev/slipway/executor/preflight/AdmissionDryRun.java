package dev.slipway.executor.preflight;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.executor.jobs.AdmissionRemedy;
import dev.slipway.executor.jobs.JobManifests;
import dev.slipway.executor.readers.AccessReviews;
import dev.slipway.executor.readers.ObjectJson;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.rbac.Permission;
import dev.slipway.protocol.task.Task;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Tests whether admission accepts the rollout's Job and its pod, by dry runs that store nothing. */
record AdmissionDryRun(ClusterApi api, Task.Preflight task, Task.AdmissionSample trial) {
    /** The namespace that is used for the dry run until Slipway's own exists. */
    private static final String FALLBACK_NAMESPACE = "default";

    /** {@code namespace} is the Jobs' Namespace object, if it exists and can be read. */
    Optional<Finding> objection(@Nullable JsonNode namespace, boolean isMissing) {
        Action action = task.spec().action();
        // An upgrade without an image has no Job to test. The planner's checks refuse it.
        if (action instanceof Action.Upgrade && trial.recipe().image(action).isEmpty()) {
            return Optional.empty();
        }
        Node node = api.<@Nullable Node>read(
                "get", "nodes", client -> client.nodes().withName(trial.node()).get());
        if (node == null) {
            return Optional.empty();
        }
        Job job = JobManifests.dryRunJob(task.id(), action, trial.recipe(), node);
        String place = task.spec().jobs().namespaceOrDefault();
        if (!isMissing) {
            return refusalIn(place, job)
                    .or(() -> podSecurity(namespace, job))
                    .map(why -> Finding.blocker(denied(place, why)));
        } else if (!place.equals(JobOptions.OWN_NAMESPACE)) {
            return Optional.empty();
        }
        // A policy may exempt the namespace that Slipway will create, so a refusal in another namespace is only a
        // warning.
        return refusal("namespaces", "/api/v1/namespaces", JobManifests.namespace())
                .map(why -> Finding.blocker(denied(place, why)))
                .or(() -> refusalIn(FALLBACK_NAMESPACE, job)
                        .filter(why -> !why.contains("violates PodSecurity") && !AdmissionRemedy.isAboutResources(why))
                        .map(why -> Finding.warning(
                                denied(place, "tried in the namespace " + FALLBACK_NAMESPACE + ", " + why))));
    }

    private Optional<String> refusalIn(String namespace, Job job) {
        Job moved = new JobBuilder(job)
                .editMetadata()
                .withNamespace(namespace)
                .endMetadata()
                .build();
        Pod pod = new PodBuilder()
                .withMetadata(job.getSpec().getTemplate().getMetadata())
                .editMetadata()
                .withNamespace(namespace)
                .withName(job.getMetadata().getName())
                .endMetadata()
                .withSpec(job.getSpec().getTemplate().getSpec())
                .build();
        return Optional.of(moved)
                .filter(unused -> mayCreate("batch", "jobs", namespace))
                .flatMap(unused -> refusal("jobs", "/apis/batch/v1/namespaces/" + namespace + "/jobs", moved))
                .or(() -> Optional.of(pod)
                        .filter(unused -> mayCreate("", "pods", namespace))
                        .flatMap(unused -> refusal("pods", "/api/v1/namespaces/" + namespace + "/pods", pod)));
    }

    /** The fallback for a user who may not create pods. Pod Security admits any Job, and refuses only its pod. */
    private Optional<String> podSecurity(@Nullable JsonNode namespace, Job job) {
        String place = job.getMetadata().getNamespace();
        return Optional.ofNullable(namespace)
                .map(found -> ObjectJson.strings(found, "/metadata/labels").get("pod-security.kubernetes.io/enforce"))
                .filter(level -> !level.equals("privileged") && !mayCreate("", "pods", place))
                .map(level -> "its namespace enforces the Pod Security level " + MessageText.excerpt(level, 20));
    }

    private Optional<String> refusal(String resource, String path, HasMetadata object) {
        try {
            api.<@Nullable String>read("create", resource, client -> client.raw(path + "?dryRun=All", "POST", object));
            return Optional.empty();
        } catch (ClusterException e) {
            Status status = e.status();
            String text = MessageText.excerpt(
                    status == null || status.getMessage() == null ? e.reason().message() : status.getMessage(), 400);
            return switch (e.kind()) {
                // A webhook that is down causes a server error. A new namespace briefly has no ServiceAccount.
                case FORBIDDEN, REJECTED, SERVER_ERROR ->
                    Optional.of(text).filter(unused -> !text.contains("serviceaccount \"default\" not found"));
                case CONFLICT, NOT_FOUND -> Optional.empty();
                case UNREACHABLE, UNAUTHORIZED, THROTTLED -> throw e;
            };
        }
    }

    private static Reason denied(String namespace, String why) {
        return Reason.of(
                        ReasonCode.ADMISSION_DENIED,
                        "admission refuses the "
                                + (AdmissionRemedy.isAboutResources(why) ? "Job: " : "privileged Job: ") + why)
                .about(new ObjectRef("Namespace", null, namespace))
                .withRemedy(AdmissionRemedy.of(why, namespace) + "; or name another namespace with --job-namespace");
    }

    private boolean mayCreate(String group, String resource, String namespace) {
        return AccessReviews.isGranted(api, new Permission("create", group, resource, namespace, ""));
    }
}
