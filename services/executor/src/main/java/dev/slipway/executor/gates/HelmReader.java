package dev.slipway.executor.gates;

import dev.slipway.executor.gates.rules.ChartGate;
import dev.slipway.executor.gates.rules.HelmJob;
import dev.slipway.executor.gates.rules.HelmPod;
import dev.slipway.executor.readers.ApiResource;
import dev.slipway.executor.readers.GenericResourceReader;
import dev.slipway.executor.readers.ObjectJson;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the Jobs that helm-controller runs for HelmCharts, and their pods. */
public record HelmReader(GenericResourceReader resources) {

    static final String SYSTEM = "kube-system";

    private static final String INSTALL = "helm-install-";
    private static final String JOB_NAME = "job-name";

    /** A container that takes longer than this to be created is stuck, and is not expected to start soon. */
    private static final Duration STARTING = Duration.ofMinutes(2);

    /** Returns the names of the charts in {@code kube-system}. helm-controller keeps the Job of each after it has ended. */
    public List<String> chartNames() {
        return resources
                .list(ApiResource.JOBS, SYSTEM, Map.of(), job -> ObjectJson.text(job, "/metadata/name"))
                .stream()
                .filter(name -> name.startsWith(INSTALL))
                .map(name -> name.substring(INSTALL.length()))
                .toList();
    }

    /** Reads the Jobs of the bundled charts. Their pods are read only if a Job is unfinished. */
    ChartGate bundledCharts() {
        List<HelmJob> jobs = resources.list(ApiResource.JOBS, SYSTEM, Map.of(), HelmReader::job).stream()
                .filter(job -> job.ref().name().startsWith(INSTALL))
                .toList();
        return new ChartGate(jobs, jobs.stream().allMatch(HelmJob::complete) ? List.of() : pods(SYSTEM));
    }

    /** Includes users' own HelmCharts, because a release with a new Helm image runs all of their Jobs again. */
    public List<HelmPod> podsEverywhere() {
        return pods(null);
    }

    private List<HelmPod> pods(@Nullable String namespace) {
        Instant now = Instant.now();
        return resources
                .list(
                        ApiResource.PODS,
                        namespace,
                        Map.of(
                                "labelSelector",
                                JOB_NAME,
                                "fieldSelector",
                                "status.phase!=Succeeded,status.phase!=Failed"),
                        pod -> pod(pod, now))
                .stream()
                .filter(pod -> pod.job().startsWith(INSTALL) || pod.job().startsWith("helm-delete-"))
                .toList();
    }

    static HelmJob job(JsonNode job) {
        return new HelmJob(
                ObjectJson.ref("Job", job),
                Instant.parse(ObjectJson.text(job, "/metadata/creationTimestamp")),
                ObjectJson.holds(job, "Complete") || ObjectJson.number(job, "/status/succeeded") > 0,
                ObjectJson.holds(job, "Failed") || ObjectJson.number(job, "/status/failed") > 0);
    }

    static HelmPod pod(JsonNode pod, Instant now) {
        JsonNode container = ObjectJson.at(pod, "/status/containerStatuses/0");
        int restarts = ObjectJson.number(container, "/restartCount");
        String waiting = ObjectJson.text(container, "/state/waiting/reason");
        // The pods of a lost node still show as running. Only their Ready condition turns false.
        boolean running = ObjectJson.at(container, "/state/running").isObject()
                && !(ObjectJson.at(container, "/ready").asBoolean(false)
                        && isFalse(pod, "Ready").isPresent());
        boolean starting = !ObjectJson.text(pod, "/spec/nodeName").isEmpty()
                && (container.isMissingNode() || waiting.equals("ContainerCreating"))
                && now.isBefore(Instant.parse(ObjectJson.text(pod, "/metadata/creationTimestamp"))
                        .plus(STARTING));
        return new HelmPod(
                ObjectJson.ref("Pod", pod),
                ObjectJson.text(pod, "/metadata/labels/" + JOB_NAME),
                running || starting,
                restarts,
                isFalse(pod, "PodScheduled")
                        .map(condition -> ObjectJson.text(condition, "/message"))
                        .orElseGet(() -> ObjectJson.text(container, "/state/waiting/message")));
    }

    private static Optional<JsonNode> isFalse(JsonNode pod, String type) {
        return ObjectJson.condition(pod, type)
                .filter(condition -> ObjectJson.text(condition, "/status").equals("False"));
    }
}
