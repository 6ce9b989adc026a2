package dev.slipway.executor.readers;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Taint;
import dev.slipway.executor.eviction.PdbFacts;
import dev.slipway.executor.forecast.LocalStorage;
import dev.slipway.executor.forecast.NodeCapacity;
import dev.slipway.executor.forecast.PodRequirements;
import dev.slipway.executor.forecast.SchedulingConstraints;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the nodes, PodDisruptionBudgets and volumes for a drain forecast. */
public record ForecastInputReader(GenericResourceReader resources) {
    static final String CLAIM = "PersistentVolumeClaim";

    /** A ReadWriteMany volume has no local engine, because Longhorn serves it from a pod of its own. */
    private record Volume(
            ObjectRef claim, SchedulingConstraints.@Nullable NodeAffinity allowedNodes, boolean hasLocalEngine) {
        static Volume of(JsonNode volume) {
            return new Volume(
                    new ObjectRef(
                            CLAIM,
                            ObjectJson.text(volume, "/spec/claimRef/namespace"),
                            ObjectJson.text(volume, "/spec/claimRef/name")),
                    ObjectJson.nodeAffinity(ObjectJson.at(volume, "/spec/nodeAffinity/required"))
                            .orElse(null),
                    ObjectJson.text(volume, "/spec/csi/driver").equals("driver.longhorn.io")
                            && ObjectJson.each(volume, "/spec/accessModes")
                                    .noneMatch(mode -> mode.asString().equals("ReadWriteMany")));
        }
    }

    public List<PdbFacts> pdbs() {
        return resources.list(ApiResource.BUDGETS, PdbReader::read).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    public List<NodeCapacity> nodes() {
        return resources.list(ApiResource.NODES, ForecastInputReader::nodeCapacity);
    }

    /** Reads only the storage resources that these pods make relevant. */
    public LocalStorage storageOf(List<PodRequirements> podRequirements) {
        Map<ObjectRef, SchedulingConstraints.NodeAffinity> allowedNodes = new HashMap<>();
        Set<ObjectRef> attached = new HashSet<>();
        if (podRequirements.stream()
                .anyMatch(requirements -> !requirements.claims().isEmpty())) {
            for (Volume volume : resources.list(ApiResource.VOLUMES, Volume::of)) {
                Optional.ofNullable(volume.allowedNodes)
                        .ifPresent(nodeAffinity -> allowedNodes.put(volume.claim, nodeAffinity));
                if (volume.hasLocalEngine) {
                    attached.add(volume.claim);
                }
            }
        }
        return podRequirements.stream()
                .map(PodRequirements::pod)
                .filter(pod -> "instance-manager".equals(pod.labels().get("longhorn.io/component")))
                .findFirst()
                .map(manager -> new LocalStorage(
                        allowedNodes,
                        attached,
                        resources.list(ApiResource.LONGHORN_REPLICAS, ForecastInputReader::replica),
                        resources
                                .get(
                                        ApiResource.LONGHORN_SETTINGS,
                                        manager.ref().namespace(),
                                        "node-drain-policy")
                                .map(setting -> ObjectJson.text(setting, "/value"))
                                .orElse("")))
                .orElseGet(() -> new LocalStorage(allowedNodes, attached, List.of(), ""));
    }

    /** Leaves out the taints that only mirror a cordon or a lost kubelet, which {@link NodeCapacity#schedulable} covers. */
    public static NodeCapacity nodeCapacity(JsonNode node) {
        String name = ObjectJson.text(node, "/metadata/name");
        Map<String, String> labels = ObjectJson.strings(node, "/metadata/labels");
        labels.put(NodeCapacity.NAME, name);
        return new NodeCapacity(
                name,
                labels,
                ObjectJson.each(node, "/spec/taints")
                        .map(taint -> new Taint(
                                ObjectJson.text(taint, "/key"),
                                ObjectJson.text(taint, "/value"),
                                ObjectJson.text(taint, "/effect")))
                        .filter(taint -> taint.keepsPodsOff()
                                && !taint.key()
                                        .matches("node\\.kubernetes\\.io/(?:unschedulable|not-ready|unreachable)"))
                        .toList(),
                ObjectJson.holds(node, "Ready")
                        && !ObjectJson.at(node, "/spec/unschedulable").asBoolean(false),
                ObjectJson.quantities(node, "/status/allocatable"));
    }

    private static LocalStorage.Replica replica(JsonNode replica) {
        boolean wasHealthy = !ObjectJson.text(replica, "/spec/healthyAt").isEmpty();
        boolean failed = !ObjectJson.text(replica, "/spec/failedAt").isEmpty();
        return new LocalStorage.Replica(
                new ObjectRef(
                        "Volume",
                        ObjectJson.text(replica, "/metadata/namespace"),
                        ObjectJson.text(replica, "/spec/volumeName")),
                ObjectJson.text(replica, "/spec/nodeID"),
                wasHealthy || failed,
                wasHealthy && !failed,
                ObjectJson.text(replica, "/spec/desireState").equals("stopped")
                        && ObjectJson.text(replica, "/status/currentState").equals("stopped"));
    }
}
