package dev.slipway.executor.eviction;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainRule;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of one workload's pods a drain may evict now, which get a replacement first, and which wait. It goes by
 * the pods as they are, so it gives the same answer after a crash.
 *
 * @param replicas all of the workload's pods
 * @param canRecover whether another of its pods could become available while the drained node is out
 * @param createFailure why its controller cannot create a pod, such as an exceeded quota
 */
public record WorkloadEvictions(
        List<Replica> replicas,
        boolean canRecover,
        @Nullable String createFailure) {

    public sealed interface Verdict {}

    public record Evict() implements Verdict {}

    /** The pod is taken out of its ReplicaSet, which then creates the replacement. */
    public record Detach(int minAvailable) implements Verdict {}

    /** The pod is put back, because a replacement is no longer allowed or possible. */
    public record Reattach() implements Verdict {}

    public record Wait(Reason reason) implements Verdict {}

    /** Returns a verdict for each pod that is due, by UID. {@code facts} has the same keys. */
    public Map<String, Verdict> decide(List<PodFacts> due, Map<String, SurgeFacts> facts, DrainOptions options) {
        Map<String, Replica> remaining = new LinkedHashMap<>();
        replicas.stream()
                .filter(Replica::isActive)
                .forEach(replica -> remaining.put(replica.pod().uid(), replica));
        Map<String, Integer> surging = new HashMap<>();
        remaining.forEach((uid, replica) ->
                Optional.ofNullable(replica.surge()).ifPresent(surge -> surging.put(uid, surge.minAvailable())));
        Map<String, Verdict> verdicts = new LinkedHashMap<>();
        // A pod that goes regardless must not be counted on, and a replacement is meant for the pod that was detached.
        Comparator<PodFacts> order = Comparator.comparing(
                        (PodFacts pod) -> pod.drainAction(options) == PodFacts.DrainAction.EVICTED)
                .thenComparing(pod -> !surging.containsKey(pod.uid()));
        for (PodFacts pod : due.stream().sorted(order).toList()) {
            Replica replica = remaining.get(pod.uid());
            int others = (int) remaining.values().stream()
                    .filter(other -> other.available() && !other.equals(replica))
                    .count();
            Verdict verdict = replica == null
                            || !replica.pod().ready()
                            || pod.drainAction(options) != PodFacts.DrainAction.EVICTED
                    ? new Evict()
                    : verdictOn(replica, Objects.requireNonNull(facts.get(pod.uid())), options, others, surging);
            if (verdict instanceof Evict) {
                remaining.remove(pod.uid());
                surging.remove(pod.uid());
            } else if (verdict instanceof Detach(int minAvailable)) {
                surging.put(pod.uid(), minAvailable);
            }
            verdicts.put(pod.uid(), verdict);
        }
        return verdicts;
    }

    private Verdict verdictOn(
            Replica replica, SurgeFacts facts, DrainOptions options, int others, Map<String, Integer> surging) {
        PodFacts pod = replica.pod();
        if (replica.isDetached()) {
            return verdictOnDetached(replica, facts, options, others);
        }
        return switch (SurgeDecision.of(pod, options, facts, others)) {
            case SurgeDecision.NotNeeded() -> new Evict();
            case SurgeDecision.ReplaceFirst(int minAvailable) ->
                surging.containsKey(pod.uid())
                                || surging.size() < Math.max(1, facts.workload().maxSurge())
                        // An earlier surge may have raised the count for a moment, and then its own target is the true
                        // one.
                        ? new Detach(surging.values().stream().reduce(minAvailable, Math::min))
                        : awaitReplacement(pod, facts);
            case SurgeDecision.Impossible impossible ->
                others == 0 && canRecover && facts.keepsLastReplica()
                        ? new Wait(
                                reason(
                                        pod,
                                        facts,
                                        "is the last available pod of "
                                                + facts.workload().ref().title(),
                                        "if no other pod can start, fix that, or accept the outage with `slipway rollout evict`"))
                        : new Evict();
        };
    }

    private Verdict verdictOnDetached(Replica replica, SurgeFacts facts, DrainOptions options, int others) {
        Optional<SurgeDecision.Obstacle> obstacle = SurgeDecision.obstacle(replica.pod(), options, facts);
        if (facts.pdbs().stream().anyMatch(PdbFacts::forbidsDisruption)) {
            return new Reattach();
        }
        if (others
                >= Math.min(
                        Objects.requireNonNull(replica.surge()).minAvailable(),
                        facts.workload().replicas())) {
            return new Evict();
        }
        // The replacement may itself have taken the last node that suits.
        boolean isScheduled = starting().anyMatch(other -> !other.pod().node().isEmpty());
        return obstacle.filter(found -> found != SurgeDecision.Obstacle.NO_OTHER_NODE || !isScheduled)
                        .isPresent()
                ? new Reattach()
                : awaitReplacement(replica.pod(), facts);
    }

    private Verdict awaitReplacement(PodFacts pod, SurgeFacts facts) {
        ObjectRef deployment = facts.workload().ref();
        return new Wait(reason(
                pod,
                facts,
                "keeps running until its replacement is available",
                "if the replacement cannot start, fix that, or let the pod go without one: `kubectl -n "
                        + deployment.namespace() + " annotate --overwrite deployment " + deployment.name() + " "
                        + DrainRule.ANNOTATION + "=" + SurgeFacts.OFF + "`"));
    }

    /** The other pod is not among the objects, because an operator may delete any pod that is. */
    private Reason reason(PodFacts pod, SurgeFacts facts, String what, String remedy) {
        String cause = createFailure != null
                ? ": no pod can be created: " + createFailure
                : starting()
                        .min(Comparator.comparing(other -> !other.pod().node().isEmpty()))
                        .map(other -> ": pod " + other.pod().ref().name() + " " + other.state())
                        .orElse("");
        return new Reason(
                ReasonCode.REPLACEMENT_PENDING,
                "pod " + pod.ref().path() + " " + what + cause,
                List.of(pod.ref(), facts.workload().ref()),
                remedy);
    }

    private Stream<Replica> starting() {
        return replicas.stream().filter(other -> other.isActive() && !other.available() && other.surge() == null);
    }
}
