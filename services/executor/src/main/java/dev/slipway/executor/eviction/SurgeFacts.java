package dev.slipway.executor.eviction;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Selector;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What decides whether a pod may be replaced before it is evicted.
 *
 * @param pdbs the PodDisruptionBudgets that cover the pod
 * @param hasExclusiveVolume whether it mounts a volume that only one node or one pod can use
 * @param services the selectors of the Services that select the pod
 * @param hasOtherNode whether another node could run a second copy, if that node had room
 * @param permitted whether Slipway has the permissions for a surge
 */
public record SurgeFacts(
        WorkloadFacts workload,
        List<PdbFacts> pdbs,
        boolean hasExclusiveVolume,
        Map<ObjectRef, Selector> services,
        boolean hasOtherNode,
        boolean permitted) {

    /** The label by which a Deployment's ReplicaSet selects its pods. */
    public static final String HASH_LABEL = "pod-template-hash";

    static final String ON = "surge";
    public static final String OFF = "no-surge";

    static boolean isSurgeChoice(String annotation) {
        return annotation.equals(ON) || annotation.equals(OFF);
    }

    /** Whether the annotation has this value. The pod's own choice comes before its Deployment's. */
    boolean isAnnotated(PodFacts pod, String value) {
        String own = pod.annotation();
        return value.equals(own != null && isSurgeChoice(own) ? own : workload.annotation());
    }

    /** Whether removing the label would take the pod out of a Service or a PodDisruptionBudget. */
    boolean isSelectedByHash() {
        return Stream.of(
                        services.values().stream(),
                        pdbs.stream().map(PdbFacts::selector),
                        Stream.of(workload.selector()))
                .flatMap(selectors -> selectors)
                .flatMap(selector -> selector.requirements().stream())
                .anyMatch(term -> term.key().equals(HASH_LABEL));
    }

    /**
     * Whether a drain keeps the workload's last available pod until another is available, even without a surge. A
     * PodDisruptionBudget is the owner's own word on this, and pods that share a ReadWriteOnce volume can only move together.
     */
    public boolean keepsLastReplica() {
        boolean sharesVolume = hasExclusiveVolume && !workload.isStatefulSet();
        return workload.replicas() > 1 && pdbs.isEmpty() && !sharesVolume;
    }

    public SurgeFacts withOtherNode(boolean exists) {
        return new SurgeFacts(workload, pdbs, hasExclusiveVolume, services, exists, permitted);
    }
}
