package dev.slipway.planner.preflight;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.DrainForecast;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.NodeNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Builds the plan of a rollout: what it would do to a cluster, and what speaks against it. {@link
 * #plan(PreflightEvidence)} has four phases:
 *
 * <p>1. Select the nodes ({@link NodeSelection}). Every later phase works on that selection.
 *
 * <p>2. Check that the action suits the selected nodes ({@link VersionChecks}). This runs even if no node needs work,
 * so that a downgrade or a mistyped selector is refused instead of being reported as done.
 *
 * <p>3. Check that the cluster can take the work: the executor's evidence, then {@link ClusterChecks} and {@link
 * IdentityChecks}. This is skipped if there is no work, because an unhealthy cluster must not fail a request that would
 * not touch it.
 *
 * <p>4. Apply the waivers and sort by severity. This comes last, so that no check has to know about waivers. The sort
 * is stable, and the first blocker becomes the reason for a refusal, so the order above decides which cause the user
 * sees.
 *
 * <p>A check that needs only Nodes belongs in one of the classes above. One that needs other objects of the cluster
 * belongs in {@code InClusterChecks}.
 */
public final class Preflight extends NodeSelection {
    /** Waiving one of these lets the rollout start, but the drain or the node budget still waits for it. */
    private static final Set<ReasonCode> WAIVED_ONLY_AT_START = Set.of(
            ReasonCode.UNMANAGED_PODS,
            ReasonCode.EMPTYDIR_DATA,
            ReasonCode.DAEMON_SET_PODS,
            ReasonCode.BUDGET_NEVER_ALLOWS,
            ReasonCode.OVERLAPPING_BUDGETS,
            ReasonCode.NOWHERE_TO_RUN,
            ReasonCode.LAST_VOLUME_REPLICA,
            ReasonCode.VOLUME_STAYS_ATTACHED,
            ReasonCode.VM_NOT_MIGRATABLE,
            ReasonCode.NODE_UNHEALTHY,
            ReasonCode.PASSWORD_MISMATCH);

    public Preflight(RolloutSpec spec, ClusterWithNodes view) {
        this(spec, view, Map.of());
    }

    public Preflight(RolloutSpec spec, ClusterWithNodes view, Map<String, Reason> leftOut) {
        super(spec, view, leftOut);
    }

    /**
     * Returns the done labels that a node which is on the target still lacks. One upgrade counts for every group that
     * the node matches.
     */
    public Map<String, String> missingDoneLabels(Node node) {
        Map<String, String> labels = new TreeMap<>();
        if (!spec().groups().isEmpty() && spec().action().isDoneOn(node) && !NodeNames.isOutForARollout(node)) {
            spec().effectiveGroups().stream()
                    .filter(terms -> terms.matches(node))
                    .forEach(terms -> labels.putAll(terms.labels()));
            labels.entrySet().removeAll(node.labels().entrySet());
        }
        return labels;
    }

    public Rollout.Baseline baseline() {
        return new Rollout.Baseline(
                NodeNames.names(view().nodes(Node::isCordonedByOthers)),
                NodeNames.names(view().nodes(node -> skipReasonFor(node).isPresent() && isDown(node))));
    }

    /** Builds the plan from the inventory's facts alone. */
    public Plan plan() {
        return plan(PreflightEvidence.NONE);
    }

    /** Builds the plan from the inventory's facts and from what the executor found in the cluster. */
    public Plan plan(PreflightEvidence evidence) {
        List<Node> selected = view().nodes(this::isSelected);
        List<Node> nodesToProcess = nodesToProcess();
        List<String> inherited = Stream.concat(
                        NodeNames.names(view().nodes(NodeNames::isOutForARollout)).stream(),
                        evidence.openTokens().stream()
                                .filter(entry -> !entry.isHold())
                                .map(Ledger.Entry::node))
                .distinct()
                .sorted()
                .toList();
        List<Finding> findings = new ArrayList<>(checkAction(selected));
        if (!nodesToProcess.isEmpty() || !inherited.isEmpty()) {
            findings.addAll(checkCluster(nodesToProcess, evidence));
        }

        List<NodeBatch> batches = NodeBatch.of(this, evidence.drains(), evidence.addressedServer());
        EffectiveGroupSpec first =
                nodesToProcess.isEmpty() ? spec().effectiveGroups().getFirst() : groupSpecOf(nodesToProcess.getFirst());
        Action firstAction = (evidence.hops().isEmpty()
                        ? spec()
                        : spec().forHop(evidence.hops().getFirst()))
                .action();
        List<String> done =
                NodeNames.names(selected.stream().filter(spec()::isDoneOn).toList());
        return new Plan(
                spec(),
                view().jobTemplateFor(first).image(firstAction).orElse(null),
                spec().effectiveGroups().stream()
                        .mapToInt(view()::workerLimit)
                        .max()
                        .orElseThrow(),
                entries(batches, evidence.drains()),
                dueNodes().stream()
                        .flatMap(node ->
                                skipReasonFor(node).map(excuse -> new Plan.LeftOut(node.name(), excuse)).stream())
                        .toList(),
                done,
                NodeNames.names(view().nodes(node -> !isSelected(node))),
                inherited,
                NodeNames.names(view().nodes(node -> !missingDoneLabels(node).isEmpty())),
                evidence.hops(),
                evidence.takesSnapshot(),
                evidence.durations().estimate(batches, evidence.hops(), spec()).orElse(null),
                evidence.drains().isEmpty()
                        ? null
                        : AutoForecast.saving(this, batches, evidence).orElse(null),
                findings.stream()
                        .distinct()
                        .map(this::afterWaivers)
                        .sorted(Comparator.comparing(Finding::severity))
                        .toList(),
                null,
                List.of(),
                List.of());
    }

    private List<Finding> checkAction(List<Node> selected) {
        List<Finding> findings = new ArrayList<>();
        VersionChecks.tooOld(view()).map(Finding::blocker).ifPresent(findings::add);
        findings.addAll(selected.isEmpty() ? List.of(nothingSelected()) : VersionChecks.of(spec(), selected));
        labelledButBehind(selected).ifPresent(findings::add);
        return findings;
    }

    private List<Finding> checkCluster(List<Node> nodesToProcess, PreflightEvidence evidence) {
        List<Finding> findings = new ArrayList<>(evidence.findings());
        if (spec().action() instanceof Action.Upgrade && !nodesToProcess.isEmpty()) {
            VersionChecks.ownedElsewhere(view().cluster()).map(Finding::blocker).ifPresent(findings::addFirst);
        }
        findings.addAll(new ClusterChecks(this, nodesToProcess).findings());
        findings.addAll(IdentityChecks.of(view().passwords(), nodesToProcess));
        return findings;
    }

    private static List<Plan.Entry> entries(List<NodeBatch> batches, Map<String, DrainForecast> drains) {
        List<Plan.Entry> entries = new ArrayList<>();
        for (int index = 0; index < batches.size(); index++) {
            NodeBatch batch = batches.get(index);
            for (Node node : batch.nodes()) {
                entries.add(new Plan.Entry(
                        node.name(),
                        node.roles(),
                        node.zone(),
                        batch.terms().groupName(),
                        node.kubeletVersion(),
                        index + 1,
                        drains.get(node.name())));
            }
        }
        return entries;
    }

    /**
     * Returns the first blocker of a rollout that was accepted earlier. By then, a wrong password stops only its own
     * node.
     */
    public Optional<Reason> blockerAfterAcceptance(VersionRules rules, List<Version> route) {
        List<Finding> ofReleases =
                UpgradePath.of(this, rules).map(path -> path.findings(route)).orElse(List.of());
        return plan(new PreflightEvidence(
                        ofReleases, List.of(), Map.of(), List.of(), false, NodeDurations.UNKNOWN, null))
                .findings()
                .stream()
                .filter(finding -> finding.severity() == Finding.Severity.BLOCKER)
                .map(Finding::reason)
                .filter(reason -> reason.code() != ReasonCode.PASSWORD_MISMATCH)
                .min(Comparator.comparing(Preflight::isHealthBlocker));
    }

    /**
     * Whether the blocker is an unhealthy node. The node budget waits for such a node, so this blocker is temporary and
     * must not hide a permanent one.
     */
    public static boolean isHealthBlocker(Reason refusal) {
        return refusal.code() == ReasonCode.NODE_UNHEALTHY || refusal.code() == ReasonCode.ETCD_UNHEALTHY;
    }

    /**
     * Builds the plan for the remaining nodes of a running rollout. A blocker only makes such a rollout wait, so it
     * becomes a warning.
     */
    public Plan planForRemainingNodes(List<Version> route, Predicate<String> stillToGo) {
        Plan plan =
                plan(new PreflightEvidence(List.of(), List.of(), Map.of(), route, false, NodeDurations.UNKNOWN, null));
        return plan.withNodesAndFindings(
                plan.nodes().stream()
                        .filter(node -> stillToGo.test(node.name()))
                        .toList(),
                plan.findings().stream()
                        .map(finding -> finding.severity() == Finding.Severity.BLOCKER
                                ? Finding.warning(finding.reason())
                                : finding)
                        .toList());
    }

    private Finding afterWaivers(Finding finding) {
        Reason reason = finding.reason();
        if (!spec().waives(reason.code())) {
            return finding;
        }
        boolean stillHolds = finding.severity() == Finding.Severity.BLOCKER
                && WAIVED_ONLY_AT_START.contains(reason.code())
                && reason.remedy() != null;
        return new Finding(
                Finding.Severity.WAIVED,
                stillHolds
                        ? reason.withRemedy("the rollout still waits when it gets there: " + reason.remedy())
                        : reason);
    }

    /** system-upgrade-controller labels a node when its Job ends, whatever the kubelet then runs. */
    private Optional<Finding> labelledButBehind(List<Node> selected) {
        List<Node> behind = selected.stream()
                .filter(node -> spec().action().target().isPresent()
                        && !spec().action().isDoneOn(node)
                        && spec().isDoneOn(node))
                .toList();
        return behind.stream()
                .findFirst()
                .map(first -> Finding.warning(NodeNames.reasonAbout(
                                behind,
                                ReasonCode.LABELLED_DONE,
                                NodeNames.subject(behind, "is", "are")
                                        + " labelled as done and will not be touched, although " + first.name()
                                        + " runs " + first.kubeletVersion())
                        .withRemedy("remove the label with `kubectl label node " + first.name() + " "
                                + groupSpecOf(first).doneLabel().orElseThrow() + "-`")));
    }

    /** This is only a warning for a named rollout, which may be created before its nodes are. */
    private Finding nothingSelected() {
        if (spec().action() instanceof Action.Revert revert
                && view().nodes(revert::appliesTo).isEmpty()) {
            return Finding.blocker(Reason.of(ReasonCode.NODE_NOT_FOUND, "the cluster has no node " + revert.node())
                    .withRemedy("see `slipway node list`"));
        }
        String message = !spec().groups().isEmpty()
                ? "no node fits any of the groups"
                : spec().selector().equals(Selector.EVERYTHING)
                        ? "the cluster has no nodes"
                        : "no node matches the selector " + spec().selector();
        Reason reason =
                Reason.of(ReasonCode.NOTHING_SELECTED, message).withRemedy("see `kubectl get nodes --show-labels`");
        return spec().name() == null ? Finding.blocker(reason) : Finding.warning(reason);
    }
}
