package dev.slipway.planner.check;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutSpec;
import dev.slipway.contracts.rollout.Stage;
import dev.slipway.contracts.rollout.Terms;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.planner.budget.ClusterView;
import dev.slipway.planner.budget.Nodes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Works out what a rollout would do to a cluster, and what is against it.
 *
 * @param leftOut by Node UID, those that an operator has kept out of the same input before
 */
public record Preflight(RolloutSpec spec, ClusterView view, Map<String, Reason> leftOut) {
    public Preflight(RolloutSpec spec, ClusterView view) {
        this(spec, view, Map.of());
    }

    /** The selected nodes that have yet to be acted on. */
    public List<Node> due() {
        return view.nodes(node -> isSelected(node) && !spec.isDoneOn(node));
    }

    /** Those that are due and not left out, in order. */
    public List<Node> going() {
        Map<Stage, List<Node>> stages = due().stream()
                .filter(node -> excuseFor(node).isEmpty())
                .collect(Collectors.groupingBy(
                        node -> Stage.of(node.roles(), termsOf(node).rank(), node.zone()),
                        TreeMap::new,
                        Collectors.toList()));
        return stages.values().stream().flatMap(List::stream).toList();
    }

    /** For a node that is selected. */
    public Terms termsOf(Node node) {
        return spec.termsFor(node).orElseThrow();
    }

    /** Why a node that is due would be left out. */
    public Optional<Reason> excuseFor(Node node) {
        boolean excused = spec.skipUnready() && !node.isServer() && ClusterChecks.isDown(node);
        return excused ? Optional.of(Nodes.unhealthy(List.of(node))) : Optional.ofNullable(leftOut.get(node.uid()));
    }

    /** What a node that is on the target lacks of the labels that say so. One upgrade does for every group that it fits. */
    public Map<String, String> labelsOwedTo(Node node) {
        Map<String, String> labels = new TreeMap<>();
        if (!spec.groups().isEmpty() && spec.action().isDoneOn(node) && !node.hasOpenMark()) {
            spec.terms().stream().filter(terms -> terms.fits(node)).forEach(terms -> labels.putAll(terms.labels()));
            labels.entrySet().removeAll(node.labels().entrySet());
        }
        return labels;
    }

    public Rollout.Baseline baseline() {
        return new Rollout.Baseline(
                Nodes.names(view.nodes(Node::isCordonedByOthers)),
                Nodes.names(view.nodes(node -> excuseFor(node).isPresent() && ClusterChecks.isDown(node))));
    }

    /** The plan from the inventory's facts alone. */
    public Plan plan() {
        return plan(List.of(), List.of());
    }

    /** With what the executor found in the cluster. */
    public Plan plan(List<Finding> surveyed, List<Ledger.Entry> openTokens) {
        List<Node> selected = view.nodes(this::isSelected);
        List<Node> due = due();
        List<Node> going = going();
        List<String> inherited = Stream.concat(
                        Nodes.names(view.nodes(Node::hasOpenMark)).stream(),
                        openTokens.stream().map(Ledger.Entry::node))
                .distinct()
                .sorted()
                .toList();
        List<Finding> findings =
                new ArrayList<>(selected.isEmpty() ? List.of(nothingSelected()) : VersionChecks.of(spec, selected));
        labelledButBehind(selected).ifPresent(findings::add);
        if (!going.isEmpty() || !inherited.isEmpty()) {
            findings.addAll(surveyed);
            findings.addAll(new ClusterChecks(this, going).findings());
            findings.addAll(IdentityChecks.of(view.passwords(), going));
        }
        Terms first = going.isEmpty() ? spec.terms().getFirst() : termsOf(going.getFirst());
        return new Plan(
                spec,
                view.recipeFor(first).image(spec.action()).orElse(null),
                spec.terms().stream().mapToInt(view::workerLimit).max().orElseThrow(),
                going.stream()
                        .map(node -> new Plan.Entry(
                                node.name(),
                                node.roles(),
                                node.zone(),
                                termsOf(node).groupName(),
                                node.kubeletVersion()))
                        .toList(),
                due.stream()
                        .flatMap(node -> excuseFor(node).map(excuse -> new Plan.LeftOut(node.name(), excuse)).stream())
                        .toList(),
                selected.size() - due.size(),
                inherited,
                Nodes.names(view.nodes(node -> !labelsOwedTo(node).isEmpty())),
                findings.stream()
                        .distinct()
                        .map(this::afterWaivers)
                        .sorted(Comparator.comparing(Finding::severity))
                        .toList());
    }

    /** What stands against a rollout that was accepted earlier. A wrong password stops only its own node by then. */
    public Optional<Reason> refusalOnceAccepted() {
        return plan().findings().stream()
                .filter(finding -> finding.severity() == Finding.Severity.BLOCKER)
                .map(Finding::reason)
                .filter(reason -> reason.code() != ReasonCode.PASSWORD_MISMATCH)
                .findFirst();
    }

    /** For a rollout that is under way already: whatever would have refused it now makes it wait, and so is a warning. */
    public Plan planOfTheRest(Predicate<String> stillToGo) {
        Plan plan = plan();
        List<Finding> warnings = plan.findings().stream()
                .map(finding -> Finding.warning(finding.reason()))
                .toList();
        return new Plan(
                spec,
                plan.image(),
                plan.workerLimit(),
                plan.nodes().stream()
                        .filter(node -> stillToGo.test(node.name()))
                        .toList(),
                plan.leftOut(),
                plan.upToDate(),
                plan.inherited(),
                plan.toLabel(),
                warnings);
    }

    private Finding afterWaivers(Finding finding) {
        boolean waived = finding.severity() == Finding.Severity.BLOCKER
                && spec.waives(finding.reason().code());
        if (!waived) {
            return finding;
        }
        Reason reason = finding.reason();
        boolean aboutPods = reason.code() == ReasonCode.UNMANAGED_PODS || reason.code() == ReasonCode.EMPTYDIR_DATA;
        return new Finding(
                Finding.Severity.WAIVED,
                aboutPods ? reason.withRemedy("a drain still waits for them: " + reason.remedy()) : reason);
    }

    /** system-upgrade-controller labels a node when its Job ends, whatever the kubelet then runs. */
    private Optional<Finding> labelledButBehind(List<Node> selected) {
        List<Node> behind = selected.stream()
                .filter(node ->
                        spec.action().target().isPresent() && !spec.action().isDoneOn(node) && spec.isDoneOn(node))
                .toList();
        return behind.stream()
                .findFirst()
                .map(first -> Finding.warning(Nodes.blame(
                                behind,
                                ReasonCode.LABELLED_DONE,
                                Nodes.subject(behind, "is", "are")
                                        + " labelled as done and will not be touched, although " + first.name()
                                        + " runs " + first.kubeletVersion())
                        .withRemedy("remove the label with `kubectl label node " + first.name() + " "
                                + termsOf(first).doneLabel().orElseThrow() + "-`")));
    }

    /** A standing order may well come before its nodes do. */
    private Finding nothingSelected() {
        String message = !spec.groups().isEmpty()
                ? "no node fits any of the groups"
                : spec.selector().equals(Selector.EVERYTHING)
                        ? "the cluster has no nodes"
                        : "no node matches the selector " + spec.selector();
        Reason reason =
                Reason.of(ReasonCode.NOTHING_SELECTED, message).withRemedy("see `kubectl get nodes --show-labels`");
        return spec.name() == null ? Finding.blocker(reason) : Finding.warning(reason);
    }

    private boolean isSelected(Node node) {
        return spec.termsFor(node).isPresent();
    }
}
