package dev.slipway.planner.check;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutSpec;
import dev.slipway.contracts.rollout.Stage;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.planner.budget.ClusterView;
import dev.slipway.planner.budget.Nodes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Works out what a rollout would do to a cluster, and what is against it. */
public record Preflight(RolloutSpec spec, ClusterView view) {

    /** The selected nodes that have yet to be acted on. */
    public List<Node> due() {
        return view.nodes(node -> isSelected(node) && !spec.action().isDoneOn(node));
    }

    /** Why a node that is due would be left out. */
    public Optional<Reason> excuseFor(Node node) {
        boolean excused = spec.skipUnready() && !node.isServer() && ClusterChecks.isDown(node);
        return excused ? Optional.of(Nodes.unhealthy(List.of(node))) : Optional.empty();
    }

    public Rollout.Baseline baseline() {
        return new Rollout.Baseline(
                Nodes.names(view.nodes(Node::isCordonedByOthers)),
                Nodes.names(view.nodes(node -> excuseFor(node).isPresent())));
    }

    /** The plan from the inventory's facts alone. */
    public Plan plan() {
        return plan(List.of(), List.of());
    }

    public Plan plan(Report.Surveyed survey, String installation) {
        List<Finding> findings = new ArrayList<>(SurveyChecks.of(survey, spec.drain(), installation));
        if (due().stream().anyMatch(Node::isServer)) {
            SurveyChecks.rancherAgent(survey, view).ifPresent(findings::add);
        }
        return plan(findings, survey.openTokens());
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
                plan.image(),
                plan.workerLimit(),
                plan.nodes().stream()
                        .filter(node -> stillToGo.test(node.name()))
                        .toList(),
                plan.leftOut(),
                plan.upToDate(),
                plan.inherited(),
                warnings);
    }

    private Plan plan(List<Finding> surveyed, List<Ledger.Entry> openTokens) {
        List<Node> selected = view.nodes(this::isSelected);
        List<Node> due = due();
        List<Node> going = due.stream()
                .filter(node -> excuseFor(node).isEmpty())
                .sorted(Stage.ORDER)
                .toList();
        List<String> inherited = Stream.concat(
                        Nodes.names(view.nodes(Node::hasOpenMark)).stream(),
                        openTokens.stream().map(Ledger.Entry::node))
                .distinct()
                .sorted()
                .toList();

        List<Finding> findings =
                new ArrayList<>(selected.isEmpty() ? List.of(nothingSelected()) : VersionChecks.of(spec, selected));
        if (!going.isEmpty() || !inherited.isEmpty()) {
            findings.addAll(surveyed);
            findings.addAll(new ClusterChecks(spec, view, going).findings());
            findings.addAll(IdentityChecks.of(view.passwords(), going));
        }
        return new Plan(
                spec.action().imageReference().orElse(null),
                view.workerLimit(spec.workerConcurrency()),
                going.stream()
                        .map(node -> new Plan.Entry(node.name(), node.roles(), node.zone(), node.kubeletVersion()))
                        .toList(),
                due.stream()
                        .flatMap(node -> excuseFor(node).map(excuse -> new Plan.LeftOut(node.name(), excuse)).stream())
                        .toList(),
                selected.size() - due.size(),
                inherited,
                findings.stream()
                        .map(this::afterWaivers)
                        .sorted(Comparator.comparing(Finding::severity))
                        .toList());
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

    private Finding nothingSelected() {
        String message = spec.selector().equals(Selector.EVERYTHING)
                ? "the cluster has no nodes"
                : "no node matches the selector " + spec.selector();
        return Finding.blocker(
                Reason.of(ReasonCode.NOTHING_SELECTED, message).withRemedy("see `kubectl get nodes --show-labels`"));
    }

    private boolean isSelected(Node node) {
        return spec.selector().matches(node.labels());
    }
}
