package dev.slipway.executor.eviction;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.spec.DrainOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a refused eviction is retried. It tracks the evictions of one drain, and does no I/O and reads no clock.
 */
public final class EvictionRetryTracker {
    /** The same interval as kubectl's. It is only the fallback, for refusals that no PDB's status explains. */
    private static final Duration RETRY_AFTER = Duration.ofSeconds(5);

    /** Why an eviction was refused. Kubernetes answers 429 in all these cases. */
    public enum Cause {
        PDB,
        /** KubeVirt is migrating the pod's virtual machine, and will end the pod itself afterwards. */
        MIGRATION,
        OTHER
    }

    /**
     * A refusal that may be temporary.
     *
     * @param pdbVersion the resource version of the pod's PDB before the request, if it was known
     */
    private record Refusal(
            Instant at,
            Cause cause,
            String message,
            @Nullable String pdbVersion,
            boolean podWasReady) {}

    private final Set<String> podUidsAtStart;
    private final Set<String> accepted = new HashSet<>();
    private final Map<String, Refusal> refusals = new HashMap<>();

    /**
     * The pods are chosen once, as in kubectl. Otherwise a pod that tolerates the cordon would be evicted and recreated
     * forever.
     */
    public EvictionRetryTracker(List<PodFacts> onNode) {
        this.podUidsAtStart = onNode.stream().map(PodFacts::uid).collect(Collectors.toSet());
    }

    /**
     * Returns the pods to evict now. A refused pod is retried as soon as its PDB has changed and allows a disruption.
     */
    public List<PodFacts> due(List<PodFacts> onNode, DrainOptions options, List<PdbFacts> pdbs, Instant now) {
        List<PodFacts> due = new ArrayList<>();
        Map<ObjectRef, Integer> taken = new HashMap<>();
        for (PodFacts pod : notYetEvicted(onNode, options)) {
            Refusal last = refusals.get(pod.uid());
            if (last == null || isRetryDue(pod, last, options, now) || pdbNowAllows(pod, last, pdbs, taken)) {
                due.add(pod);
            }
        }
        return due;
    }

    private static boolean isRetryDue(PodFacts pod, Refusal last, DrainOptions options, Instant now) {
        boolean mayNowBeDeleted = last.cause != Cause.OTHER && pod.drainAction(options) == PodFacts.DrainAction.DELETED;
        boolean intervalHasElapsed = !now.isBefore(last.at.plus(RETRY_AFTER));
        boolean readinessHasChanged = pod.ready() != last.podWasReady;
        return mayNowBeDeleted || intervalHasElapsed || readinessHasChanged;
    }

    /** Whether the PDB is gone, or has changed and allows one more disruption, which this counts in {@code taken}. */
    private static boolean pdbNowAllows(
            PodFacts pod, Refusal last, List<PdbFacts> pdbs, Map<ObjectRef, Integer> taken) {
        return pdbOf(pod, pdbs)
                .map(pdb -> !pdb.version().equals(last.pdbVersion)
                        && taken.merge(pdb.ref(), 1, Integer::sum) <= pdb.allowed())
                .orElse(last.pdbVersion != null);
    }

    public boolean isMigrating(PodFacts pod) {
        Refusal last = refusals.get(pod.uid());
        return last != null && last.cause == Cause.MIGRATION;
    }

    public void accepted(PodFacts pod) {
        accepted.add(pod.uid());
    }

    public void refused(PodFacts pod, Cause cause, String message, List<PdbFacts> pdbsBefore, Instant now) {
        refusals.put(
                pod.uid(),
                new Refusal(
                        now,
                        cause,
                        message,
                        pdbOf(pod, pdbsBefore).map(PdbFacts::version).orElse(null),
                        pod.ready()));
    }

    /**
     * Returns what the drain waits for, or empty when it is finished. A new pod with an evicted pod's name is ignored.
     */
    public Optional<Reason> waitReason(List<PodFacts> onNode, DrainOptions options, List<PdbFacts> pdbs) {
        List<PodFacts> refused = notYetEvicted(onNode, options).stream()
                .filter(pod -> refusals.containsKey(pod.uid()))
                .toList();
        if (!refused.isEmpty()) {
            return Optional.of(explain(refused, pdbs));
        }
        List<ObjectRef> awaited = UnevictablePods.refs(
                onNode,
                pod -> podUidsAtStart.contains(pod.uid()) && pod.drainAction(options) == PodFacts.DrainAction.AWAITED);
        if (!awaited.isEmpty()) {
            return Optional.of(Reason.of(
                            ReasonCode.AWAITED_PODS,
                            UnevictablePods.name(awaited) + (awaited.size() == 1 ? " has" : " have") + " yet to finish")
                    .about(awaited));
        }
        List<ObjectRef> left = UnevictablePods.refs(
                onNode,
                pod -> podUidsAtStart.contains(pod.uid())
                        && pod.drainAction(options).isRemoval());
        if (left.isEmpty()) {
            return Optional.empty();
        }
        List<Reason> held = onNode.stream()
                .filter(pod -> podUidsAtStart.contains(pod.uid()))
                .flatMap(pod -> pod.finalizerWait(options).stream())
                .toList();
        if (!held.isEmpty()) {
            return Optional.of(Reason.summaryOf(held));
        }
        return Optional.of(Reason.of(
                        ReasonCode.PODS_TERMINATING,
                        UnevictablePods.name(left) + (left.size() == 1 ? " has" : " have") + " yet to stop")
                .about(left));
    }

    private Reason explain(List<PodFacts> refused, List<PdbFacts> pdbs) {
        PodFacts first = refused.getFirst();
        Refusal refusal = Objects.requireNonNull(refusals.get(first.uid()));
        if (refusal.cause == Cause.MIGRATION) {
            List<ObjectRef> migrating = UnevictablePods.refs(refused, this::isMigrating);
            return Reason.of(
                            ReasonCode.AWAITED_PODS,
                            "KubeVirt has yet to migrate the virtual "
                                    + (migrating.size() == 1 ? "machine" : "machines") + " of "
                                    + UnevictablePods.name(migrating))
                    .about(migrating)
                    .withRemedy("see `kubectl get virtualmachineinstancemigrations -A`");
        }
        Optional<PdbFacts> pdb = pdbOf(first, pdbs).filter(found -> refusal.cause == Cause.PDB);
        if (pdb.isEmpty()) {
            return Reason.of(
                            refusal.cause == Cause.PDB ? ReasonCode.DISRUPTION_BUDGET : ReasonCode.EVICTION_REFUSED,
                            "pod " + first.ref().path() + " cannot be evicted yet: " + refusal.message)
                    .about(UnevictablePods.refs(refused, pod -> true));
        }
        PdbFacts holding = pdb.get();
        List<ObjectRef> held = UnevictablePods.refs(refused, holding::covers);
        return Reason.of(
                        ReasonCode.DISRUPTION_BUDGET,
                        "PodDisruptionBudget " + holding.ref().path() + " holds " + UnevictablePods.name(held) + ": "
                                + whyRefused(holding))
                .about(Stream.of(List.of(holding.ref()), held, UnevictablePods.refs(refused, pod -> true))
                        .flatMap(List::stream)
                        .toList())
                .withRemedy(
                        holding.statusError() != null
                                ? holding.statusRemedy()
                                : holding.operator().advice());
    }

    private static String whyRefused(PdbFacts pdb) {
        if (pdb.statusError() != null) {
            return pdb.statusError();
        } else if (pdb.allowed() > 0) {
            return "another pod is being evicted first";
        }
        return pdb.selectsPrimary()
                ? "it is a database's primary, which has yet to switch over"
                : "it needs " + pdb.needed() + " healthy and has " + pdb.healthy();
    }

    private List<PodFacts> notYetEvicted(List<PodFacts> onNode, DrainOptions options) {
        return onNode.stream()
                .filter(pod -> podUidsAtStart.contains(pod.uid())
                        && pod.drainAction(options).isRemoval()
                        && !pod.terminating()
                        && !accepted.contains(pod.uid()))
                .toList();
    }

    private static Optional<PdbFacts> pdbOf(PodFacts pod, List<PdbFacts> pdbs) {
        return pdbs.stream().filter(pdb -> pdb.covers(pod)).findFirst();
    }
}
