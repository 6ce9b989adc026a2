package dev.slipway.executor.eviction;

import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainRule;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether a pod's replacement must be available before the pod is evicted. The plan and the drain both go by this. */
public sealed interface SurgeDecision {

    /** The workload can spare the pod, or the drain does not evict it. */
    record NotNeeded() implements SurgeDecision {}

    /** The pod is evicted once {@code minAvailable} other pods of its workload are available. */
    record ReplaceFirst(int minAvailable) implements SurgeDecision {}

    /** The workload cannot spare the pod, but the pod is evicted without a replacement. */
    record Impossible(Obstacle obstacle) implements SurgeDecision {}

    /** Why a pod cannot be replaced first. If several apply, the first is given, so the last two are the only obstacle of their pod. */
    enum Obstacle {
        NOT_A_DEPLOYMENT("only a Deployment can run a replacement beside a pod", "add a replica"),
        ANNOTATED_OFF(
                "it is annotated " + DrainRule.ANNOTATION + "=" + SurgeFacts.OFF,
                "remove the annotation, or add a replica"),
        STRATEGY(
                "its strategy allows no extra pod",
                "if two copies may run, give it RollingUpdate with a maxSurge above 0, or annotate it "
                        + DrainRule.ANNOTATION + "=" + SurgeFacts.ON),
        EXCLUSIVE_VOLUME(
                "it has a ReadWriteOnce volume",
                "if two nodes can mount the volume, annotate it " + DrainRule.ANNOTATION + "=" + SurgeFacts.ON),
        PDB_FORBIDS(
                "its PodDisruptionBudget forbids every eviction",
                "give the PodDisruptionBudget a whole number as minAvailable"),
        SELECTED_BY_HASH(
                "a Service or PodDisruptionBudget selects it by " + SurgeFacts.HASH_LABEL,
                "take that label out of the selector"),
        NO_OTHER_NODE("no other node in service suits a second copy", "add a node that suits it"),
        SWITCHED_OFF("surge is switched off", "leave out --no-surge (drain.surge)"),
        NOT_PERMITTED(
                "Slipway lacks the permission to start a replacement first",
                "apply `slipway cluster manifest --surge`");

        private final String why;
        private final String remedy;

        Obstacle(String why, String remedy) {
            this.why = why;
            this.remedy = remedy;
        }

        /** Returns a clause in which "it" is the workload. */
        public String why() {
            return why;
        }

        /** Whether it can be removed without a change to the workload. */
        public boolean isUpToTheOperator() {
            return this == SWITCHED_OFF || this == NOT_PERMITTED;
        }

        public String remedy() {
            return remedy;
        }
    }

    /** {@code availableOthers} counts the workload's other available pods that would remain after this eviction. */
    static SurgeDecision of(PodFacts pod, DrainOptions options, SurgeFacts facts, int availableOthers) {
        WorkloadFacts workload = facts.workload();
        // A PDB that needs every pod opens only while there is an extra one.
        int wanted = facts.pdbs().stream().anyMatch(pdb -> pdb.needsEveryPodOf(workload))
                ? workload.replicas()
                : workload.minAvailable();
        if (pod.drainAction(options) != PodFacts.DrainAction.EVICTED
                || !pod.ready()
                || pod.terminating()
                || availableOthers >= wanted) {
            return new NotNeeded();
        }
        // One replacement makes up for this pod, but not for others that were already unavailable.
        return obstacle(pod, options, facts)
                .<SurgeDecision>map(Impossible::new)
                .orElseGet(() -> new ReplaceFirst(availableOthers + 1));
    }

    /** Returns why the pod could not be replaced first, whether or not that is needed. */
    static Optional<Obstacle> obstacle(PodFacts pod, DrainOptions options, SurgeFacts facts) {
        return Stream.of(Obstacle.values())
                .filter(obstacle -> switch (obstacle) {
                    case NOT_A_DEPLOYMENT -> !facts.workload().isDeployment();
                    case ANNOTATED_OFF -> facts.isAnnotated(pod, SurgeFacts.OFF);
                    case STRATEGY -> facts.workload().maxSurge() == 0 && !facts.isAnnotated(pod, SurgeFacts.ON);
                    case EXCLUSIVE_VOLUME -> facts.hasExclusiveVolume() && !facts.isAnnotated(pod, SurgeFacts.ON);
                    // Kubernetes would count the extra pod as healthy and allow the eviction, against the owner's
                    // intent.
                    case PDB_FORBIDS -> facts.pdbs().stream().anyMatch(PdbFacts::forbidsDisruption);
                    case SELECTED_BY_HASH -> facts.isSelectedByHash();
                    case NO_OTHER_NODE -> !facts.hasOtherNode();
                    case SWITCHED_OFF -> !options.surges();
                    case NOT_PERMITTED -> !facts.permitted();
                })
                .findFirst();
    }
}
