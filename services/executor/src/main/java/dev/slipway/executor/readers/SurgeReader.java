package dev.slipway.executor.readers;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.executor.eviction.PdbFacts;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.SurgeFacts;
import dev.slipway.executor.eviction.WorkloadFacts;
import dev.slipway.executor.forecast.PodRequirements;
import dev.slipway.executor.worker.ParallelCalls;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.rbac.RbacRule;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads what decides whether pods can be replaced before they are evicted. */
public final class SurgeReader {

    /** Above this many workloads, one list of the whole cluster is cheaper than a request for each. */
    private static final int LIST_ABOVE = 30;

    private static final ApiResource SERVICES = new ApiResource("v1", "services");

    private record Service(ObjectRef ref, Selector selector) {
        static Service of(JsonNode service) {
            return new Service(
                    ObjectJson.ref("Service", service), ObjectJson.exactly(ObjectJson.at(service, "/spec/selector")));
        }

        /** A Service without a selector selects no pod. */
        boolean selects(PodFacts pod) {
            return !selector.requirements().isEmpty() && selector.matches(pod.labels());
        }
    }

    private final GenericResourceReader resources;
    private final Map<ObjectRef, Integer> mostPods = new HashMap<>();
    private @Nullable Boolean permitted;

    /** The permissions are asked for only once, so create a new reader for each drain or forecast. */
    public SurgeReader(GenericResourceReader resources) {
        this.resources = resources;
    }

    /**
     * Returns the facts by pod UID. A pod has none if its workload is gone or may not be read, or is a custom resource whose pods a drain need not guard.
     * {@code hasOtherNode} is normally {@link SchedulingSimulator#hasNodeForCopy}.
     */
    public Map<String, SurgeFacts> factsOf(
            List<PodRequirements> pods, List<PdbFacts> pdbs, Predicate<PodRequirements> hasOtherNode) {
        Map<ObjectRef, WorkloadFacts> workloads = workloadsOf(pods);
        workloads.putAll(customWorkloadsOf(pods, pdbs));
        List<PodRequirements> ofDeployments = pods.stream()
                .filter(pod -> pod.replicaOf()
                        .map(workloads::get)
                        .filter(WorkloadFacts::isDeployment)
                        .isPresent())
                .toList();
        boolean maySurge = !ofDeployments.isEmpty() && isPermitted();
        Map<String, List<Service>> services =
                byNamespace(maySurge ? servicesBeside(ofDeployments) : List.of(), Service::ref);
        Map<String, List<PdbFacts>> budgets = byNamespace(pdbs, PdbFacts::ref);
        boolean sharesClaims = pods.stream()
                .anyMatch(pod -> !pod.claims().isEmpty()
                        && pod.replicaOf()
                                .map(workloads::get)
                                .filter(workload -> !workload.isStatefulSet())
                                .isPresent());
        Set<ObjectRef> shareable = sharesClaims ? shareableClaims() : Set.of();
        Map<String, SurgeFacts> facts = new HashMap<>();
        for (PodRequirements requirements : pods) {
            PodFacts pod = requirements.pod();
            String namespace = namespaceOf(pod.ref());
            requirements
                    .replicaOf()
                    .map(workloads::get)
                    .ifPresent(workload -> facts.put(
                            pod.uid(),
                            new SurgeFacts(
                                    workload,
                                    budgets.getOrDefault(namespace, List.of()).stream()
                                            .filter(pdb -> pdb.covers(pod))
                                            .toList(),
                                    !shareable.containsAll(requirements.claims()),
                                    services.getOrDefault(namespace, List.of()).stream()
                                            .filter(service -> service.selects(pod))
                                            .collect(Collectors.toMap(Service::ref, Service::selector)),
                                    hasOtherNode.test(requirements),
                                    maySurge)));
        }
        return facts;
    }

    /** Reads the pods' workloads that have a replica count. */
    private Map<ObjectRef, WorkloadFacts> workloadsOf(List<PodRequirements> pods) {
        List<ObjectRef> refs = pods.stream()
                .flatMap(pod -> pod.replicaOf().stream())
                .filter(PodRequirements::hasReplicaCount)
                .distinct()
                .toList();
        Map<ObjectRef, WorkloadFacts> workloads = new HashMap<>();
        if (refs.size() > LIST_ABOVE && isPermitted()) {
            resources
                    .list(ApiResource.ofWorkload("Deployment"), each -> WorkloadReader.read("Deployment", each))
                    .forEach(workload -> workloads.put(workload.ref(), workload));
        }
        ParallelCalls.map(
                        refs.stream().filter(ref -> !workloads.containsKey(ref)).toList(), this::workload)
                .forEach(found -> found.ifPresent(workload -> workloads.put(workload.ref(), workload)));
        return workloads;
    }

    /** A custom resource has no standard replica count, so it is taken to want as many pods as it has been seen with. */
    private Map<ObjectRef, WorkloadFacts> customWorkloadsOf(List<PodRequirements> pods, List<PdbFacts> pdbs) {
        Set<ObjectRef> refs = pods.stream()
                .filter(each -> !each.runsToCompletion()
                        && each.replicaOf()
                                .filter(ref -> !PodRequirements.hasReplicaCount(ref))
                                .isPresent()
                        && pdbs.stream().noneMatch(pdb -> pdb.covers(each.pod())))
                .flatMap(each -> each.replicaOf().stream())
                .collect(Collectors.toSet());
        ParallelCalls.map(
                        refs.stream().map(SurgeReader::namespaceOf).distinct().toList(),
                        new ReplicaReader(resources)::podsIn)
                .stream()
                .flatMap(List::stream)
                .flatMap(each -> each.replicaOf().filter(refs::contains).stream())
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()))
                .forEach((ref, count) -> mostPods.merge(ref, count.intValue(), Math::max));
        return refs.stream()
                .filter(ref -> mostPods.getOrDefault(ref, 0) > 1)
                .collect(Collectors.toMap(Function.identity(), ref -> {
                    int replicas = mostPods.getOrDefault(ref, 0);
                    return new WorkloadFacts(ref, Selector.EVERYTHING, replicas, 0, replicas, Duration.ZERO, null);
                }));
    }

    private boolean isPermitted() {
        if (permitted == null) {
            permitted = !ParallelCalls.map(
                            RbacRule.toSurge(), permission -> AccessReviews.isGranted(resources.api(), permission))
                    .contains(false);
        }
        return permitted;
    }

    private Optional<WorkloadFacts> workload(ObjectRef ref) {
        try {
            return resources
                    .get(ApiResource.ofWorkload(ref.kind()), ref.namespace(), ref.name())
                    .map(object -> WorkloadReader.read(ref.kind(), object));
        } catch (ClusterException e) {
            if (e.kind() == ClusterException.Kind.FORBIDDEN) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private List<Service> servicesBeside(List<PodRequirements> pods) {
        List<String> namespaces = pods.stream()
                .map(pod -> namespaceOf(pod.pod().ref()))
                .distinct()
                .toList();
        return namespaces.size() > LIST_ABOVE
                ? resources.list(SERVICES, Service::of)
                : ParallelCalls.map(namespaces, namespace -> resources.list(SERVICES, namespace, Map.of(), Service::of))
                        .stream()
                        .flatMap(List::stream)
                        .toList();
    }

    /** A volume that also offers ReadWriteOnce may have been claimed that way, so it does not count as shareable. */
    private Set<ObjectRef> shareableClaims() {
        return resources
                .list(
                        ApiResource.VOLUMES,
                        volume -> Optional.of(new ObjectRef(
                                        ForecastInputReader.CLAIM,
                                        ObjectJson.text(volume, "/spec/claimRef/namespace"),
                                        ObjectJson.text(volume, "/spec/claimRef/name")))
                                .filter(claim -> ObjectJson.each(volume, "/spec/accessModes")
                                        .noneMatch(mode -> mode.asString().startsWith("ReadWriteOnce"))))
                .stream()
                .flatMap(Optional::stream)
                .collect(Collectors.toSet());
    }

    private static <T> Map<String, List<T>> byNamespace(List<T> objects, Function<T, ObjectRef> ref) {
        return objects.stream().collect(Collectors.groupingBy(object -> namespaceOf(ref.apply(object))));
    }

    private static String namespaceOf(ObjectRef ref) {
        return String.valueOf(ref.namespace());
    }
}
