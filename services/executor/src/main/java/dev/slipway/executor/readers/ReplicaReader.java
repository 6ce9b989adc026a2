package dev.slipway.executor.readers;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.Replica;
import dev.slipway.executor.eviction.SurgeFacts;
import dev.slipway.executor.eviction.WorkloadFacts;
import dev.slipway.executor.forecast.PodRequirements;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads a workload's pods from the API server, and works out which of them are available. */
public record ReplicaReader(GenericResourceReader resources) {

    private static final ApiResource SLICES = new ApiResource("discovery.k8s.io/v1", "endpointslices");
    private static final Set<String> NORMAL_WAITS = Set.of("", "ContainerCreating", "PodInitializing");
    private static final PodReader PODS = new PodReader(daemonSet -> true);

    /** A pod, as JSON and as the drain and the scheduler see it. */
    public record Read(JsonNode json, PodRequirements requirements, Replica replica) {}

    /** {@code leaving} are the pods to be evicted. Another pod is available only if it can take their Services' traffic. */
    public List<Read> replicasOf(SurgeFacts facts, Set<String> leaving, Instant now) {
        WorkloadFacts workload = facts.workload();
        List<JsonNode> pods = resources
                .list(
                        ApiResource.PODS,
                        workload.ref().namespace(),
                        Map.of("labelSelector", workload.selector().toString()),
                        Function.identity())
                .stream()
                .filter(pod -> workload.ref().equals(PODS.facts(pod).workload()))
                .toList();
        boolean hasOthers = pods.stream()
                .anyMatch(pod ->
                        ObjectJson.holds(pod, "Ready") && !leaving.contains(ObjectJson.text(pod, "/metadata/uid")));
        Map<ObjectRef, Set<String>> endpoints = new TreeMap<>(Comparator.comparing(ObjectRef::name));
        if (hasOthers) {
            facts.services().keySet().forEach(service -> endpoints.put(service, readyEndpoints(service)));
            // A Service that does not send traffic to the leaving pods loses nothing by their eviction.
            endpoints.values().removeIf(ready -> Collections.disjoint(ready, leaving));
        }
        return pods.stream()
                .map(json -> {
                    PodRequirements requirements = PODS.requirements(json);
                    PodFacts pod = requirements.pod();
                    Optional<String> state = notReady(json, workload.minReady(), now)
                            .or(() -> endpoints.entrySet().stream()
                                    .filter(service -> !service.getValue().contains(pod.uid())
                                            && Objects.requireNonNull(
                                                            facts.services().get(service.getKey()))
                                                    .matches(pod.labels()))
                                    .findFirst()
                                    .map(service -> "is not in the EndpointSlices of "
                                            + service.getKey().title()));
                    return new Read(
                            json,
                            requirements,
                            new Replica(
                                    pod,
                                    state.isEmpty(),
                                    SurgeRecordReader.read(json).orElse(null),
                                    state.orElse("")));
                })
                .toList();
    }

    public List<PodRequirements> podsIn(String namespace) {
        return resources.list(ApiResource.PODS, namespace, Map.of(), PODS::requirements);
    }

    /** Returns why the workload's controller cannot create a pod. A Deployment repeats its ReplicaSets' condition. */
    public Optional<String> createFailure(ObjectRef workload) {
        return resources
                .get(ApiResource.ofWorkload(workload.kind()), workload.namespace(), workload.name())
                .filter(object -> ObjectJson.holds(object, "ReplicaFailure"))
                .flatMap(object -> ObjectJson.condition(object, "ReplicaFailure"))
                .map(condition -> MessageText.excerpt(ObjectJson.text(condition, "/message"), 400));
    }

    private Set<String> readyEndpoints(ObjectRef service) {
        return resources
                .list(
                        SLICES,
                        service.namespace(),
                        Map.of("labelSelector", "kubernetes.io/service-name=" + service.name()),
                        Function.identity())
                .stream()
                .flatMap(slice -> ObjectJson.each(slice, "/endpoints"))
                .filter(endpoint -> ObjectJson.at(endpoint, "/conditions/ready").asBoolean(true))
                .map(endpoint -> ObjectJson.text(endpoint, "/targetRef/uid"))
                .collect(Collectors.toSet());
    }

    static Optional<String> notReady(JsonNode pod, Duration minReady, Instant now) {
        if (ObjectJson.holds(pod, "Ready")) {
            return ObjectJson.condition(pod, "Ready")
                    .map(ready -> ObjectJson.text(ready, "/lastTransitionTime"))
                    .filter(since -> minReady.isPositive()
                            && !since.isEmpty()
                            && Instant.parse(since).plus(minReady).isAfter(now))
                    .map(since -> "has yet to stay Ready for " + MessageText.duration(minReady));
        }
        return ObjectJson.condition(pod, "PodScheduled")
                .filter(condition -> ObjectJson.text(condition, "/status").equals("False"))
                .map(condition ->
                        "cannot be scheduled: " + MessageText.excerpt(ObjectJson.text(condition, "/message"), 400))
                .or(() -> Stream.concat(
                                ObjectJson.each(pod, "/status/initContainerStatuses"),
                                ObjectJson.each(pod, "/status/containerStatuses"))
                        .map(container -> ObjectJson.text(container, "/state/waiting/reason"))
                        .filter(reason -> !NORMAL_WAITS.contains(reason))
                        .findFirst()
                        .map(reason -> "is in " + MessageText.excerpt(reason, 60)))
                .or(() -> Optional.of("is not Ready yet"));
    }
}
