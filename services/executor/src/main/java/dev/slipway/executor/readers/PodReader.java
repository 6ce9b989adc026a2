package dev.slipway.executor.readers;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.PodFacts.Owner;
import dev.slipway.executor.eviction.PodFacts.Phase;
import dev.slipway.executor.eviction.SurgeFacts;
import dev.slipway.executor.forecast.NodeCapacity;
import dev.slipway.executor.forecast.PodRequirements;
import dev.slipway.executor.forecast.SchedulingConstraints;
import dev.slipway.executor.jobs.JobNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads pods as a drain and the scheduler see them. */
public record PodReader(Predicate<ObjectRef> daemonSetExists) {
    public static final String MIRROR = "kubernetes.io/config.mirror";

    private static final String SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";

    /** Returns a reader for a few pods. It caches each DaemonSet lookup, so create a new one for each drain. */
    public static PodReader lookingUpDaemonSets(GenericResourceReader resources) {
        Map<ObjectRef, Boolean> known = new HashMap<>();
        return new PodReader(daemonSet -> known.computeIfAbsent(
                daemonSet,
                ref -> resources
                        .get(ApiResource.DAEMON_SETS, ref.namespace(), ref.name())
                        .isPresent()));
    }

    public static PodReader withDaemonSets(List<JsonNode> daemonSets) {
        return new PodReader(daemonSets.stream()
                .map(each -> ObjectJson.ref("DaemonSet", each))
                .collect(Collectors.toSet())::contains);
    }

    public PodFacts facts(JsonNode pod) {
        ObjectRef ref = ObjectJson.ref("Pod", pod);
        Map<String, String> labels = ObjectJson.strings(pod, "/metadata/labels");
        JsonNode annotations = ObjectJson.at(pod, "/metadata/annotations");
        // A pod that a drain has detached has no controller, but still serves for its Deployment.
        Optional<ObjectRef> workload = SurgeRecordReader.read(pod)
                .map(surge -> new ObjectRef("Deployment", ref.namespace(), surge.deployment()))
                .or(() -> controllerOf(pod).map(controller -> workloadOf(controller, ref, labels)));
        Owner owner;
        if (annotations.has(MIRROR)) {
            owner = Owner.KUBELET;
        } else if (JobNames.isOurs(ref, labels)) {
            owner = Owner.SLIPWAY;
        } else if (workload.filter(each -> each.kind().equals("DaemonSet")).isPresent()) {
            owner = daemonSetExists.test(workload.orElseThrow()) ? Owner.DAEMON_SET : Owner.NOBODY;
        } else {
            owner = workload.isPresent() ? Owner.OTHER_CONTROLLER : Owner.NOBODY;
        }
        return new PodFacts(
                ref,
                ObjectJson.text(pod, "/metadata/uid"),
                ObjectJson.text(pod, "/spec/nodeName"),
                labels,
                owner,
                workload.orElse(null),
                annotations.has(DrainRule.ANNOTATION)
                        ? annotations.path(DrainRule.ANNOTATION).asString("")
                        : null,
                emptyDirOf(pod, ref, annotations),
                phaseOf(pod),
                pod.path("metadata").hasNonNull("deletionTimestamp"),
                ObjectJson.holds(pod, "Ready"),
                finalizersHolding(pod));
    }

    public static Optional<JsonNode> controllerOf(JsonNode pod) {
        return ObjectJson.each(pod, "/metadata/ownerReferences")
                .filter(owner -> owner.path("controller").asBoolean(false))
                .findFirst();
    }

    /** Honours the Cluster Autoscaler's annotations, because it asks the same question before it removes a node. */
    private static PodFacts.EmptyDir emptyDirOf(JsonNode pod, ObjectRef ref, JsonNode annotations) {
        List<JsonNode> volumes = ObjectJson.each(pod, "/spec/volumes")
                .filter(volume -> volume.hasNonNull("emptyDir"))
                .toList();
        if (volumes.isEmpty()) {
            return PodFacts.EmptyDir.NONE;
        }
        List<String> safeVolumes = List.of(annotations
                .path(SAFE_TO_EVICT + "-local-volumes")
                .asString("")
                .strip()
                .split("\\s*,\\s*", -1));
        boolean exempt = "kube-system".equals(ref.namespace())
                || annotations.path(SAFE_TO_EVICT).asString("").equals("true")
                || volumes.stream()
                        .allMatch(volume ->
                                ObjectJson.text(volume, "/emptyDir/medium").matches("Memory|HugePages.*")
                                        || safeVolumes.contains(ObjectJson.text(volume, "/name")));
        return exempt ? PodFacts.EmptyDir.EXEMPT : PodFacts.EmptyDir.DATA;
    }

    /** A kubelet that has stopped a pod deletes it again with no grace period. From then on only finalizers hold it. */
    private static List<String> finalizersHolding(JsonNode pod) {
        boolean stopped = pod.path("metadata").hasNonNull("deletionTimestamp")
                && (ObjectJson.number(pod, "/metadata/deletionGracePeriodSeconds") == 0
                        || phaseOf(pod) == Phase.FINISHED);
        return stopped
                ? ObjectJson.each(pod, "/metadata/finalizers")
                        .map(JsonNode::asString)
                        .toList()
                : List.of();
    }

    public PodRequirements requirements(JsonNode pod) {
        PodFacts facts = facts(pod);
        return new PodRequirements(
                facts,
                constraintsOf(pod),
                requestsOf(pod.path("spec")),
                ObjectJson.each(pod, "/spec/volumes")
                        .map(volume -> ObjectJson.text(volume, "/persistentVolumeClaim/claimName"))
                        .filter(claim -> !claim.isEmpty())
                        .map(claim -> new ObjectRef(
                                ForecastInputReader.CLAIM, facts.ref().namespace(), claim))
                        .toList(),
                Set.of("Never", "OnFailure").contains(ObjectJson.text(pod, "/spec/restartPolicy")));
    }

    static Phase phaseOf(JsonNode pod) {
        return switch (ObjectJson.text(pod, "/status/phase")) {
            case "Succeeded", "Failed" -> Phase.FINISHED;
            case "Pending", "" -> Phase.PENDING;
            default -> Phase.RUNNING;
        };
    }

    /** Some operators define their own StatefulSet or DaemonSet kind, so a custom kind is qualified by its group. */
    private static ObjectRef workloadOf(JsonNode owner, ObjectRef pod, Map<String, String> labels) {
        String kind = ObjectJson.text(owner, "/kind");
        String name = ObjectJson.text(owner, "/name");
        String group = ObjectJson.group(owner);
        String hash = "-" + labels.get(SurgeFacts.HASH_LABEL);
        if (group.contains(".")) {
            return new ObjectRef(kind + "." + group, pod.namespace(), name);
        }
        return kind.equals("ReplicaSet") && name.endsWith(hash)
                ? new ObjectRef("Deployment", pod.namespace(), name.substring(0, name.length() - hash.length()))
                : new ObjectRef(kind, pod.namespace(), name);
    }

    private static SchedulingConstraints constraintsOf(JsonNode pod) {
        JsonNode spec = pod.path("spec");
        List<SchedulingConstraints.NodeAffinity> nodeAffinities = new ArrayList<>();
        if (spec.hasNonNull("nodeSelector")) {
            nodeAffinities.add(
                    new SchedulingConstraints.NodeAffinity(List.of(ObjectJson.exactly(spec.path("nodeSelector")))));
        }
        ObjectJson.nodeAffinity(
                        ObjectJson.at(spec, "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution"))
                .ifPresent(nodeAffinities::add);
        return new SchedulingConstraints(
                nodeAffinities,
                ObjectJson.each(spec, "/tolerations")
                        .map(each -> new SchedulingConstraints.Toleration(
                                ObjectJson.text(each, "/key"),
                                ObjectJson.text(each, "/operator").equals("Exists")
                                        ? null
                                        : ObjectJson.text(each, "/value"),
                                ObjectJson.text(each, "/effect")))
                        .toList(),
                Stream.concat(
                                hostPortAsAntiAffinity(pod).stream(),
                                ObjectJson.each(
                                                spec,
                                                "/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution")
                                        .filter(term -> term.hasNonNull("labelSelector"))
                                        .map(term -> new SchedulingConstraints.AntiAffinity(
                                                ObjectJson.selector(term.path("labelSelector")),
                                                ObjectJson.text(term, "/topologyKey"))))
                        .toList());
    }

    /** Replicas with a host port cannot share a node. A detached pod lacks its hash, so that label does not count. */
    private static Optional<SchedulingConstraints.AntiAffinity> hostPortAsAntiAffinity(JsonNode pod) {
        boolean hasHostPort = ObjectJson.each(pod, "/spec/containers")
                .flatMap(container -> ObjectJson.each(container, "/ports"))
                .anyMatch(port -> port.path("hostPort").asInt(0) > 0);
        return Optional.of(pod)
                .filter(unused -> hasHostPort)
                .map(unused -> ObjectJson.exactly(ObjectJson.at(pod, "/metadata/labels")).requirements().stream()
                        .filter(label -> !label.key().equals(SurgeFacts.HASH_LABEL))
                        .toList())
                .filter(labels -> !labels.isEmpty())
                .map(labels -> new SchedulingConstraints.AntiAffinity(new Selector(labels), NodeCapacity.NAME));
    }

    /**
     * Containers and sidecars run together, so their requests add up. Other init containers run one at a time before
     * them.
     */
    private static Map<String, Long> requestsOf(JsonNode spec) {
        Map<String, Long> requests = new HashMap<>(Map.of("pods", 1000L));
        Map<Boolean, List<JsonNode>> init = ObjectJson.each(spec, "/initContainers")
                .collect(Collectors.partitioningBy(container ->
                        ObjectJson.text(container, "/restartPolicy").equals("Always")));
        Stream.concat(ObjectJson.each(spec, "/containers"), init.getOrDefault(true, List.of()).stream())
                .forEach(container -> merge(container, requests, Long::sum));
        init.getOrDefault(false, List.of()).forEach(container -> merge(container, requests, Math::max));
        merge(spec, requests, Math::max);
        return Map.copyOf(requests);
    }

    private static void merge(JsonNode asker, Map<String, Long> into, BinaryOperator<Long> how) {
        ObjectJson.quantities(asker, "/resources/requests")
                .forEach((resource, amount) -> into.merge(resource, amount, how));
    }
}
