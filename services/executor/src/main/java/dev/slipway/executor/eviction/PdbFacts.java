package dev.slipway.executor.eviction;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Selector;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a drain needs to know about a PodDisruptionBudget (PDB).
 *
 * @param version its resource version
 * @param current whether its status reflects its current spec
 * @param allowed how many disruptions its status allows; 0 while the status is out of date
 * @param expected how many pods its workloads should have; 0 if Kubernetes cannot tell
 * @param letsUnhealthyGo whether its unhealthyPodEvictionPolicy is {@code AlwaysAllow}
 * @param forbidsDisruption whether it says {@code maxUnavailable: 0} or {@code minAvailable: 100%}
 * @param statusError why Kubernetes cannot compute its status, in which case every eviction that counts against it is
 *     refused
 */
public record PdbFacts(
        ObjectRef ref,
        String version,
        Selector selector,
        boolean current,
        int allowed,
        int healthy,
        int needed,
        int expected,
        boolean letsUnhealthyGo,
        PdbOperator operator,
        @Nullable String statusError,
        boolean forbidsDisruption) {
    private static final Set<String> PRIMARY_ROLES = Set.of("primary", "master", "leader");

    /**
     * Whether an operator will remove all but one of a pod's PDBs. Rook, for example, creates a new PDB before it
     * deletes the old one.
     */
    public static boolean overlapIsTemporary(List<PdbFacts> pdbs) {
        List<PdbOperator> lasting = pdbs.stream()
                .map(PdbFacts::operator)
                .filter(operator -> operator != PdbOperator.LONGHORN)
                .toList();
        return lasting.size() <= 1
                || (!lasting.contains(PdbOperator.NONE) && Set.copyOf(lasting).size() == 1);
    }

    public boolean covers(PodFacts pod) {
        return Objects.equals(ref.namespace(), pod.ref().namespace()) && selector.matches(pod.labels());
    }

    /** Whether evicting the pod uses up an allowed disruption, by the API server's rules. */
    public boolean counts(PodFacts pod) {
        return isConsultedFor(pod) && (pod.ready() || !(letsUnhealthyGo || (needed > 0 && healthy >= needed)));
    }

    /** Whether it selects a database's primary, by a role label that a switchover would move to another pod. */
    public boolean selectsPrimary() {
        return selector.requirements().stream().anyMatch(PdbFacts::isPrimaryRole);
    }

    /** Whether the pod belongs to the same database as the primary, in another role. */
    public boolean isStandby(PodFacts pod, PodFacts primary) {
        Map<Boolean, List<Selector.Requirement>> terms =
                selector.requirements().stream().collect(Collectors.partitioningBy(PdbFacts::isPrimaryRole));
        boolean hasRole = terms.getOrDefault(true, List.of()).stream()
                .anyMatch(role -> pod.labels().containsKey(role.key()));
        // An operator labels a new pod with its role only once the pod runs.
        boolean isSibling = primary.workload() != null && primary.workload().equals(pod.workload());
        return Objects.equals(ref.namespace(), pod.ref().namespace())
                && !pod.isFinished()
                && (hasRole || isSibling)
                && !covers(pod)
                && new Selector(terms.getOrDefault(false, List.of())).matches(pod.labels());
    }

    /** Returns the remedy for a {@link #statusError}. */
    public String statusRemedy() {
        return "see `kubectl -n " + ref.namespace() + " describe pdb " + ref.name()
                + "`; if its pods' controller cannot be scaled, give it a whole number as minAvailable; if it has no events, check kube-controller-manager";
    }

    public boolean neverAllows() {
        return current && allowed == 0 && needed >= expected;
    }

    /** Whether only an extra pod would open it. Kubernetes counts finished pods as expected, so they hide this from {@link #neverAllows}. */
    public boolean needsEveryPodOf(WorkloadFacts workload) {
        return neverAllows() || (current && allowed == 0 && needed == workload.replicas() && healthy >= needed);
    }

    public static boolean isConsultedFor(PodFacts pod) {
        return pod.phase() == PodFacts.Phase.RUNNING && !pod.terminating();
    }

    private static boolean isPrimaryRole(Selector.Requirement term) {
        return term.key().toLowerCase(Locale.ROOT).endsWith("role")
                && !term.negated()
                && !term.values().isEmpty()
                && PRIMARY_ROLES.containsAll(term.values());
    }
}
