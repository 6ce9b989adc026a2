package dev.slipway.executor.forecast;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.executor.eviction.PdbFacts;
import dev.slipway.executor.eviction.PdbOperator;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.SurgeDecision;
import dev.slipway.executor.eviction.SurgeFacts;
import dev.slipway.executor.eviction.UnevictablePods;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what would hinder a drain, judging only by the node's own pods, the PodDisruptionBudgets and the volumes. */
public final class DrainObstacles {

    private final Map<String, List<PdbFacts>> byNamespace;
    private final Map<PodLabels, List<PdbFacts>> covering = new HashMap<>();
    private final LocalStorage storage;
    private final Function<PdbFacts, List<ObjectRef>> unreadyUnder;
    private final BiPredicate<PdbFacts, PodFacts> hasStandby;
    private final Function<PodRequirements, Optional<SurgeFacts>> surgeFacts;

    /** For a caller that knows only some of the cluster's pods. It assumes that every primary has a standby. */
    public DrainObstacles(
            List<PdbFacts> pdbs,
            LocalStorage storage,
            Function<PdbFacts, List<ObjectRef>> unreadyUnder,
            Function<PodRequirements, Optional<SurgeFacts>> surgeFacts) {
        this(pdbs, storage, unreadyUnder, surgeFacts, (pdb, primary) -> true);
    }

    /** {@code unreadyUnder} returns the unready pods that a PDB covers, as far as they are known. */
    public DrainObstacles(
            List<PdbFacts> pdbs,
            LocalStorage storage,
            Function<PdbFacts, List<ObjectRef>> unreadyUnder,
            Function<PodRequirements, Optional<SurgeFacts>> surgeFacts,
            BiPredicate<PdbFacts, PodFacts> hasStandby) {
        this.surgeFacts = surgeFacts;
        this.hasStandby = hasStandby;
        this.byNamespace = pdbs.stream()
                .collect(Collectors.groupingBy(pdb -> String.valueOf(pdb.ref().namespace())));
        this.storage = storage;
        this.unreadyUnder = unreadyUnder;
    }

    public List<DrainRisk> on(String node, List<PodRequirements> podRequirements, DrainOptions options) {
        List<DrainRisk> risks = new ArrayList<>();
        for (PodRequirements requirements : podRequirements) {
            PodFacts pod = requirements.pod();
            addPodRisks(pod, options, risks);
            if (pod.drainAction(options) == PodFacts.DrainAction.EVICTED && PdbFacts.isConsultedFor(pod)) {
                List<PdbFacts> pdbs = pdbsOf(pod);
                if (pdbs.size() > 1) {
                    risks.add(overlap(pdbs, pod));
                }
                if (PdbFacts.overlapIsTemporary(pdbs)) {
                    pdbs.stream()
                            .filter(pdb -> pdb.allowed() == 0 && pdb.counts(pod))
                            .map(pdb -> pdb.operator() == PdbOperator.LONGHORN
                                    ? lastReplica(node, pod).or(() -> staysAttached(node, podRequirements, options))
                                    : exhaustedPdbRisk(pdb, requirements, options))
                            .forEach(risk -> risk.ifPresent(risks::add));
                }
            }
        }
        return risks;
    }

    List<PdbFacts> pdbsOf(PodFacts pod) {
        return covering.computeIfAbsent(
                PodLabels.of(pod),
                unused -> byNamespace.getOrDefault(String.valueOf(pod.ref().namespace()), List.of()).stream()
                        .filter(pdb -> pdb.covers(pod))
                        .toList());
    }

    private static void addPodRisks(PodFacts pod, DrainOptions options, List<DrainRisk> risks) {
        String path = pod.ref().path();
        List<ObjectRef> it = List.of(pod.ref());
        if (pod.isUnmanaged(options)) {
            risks.add(DrainRisk.of(
                    ReasonCode.UNMANAGED_PODS,
                    !options.evictUnmanaged(),
                    "no controller would bring back pod " + path,
                    options.evictUnmanaged()
                            ? "start such pods again afterwards, or keep them with --leave-pods"
                            : "remove such pods, or let them go with --evict-unmanaged",
                    it));
        }
        if (pod.losesData(options)) {
            risks.add(DrainRisk.of(
                    ReasonCode.EMPTYDIR_DATA,
                    !options.deletesEmptyDirData(),
                    "a drain loses the emptyDir data of pod " + path,
                    options.deletesEmptyDirData()
                            ? "if that is more than a cache, keep such pods with --leave-pods"
                            : UnevictablePods.emptyDirRemedy(options) + "; or keep them with --leave-pods",
                    it));
        }
        if (pod.isProtectedDaemon(options)) {
            risks.add(DrainRisk.of(
                    ReasonCode.DAEMON_SET_PODS,
                    true,
                    "the drain may not ignore a DaemonSet's pod " + path,
                    "allow that in the file's drain options, or name such pods with --leave-pods",
                    it));
        }
        if (pod.drainAction(options) == PodFacts.DrainAction.AWAITED) {
            risks.add(DrainRisk.of(
                    ReasonCode.AWAITED_PODS,
                    true,
                    "a drain waits until pod " + path + " has finished",
                    "give it the time with --drain-timeout",
                    it));
        }
        if (options.skipWaitAfter() == null) {
            pod.finalizerWait(options).ifPresent(reason -> risks.add(new DrainRisk(reason, true)));
        }
        if (pod.hasUnknownAnnotation()) {
            risks.add(DrainRisk.of(
                    ReasonCode.DRAIN_ANNOTATION_UNKNOWN,
                    false,
                    DrainRule.ANNOTATION + " is ignored on pod " + path + ", where it says '"
                            + MessageText.excerpt(String.valueOf(pod.annotation()), 40) + "'",
                    "make it evict, leave, wait, surge or no-surge",
                    it));
        }
    }

    private static DrainRisk overlap(List<PdbFacts> pdbs, PodFacts pod) {
        List<ObjectRef> all = pdbs.stream().map(PdbFacts::ref).toList();
        boolean temporary = PdbFacts.overlapIsTemporary(pdbs);
        return DrainRisk.of(
                ReasonCode.OVERLAPPING_BUDGETS,
                !temporary,
                "Kubernetes evicts no pod that has several PodDisruptionBudgets, and "
                        + MessageText.list(all.stream().map(ObjectRef::path).toList()) + " cover pod "
                        + pod.ref().path(),
                temporary
                        ? "a drain waits for their operator to remove all but one; if it does not, narrow their selectors"
                        : "narrow their selectors, or remove all but one",
                Stream.concat(all.stream(), Stream.of(pod.ref())).toList());
    }

    /** Judges a PDB that requires all of its pods to be available. */
    private DrainRisk neverAllows(PdbFacts pdb, PodFacts pod, String surgeRemedy) {
        PdbOperator operator = pdb.operator();
        boolean switchesOver = pdb.selectsPrimary() && hasStandby.test(pdb, pod);
        if (operator == PdbOperator.CLOUDNATIVE_PG && pdb.selectsPrimary() && !switchesOver) {
            return neverAllows(
                    pdb,
                    pod,
                    "CloudNativePG has no other instance to switch over to",
                    "raise the Cluster's spec.instances, or accept the outage with spec.enablePDB: false");
        } else if (operator != PdbOperator.NONE || switchesOver) {
            return DrainRisk.of(
                    ReasonCode.BUDGET_NEVER_ALLOWS,
                    false,
                    pdb.ref().title() + " allows no eviction, unless its operator reacts to the cordon",
                    operator == PdbOperator.NONE
                            ? "check that the database switches over on a cordon, or do that in a pre-drain hook"
                            : operator.advice(),
                    List.of(pdb.ref(), pod.ref()));
        }
        return neverAllows(
                pdb,
                pod,
                pdb.expected() == 0
                        ? "Kubernetes cannot tell how many pods it should have"
                        : "it needs " + pdb.needed() + " of " + MessageText.count(pdb.expected(), "pod"),
                surgeRemedy + "relax it or add a replica; or keep its pods where they are with --leave-pods");
    }

    private static DrainRisk neverAllows(PdbFacts pdb, PodFacts pod, String why, String remedy) {
        return DrainRisk.of(
                ReasonCode.BUDGET_NEVER_ALLOWS,
                true,
                pdb.ref().title() + " can never allow an eviction: " + why,
                remedy,
                List.of(pdb.ref(), pod.ref()));
    }

    private Optional<DrainRisk> exhaustedPdbRisk(PdbFacts pdb, PodRequirements requirements, DrainOptions options) {
        PodFacts pod = requirements.pod();
        if (pdb.statusError() != null) {
            return Optional.of(neverAllows(pdb, pod, pdb.statusError(), pdb.statusRemedy()));
        } else if (pdb.neverAllows()) {
            // One extra pod opens a PDB that needs exactly the pods that there are.
            Optional<SurgeFacts> facts = pdb.needed() == pdb.expected() && !pdb.forbidsDisruption()
                    ? surgeFacts.apply(requirements)
                    : Optional.empty();
            Optional<SurgeDecision.Obstacle> obstacle =
                    facts.flatMap(found -> SurgeDecision.obstacle(pod, options, found));
            if (facts.isEmpty() || obstacle.isPresent()) {
                return Optional.of(neverAllows(
                        pdb,
                        pod,
                        obstacle.filter(SurgeDecision.Obstacle::isUpToTheOperator)
                                .map(found -> found.remedy() + ", so that a replacement starts first; or ")
                                .orElse("")));
            }
        }
        // With every pod healthy, only a recent eviction or change can have used up the allowed disruptions.
        if (!pdb.current() || pdb.healthy() >= pdb.expected()) {
            return Optional.empty();
        }
        if (pdb.healthy() >= pdb.needed()
                && surgeFacts
                        .apply(requirements)
                        .filter(facts -> pdb.needsEveryPodOf(facts.workload())
                                && SurgeDecision.obstacle(pod, options, facts).isEmpty())
                        .isPresent()) {
            return Optional.empty();
        }
        List<ObjectRef> unready = unreadyUnder.apply(pdb);
        return Optional.of(DrainRisk.of(
                ReasonCode.UNHEALTHY_PODS,
                true,
                pdb.ref().title() + " allows no eviction while "
                        + (unready.isEmpty()
                                ? "only " + pdb.healthy() + " of its " + pdb.expected() + " pods are Ready"
                                : UnevictablePods.name(unready) + (unready.size() == 1 ? " is" : " are")
                                        + " not Ready"),
                "fix those pods; unhealthyPodEvictionPolicy: AlwaysAllow on the PodDisruptionBudget lets a drain evict them",
                Stream.of(List.of(pdb.ref()), unready, List.of(pod.ref()))
                        .flatMap(List::stream)
                        .toList()));
    }

    private Optional<DrainRisk> staysAttached(
            String node, List<PodRequirements> podRequirements, DrainOptions options) {
        return podRequirements.stream()
                .filter(requirements -> requirements.pod().drainAction(options) == PodFacts.DrainAction.STAYS
                        && !requirements.pod().isFinished()
                        && requirements.claims().stream().anyMatch(storage.attached()::contains))
                .findFirst()
                .map(requirements -> DrainRisk.of(
                        ReasonCode.VOLUME_STAYS_ATTACHED,
                        true,
                        "Longhorn will not let " + node + " drain while pod "
                                + requirements.pod().ref().path() + " stays there with its volume",
                        "let that pod go, or also give --leave-pods longhorn.io/component=instance-manager",
                        List.of(requirements.pod().ref(), ObjectRef.node(node))));
    }

    private Optional<DrainRisk> lastReplica(String node, PodFacts manager) {
        List<ObjectRef> volumes = storage.lastReplicasOn(node);
        return volumes.stream()
                .findFirst()
                .map(first -> DrainRisk.of(
                        ReasonCode.LAST_VOLUME_REPLICA,
                        true,
                        "Longhorn will not let " + node + " drain, as it has the last healthy replica of "
                                + (volumes.size() == 1 ? "volume " : "volumes ")
                                + MessageText.list(
                                        volumes.stream().map(ObjectRef::name).toList()),
                        "give such volumes a replica on another node, or change Longhorn's node-drain-policy",
                        Stream.of(volumes, List.of(ObjectRef.node(node), manager.ref()))
                                .flatMap(List::stream)
                                .toList()));
    }
}
