package dev.slipway.executor.job;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.rollout.JobOptions;
import dev.slipway.platform.cluster.ClusterApi;
import dev.slipway.platform.cluster.ClusterException;
import dev.slipway.platform.cluster.ClusterException.Kind;
import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The calls that concern Slipway's Jobs in one namespace. */
public record Jobs(ClusterApi api, String namespace) {

    /** The Job is read before its pods, so a Job that looks over cannot have a pod that was missed. */
    public JobStatus status(String id) {
        List<Job> jobs = api.read(
                        "list",
                        "jobs",
                        client -> client.batch()
                                .v1()
                                .jobs()
                                .inNamespace(namespace)
                                .withLabel(Manifests.WORK_LABEL, id)
                                .list())
                .getItems();
        List<Pod> pods = api.read(
                        "list",
                        "pods",
                        client -> client.pods()
                                .inNamespace(namespace)
                                .withLabel(Manifests.WORK_LABEL, id)
                                .list())
                .getItems();
        List<Event> events = new JobPods(pods, List.of())
                .slowToStart(Instant.now())
                .map(this::events)
                .orElse(List.of());
        return new JobStatus(id, jobs.isEmpty() ? null : jobs.getFirst(), new JobPods(pods, events));
    }

    /** Makes Slipway's own namespace too if it is missing. Returns why the cluster will not have the Job, if it will not. */
    public Optional<Reason> create(Job job) {
        try {
            try {
                createUnlessThere("jobs", job);
            } catch (ClusterException e) {
                if (e.kind() != Kind.NOT_FOUND || !namespace.equals(JobOptions.OWN_NAMESPACE)) {
                    throw e;
                }
                createUnlessThere("namespaces", Manifests.namespace());
                createUnlessThere("jobs", job);
            }
            return Optional.empty();
        } catch (ClusterException e) {
            if (e.kind() != Kind.REJECTED && e.kind() != Kind.FORBIDDEN && e.kind() != Kind.NOT_FOUND) {
                throw e;
            }
            return Optional.of(rejected(
                    new ObjectRef("Job", namespace, job.getMetadata().getName()),
                    e.reason().message()));
        }
    }

    public static Reason rejected(ObjectRef job, String why) {
        return Reason.of(ReasonCode.JOB_REJECTED, "the cluster refused Job " + job.path() + ": " + why)
                .about(job)
                .withRemedy(
                        "allow privileged pods in the namespace " + job.namespace() + "; then `slipway rollout retry`");
    }

    public void resume(Job job) {
        Patches.ifUnchanged(api, "jobs", job, Map.of(), Map.of("suspend", false));
    }

    /** A suspended Job goes only if it is unchanged: someone may have resumed it, and its pod would then run unseen. */
    public void delete(Job job) {
        ObjectMeta metadata = job.getMetadata();
        boolean suspended = Boolean.TRUE.equals(job.getSpec().getSuspend());
        DeleteOptions options = new DeleteOptionsBuilder()
                .withPropagationPolicy("Background")
                .withNewPreconditions(suspended ? metadata.getResourceVersion() : null, metadata.getUid())
                .build();
        api.<@Nullable String>write(
                "delete",
                "jobs",
                client -> client.raw(
                        "/apis/batch/v1/namespaces/" + namespace + "/jobs/" + metadata.getName(), "DELETE", options));
    }

    public void deleteAtOnce(JobPods pods) {
        pods.pods()
                .forEach(pod -> api.write(
                        "delete",
                        "pods",
                        client -> client.resource(pod).withGracePeriod(0).delete()));
    }

    /** Events only explain, so a failure to read them is no error. */
    public List<Event> events(HasMetadata object) {
        try {
            return api.read(
                            "list",
                            "events",
                            client -> client.v1()
                                    .events()
                                    .inNamespace(namespace)
                                    .withField(
                                            "involvedObject.name",
                                            object.getMetadata().getName())
                                    .list())
                    .getItems();
        } catch (ClusterException e) {
            return List.of();
        }
    }

    void createUnlessThere(String resource, HasMetadata object) {
        try {
            api.write("create", resource, client -> client.resource(object).create());
        } catch (ClusterException e) {
            if (e.kind() != Kind.CONFLICT) {
                throw e;
            }
        }
    }
}
