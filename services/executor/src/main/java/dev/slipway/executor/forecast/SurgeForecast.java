package dev.slipway.executor.forecast;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.SurgeDecision;
import dev.slipway.executor.eviction.SurgeFacts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Predicts which pods a drain replaces before it evicts them, and which it would keep in vain. */
final class SurgeForecast {

    private final Map<String, SurgeFacts> facts;
    private final Map<ObjectRef, Long> ready;
    private final SchedulingSimulator scheduler;

    /** {@code facts} is keyed by pod UID. */
    SurgeForecast(Map<String, SurgeFacts> facts, List<PodRequirements> pods, SchedulingSimulator scheduler) {
        this.facts = facts;
        this.scheduler = scheduler;
        this.ready = pods.stream()
                .filter(each -> each.pod().ready())
                .flatMap(each -> each.replicaOf().stream())
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    }

    Optional<SurgeFacts> factsOf(PodRequirements requirements) {
        return Optional.ofNullable(facts.get(requirements.pod().uid()))
                .map(found -> found.withOtherNode(scheduler.hasNodeForCopy(requirements)));
    }

    /** Returns the risk of draining a workload's only pod, unless its replacement starts first. */
    Optional<DrainRisk> onlyReplicaRisk(PodRequirements requirements, ObjectRef workload, DrainOptions options) {
        PodFacts pod = requirements.pod();
        String outage = "nothing serves while the only replica of " + workload.title() + " moves";
        List<ObjectRef> objects = List.of(workload, pod.ref());
        SurgeDecision decision = factsOf(requirements)
                .map(found -> SurgeDecision.of(pod, options, found, 0))
                .orElseGet(SurgeDecision.NotNeeded::new);
        if (decision instanceof SurgeDecision.Impossible(SurgeDecision.Obstacle obstacle)
                && obstacle == SurgeDecision.Obstacle.NOT_PERMITTED) {
            return Optional.of(DrainRisk.of(
                    ReasonCode.SURGE_NOT_PERMITTED,
                    false,
                    obstacle.why() + ", so " + outage,
                    obstacle.remedy(),
                    objects));
        }
        if (decision instanceof SurgeDecision.ReplaceFirst
                && requirements.constraints().toleratesCordon()) {
            return Optional.of(DrainRisk.of(
                    ReasonCode.ONLY_REPLICA,
                    false,
                    "the only replica of " + workload.title()
                            + " tolerates the cordon, so its replacement may start on the same node and be down during a reboot",
                    "narrow its tolerations",
                    objects));
        }
        return decision instanceof SurgeDecision.ReplaceFirst
                ? Optional.empty()
                : Optional.of(DrainRisk.of(
                        ReasonCode.ONLY_REPLICA, false, outage, "add a replica where that matters", objects));
    }

    /** Returns a blocker if the drain would keep the workload's only ready pod for others that are not Ready. */
    Optional<DrainRisk> lastReadyPodRisk(PodRequirements requirements, DrainOptions options) {
        PodFacts pod = requirements.pod();
        return factsOf(requirements)
                .filter(found -> ready.getOrDefault(found.workload().ref(), 0L) == 1
                        && found.keepsLastReplica()
                        && SurgeDecision.of(pod, options, found, 0) instanceof SurgeDecision.Impossible
                        && !scheduler.isPinned(requirements))
                .map(found -> DrainRisk.of(
                        ReasonCode.UNHEALTHY_PODS,
                        true,
                        "a drain keeps pod " + pod.ref().path() + " while no other pod of "
                                + found.workload().ref().title() + " is Ready",
                        "fix its other pods, or give it a PodDisruptionBudget that allows the outage",
                        List.of(found.workload().ref(), pod.ref())));
    }

    /** Returns a blocker if the drain would keep this pod for a replacement that, like all of {@code stuck}, fits nowhere. */
    Optional<DrainRisk> stallRisk(PodRequirements requirements, List<PodFacts> stuck, DrainOptions options) {
        PodFacts pod = requirements.pod();
        return factsOf(requirements).flatMap(found -> {
            ObjectRef workload = found.workload().ref();
            long others = ready.getOrDefault(workload, 0L)
                    - stuck.stream()
                            .filter(each -> each.ready() && workload.equals(each.workload()))
                            .count();
            Optional<String> alternative = switch (SurgeDecision.of(pod, options, found, (int) others)) {
                case SurgeDecision.NotNeeded() -> Optional.empty();
                case SurgeDecision.ReplaceFirst surge ->
                    Optional.of("let it go without one: give --no-surge, or annotate the Deployment "
                            + DrainRule.ANNOTATION + "=" + SurgeFacts.OFF);
                case SurgeDecision.Impossible impossible ->
                    Optional.of("keep its pods where they are with --leave-pods")
                            .filter(unused ->
                                    others == 0 && found.keepsLastReplica() && !scheduler.isPinned(requirements));
            };
            return alternative.map(remedy -> DrainRisk.of(
                    ReasonCode.NOWHERE_TO_RUN,
                    true,
                    workload.title() + " cannot spare its pod on " + pod.node()
                            + ", and no other node has room for a replacement",
                    "make room for it, or " + remedy,
                    List.of(workload, pod.ref())));
        });
    }
}
