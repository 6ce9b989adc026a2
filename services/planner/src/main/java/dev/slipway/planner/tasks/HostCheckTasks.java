package dev.slipway.planner.tasks;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.HostFacts;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.ServerTopology;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.rollout.HostCheckBuilder;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.spec.ReleaseCatalogue;
import dev.slipway.planner.budget.ClusterWithNodes;
import dev.slipway.planner.budget.NodeNames;
import dev.slipway.planner.preflight.HostChecks;
import dev.slipway.planner.preflight.ReleaseRules;
import dev.slipway.planner.preflight.RevertChecks;
import dev.slipway.planner.preflight.RevertPolicy;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps what the Jobs find on the nodes' hosts, from an upgrade's image pulls and from the checks that operators request. */
public record HostCheckTasks(MutablePlannerState state, ClusterWithNodes view) {
    /** The timeout for a check that no executor picks up. A cluster of a few thousand nodes needs most of it. */
    private static final Duration TIMEOUT = Duration.ofMinutes(30);

    /** Takes in the results of the requested checks, and forgets the hosts whose Nodes are gone. */
    public static void update(MutablePlannerState state) {
        if (state.input().cluster() == null) {
            state.hosts().removeIf(check -> true);
            state.tasks().removeIf(Task.CheckHost.class::isInstance);
        }
        state.view().ifPresent(view -> {
            state.hosts()
                    .removeIf(check -> view.node(check.node(), check.nodeUid()).isEmpty());
            state.tasks().ofType(Task.CheckHost.class).forEach(new HostCheckTasks(state, view)::follow);
        });
    }

    /** A check that is under way is replaced, because it may have looked before the repair that this one is to confirm. */
    public void request(List<Node> nodes, PlannerCommand.CheckHosts command) {
        Set<String> names = Set.copyOf(NodeNames.names(nodes));
        state.tasks().removeIf(task -> task instanceof Task.CheckHost check && names.contains(check.node()));
        JobOptions jobs = JobOptions.NONE.orRegistry(
                ServerTopology.registryOf(view.nodes(Node::isServer)).orElse(null));
        for (Node node : nodes) {
            if (node.distribution() == Distribution.OTHER) {
                keepFailure(node, noFacts(node, "it runs neither RKE2 nor K3s", "check the host yourself"));
            } else if (!node.ready()) {
                keepFailure(node, noFacts(node, "it is not Ready", "check it again when it is back"));
            } else {
                state.hosts()
                        .put(HostCheckBuilder.builder(state.hosts().orUnchecked(node))
                                .pending(true)
                                .build());
                state.tasks()
                        .put(new Task.CheckHost(
                                node.clusterId(),
                                "h-" + ShortId.of(command.header().id(), node.uid()),
                                node.name(),
                                node.uid(),
                                command.request().image(),
                                jobs,
                                state.input().now()));
            }
        }
    }

    /** Takes in the facts from an upgrade's image pull and announces their warnings. Returns why the node must not be upgraded. */
    Optional<Reason> afterPull(MutableRollout rollout, Node node, Version target, Report.JobProgress report) {
        List<Finding> findings = new ArrayList<>();
        HostFacts facts = report.host();
        HostChecks checks = new HostChecks(
                node,
                facts == null ? state.hosts().orUnchecked(node) : keep(node, facts, target),
                ReleaseRules.of(state.input().versionRules(), rollout.spec()).catalogue(),
                target);
        findings.addAll(checks.ofOptions());
        if (facts == null) {
            findings.add(Finding.warning(noFacts(
                    node,
                    "its Job reported no facts",
                    node.distribution() == Distribution.OTHER
                            ? "check the host yourself"
                            : "`slipway node check` does not depend on the upgrade's image")));
        } else {
            findings.addAll(checks.ofHost());
            RevertChecks.ofHost(
                            node,
                            facts,
                            RevertPolicy.of(rollout.spec(), state.input().versionRules()),
                            target)
                    .ifPresent(findings::add);
            if (rollout.spec()
                    .effectiveGroupFor(node)
                    .filter(HostChecks::usesStockImage)
                    .isPresent()) {
                checks.rpm().ifPresent(findings::add);
            }
        }
        findings.removeIf(finding -> rollout.spec().waives(finding.reason().code()));
        findings.stream()
                .filter(finding -> finding.severity() == Finding.Severity.WARNING)
                .map(finding -> rollout.remedies().complete(finding.reason()))
                .forEach(reason -> state.events()
                        .add(new Event.HostWarning(rollout.about().onNode(node.name()), reason.message(), reason)));
        return Finding.firstBlocker(findings)
                .map(reason -> reason.withRemedy(reason.remedy() + ", then `slipway rollout retry`"));
    }

    private void follow(Task.CheckHost task) {
        Node node = view.node(task.node(), task.nodeUid()).orElse(null);
        Report.JobProgress report =
                state.input().report(Report.JobProgress.class, task.id()).orElse(null);
        Instant deadline = task.orderedAt().plus(TIMEOUT);
        boolean ended = report != null && report.isFinal();
        if (node != null && !ended && state.input().now().isBefore(deadline)) {
            state.requeueAt(deadline);
            return;
        }
        state.tasks().remove(task.id());
        if (node == null) {
            return;
        }
        if (report != null && report.host() != null) {
            keep(node, report.host(), null);
            return;
        }
        Optional<Reason> cause = Optional.ofNullable(report).map(found -> ended ? found.failure() : found.waiting());
        keepFailure(
                node,
                noFacts(
                        node,
                        cause.map(Reason::message)
                                .orElse(
                                        ended
                                                ? "its Job reported no facts"
                                                : "no result came within " + MessageText.duration(TIMEOUT)),
                        "check it again; if the script could not run, give --image with one that has sh and chroot"));
    }

    /** New facts also answer a requested check that is still under way. */
    private HostCheck keep(Node node, HostFacts facts, @Nullable Version pulledFor) {
        HostCheck bare = finished(node, facts, pulledFor, List.of());
        HostChecks checks = new HostChecks(
                node,
                bare,
                Objects.requireNonNullElse(state.input().versionRules().catalogue(), ReleaseCatalogue.EMPTY),
                null);
        HostCheck check = finished(
                node,
                facts,
                pulledFor,
                Stream.of(checks.installPath().stream(), checks.ofHost().stream(), checks.rpm().stream())
                        .flatMap(Function.identity())
                        .toList());
        if (pulledFor != null) {
            state.tasks()
                    .removeIf(task ->
                            task instanceof Task.CheckHost asked && asked.node().equals(node.name()));
        }
        state.hosts().put(check);
        return check;
    }

    private void keepFailure(Node node, Reason why) {
        state.hosts().put(finished(node, null, null, List.of(Finding.warning(why))));
    }

    private HostCheck finished(
            Node node, @Nullable HostFacts facts, @Nullable Version pulledFor, List<Finding> findings) {
        return new HostCheck(
                node.clusterId(),
                node.name(),
                node.uid(),
                node.kubeletVersion(),
                state.input().now(),
                false,
                facts,
                pulledFor,
                findings);
    }

    private static Reason noFacts(Node node, String why, String remedy) {
        return NodeNames.reasonAbout(
                        List.of(node),
                        ReasonCode.HOST_FACTS_MISSING,
                        "the host of " + node.name() + " was not checked: " + why)
                .withRemedy(remedy);
    }
}
