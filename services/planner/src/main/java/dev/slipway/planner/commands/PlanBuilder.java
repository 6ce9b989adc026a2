package dev.slipway.planner.commands;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.ObservedEtcd;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.planner.gates.MaintenanceSchedule;
import dev.slipway.planner.preflight.HazardScope;
import dev.slipway.planner.preflight.HelmReleaseCheck;
import dev.slipway.planner.preflight.HostPreview;
import dev.slipway.planner.preflight.InClusterChecks;
import dev.slipway.planner.preflight.NodeDurations;
import dev.slipway.planner.preflight.PassedChecks;
import dev.slipway.planner.preflight.Preflight;
import dev.slipway.planner.preflight.PreflightEvidence;
import dev.slipway.planner.preflight.ReleaseRules;
import dev.slipway.planner.preflight.RevertChecks;
import dev.slipway.planner.preflight.SnapshotCheck;
import dev.slipway.planner.preflight.UpgradePath;
import dev.slipway.planner.preflight.VersionChecks;
import dev.slipway.planner.preflight.WaysBack;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.planner.tasks.PreflightTasks;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.task.ApiServers;
import dev.slipway.protocol.task.ControlPlaneFacts;
import dev.slipway.protocol.task.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Builds the plan for one request from the inventory, the executor's preflight results and the cluster's history. */
record PlanBuilder(MutablePlannerState state, PlannerCommand.StartRollout request, Preflight preflight) {
    sealed interface Result {}

    record Pending() implements Result {}

    /** No plan can be made. */
    record Failed(Reason reason) implements Result {}

    record Planned(Plan plan) implements Result {}

    Result of(Report.ResolvedSpec found) {
        if (VersionChecks.tooOld(preflight.view()).isPresent()) {
            // The in-cluster preflight of such a cluster could only fail or add noise.
            return new Planned(preflight.plan());
        }
        VersionRules installed = state.input().versionRules();
        Optional<Reason> contradiction = ReleaseRules.contradiction(installed, preflight.spec());
        if (contradiction.isPresent()) {
            return new Failed(contradiction.get());
        }
        PreflightTasks preflightTasks = new PreflightTasks(state, request);
        Optional<Report.PreflightResult> inCluster = preflightTasks.runInCluster(preflight);
        PlanBuilder informed = inCluster
                .map(Report.PreflightResult::controlPlane)
                .map(this::with)
                .orElse(this);
        Optional<UpgradePath> upgradePath = UpgradePath.of(informed.preflight, installed);
        Optional<PreflightTasks.Releases> releases = upgradePath
                .filter(unused -> needsChannels())
                .map(preflightTasks::releases)
                .orElseGet(() -> Optional.of(new PreflightTasks.Releases(List.of(), null)));
        return inCluster.isEmpty() || releases.isEmpty()
                ? new Pending()
                : informed.toResult(found, inCluster.get(), upgradePath, releases.get());
    }

    /**
     * The observed etcd versions go into the spec, so that later checks of the accepted rollout use the same facts as
     * the preview.
     */
    private PlanBuilder with(ControlPlaneFacts controlPlane) {
        RolloutSpec spec = preflight.spec();
        List<ObservedEtcd> observed = ReleaseRules.of(state.input().versionRules(), spec)
                .deviationsIn(controlPlane, preflight.view().nodes(Node::isServer));
        return new PlanBuilder(
                state,
                request,
                new Preflight(spec.toBuilder().observedEtcd(observed).build(), preflight.view(), preflight.leftOut()));
    }

    private Result toResult(
            Report.ResolvedSpec found,
            Report.PreflightResult inCluster,
            Optional<UpgradePath> upgradePath,
            PreflightTasks.Releases releases) {
        Optional<UpgradePath> taken =
                upgradePath.filter(unused -> preflight.spec().route());
        List<Version> hops =
                taken.map(path -> path.hopsThrough(releases.known())).orElse(List.of());
        return Optional.ofNullable(inCluster.problem())
                .or(() -> taken.filter(path -> hops.isEmpty())
                        .flatMap(path -> path.whyNoPath(releases.known(), releases.problem())))
                .or(() -> hops.stream()
                        .flatMap(hop -> state
                                .input()
                                .jobPolicy()
                                .refusal(preflight.spec().forHop(hop))
                                .stream())
                        .findFirst())
                .<Result>map(Failed::new)
                .orElseGet(() -> {
                    Plan plan = plan(found, inCluster, upgradePath, hops);
                    return new Planned(upgradePath
                            .map(path -> plan.withNodesAndFindings(
                                    plan.nodes(), path.withPathRemedies(plan.findings(), releases.known())))
                            .orElse(plan));
                });
    }

    private Plan plan(
            Report.ResolvedSpec found,
            Report.PreflightResult inCluster,
            Optional<UpgradePath> upgradePath,
            List<Version> hops) {
        HostPreview hosts = new HostPreview(
                preflight,
                state.hosts(),
                state.input().versionRules(),
                state.input().now());
        ControlPlaneFacts controlPlane =
                Objects.requireNonNullElse(inCluster.controlPlane(), ControlPlaneFacts.UNKNOWN);
        List<Finding> findings = new ArrayList<>();
        upgradePath.ifPresent(path -> {
            findings.addAll(path.findings(hops, new HazardScope(hosts.checkedNodes(), controlPlane.addOns())));
            findings.addAll(hosts.findings());
            Optional.ofNullable(controlPlane.helm())
                    .map(helm -> new HelmReleaseCheck(
                            helm, path.target(), ReleaseRules.of(state.input().versionRules(), preflight.spec())))
                    .ifPresent(check -> findings.addAll(check.findings()));
        });
        findings.addAll(MaintenanceSchedule.findings(
                preflight.view().cluster().policy(),
                preflight.spec(),
                state.input().now()));
        findings.addAll(
                InClusterChecks.of(found, inCluster, preflight, state.input().installation()));
        findings.addAll(
                RevertChecks.of(preflight, state.hosts()::factsOf, state.input().versionRules()));
        if (state.input().standalone()) {
            InClusterChecks.managedElsewhere(inCluster, state.input().installation())
                    .ifPresent(findings::add);
        }
        Plan plan = preflight.plan(new PreflightEvidence(
                findings,
                inCluster.openTokens(),
                inCluster.drains(),
                hops,
                new SnapshotCheck(inCluster, preflight).takesSnapshot(),
                pastDurations(),
                Optional.ofNullable(inCluster.apiServers())
                        .map(ApiServers::addressed)
                        .orElse(null)));
        return plan.withPassed(new PassedChecks(plan, inCluster, preflight, hosts).list())
                .withWayBack(new WaysBack(preflight.spec(), state.input().versionRules())
                        .of(plan, preflight.view(), state.hosts()));
    }

    /** No release channel is queried for intermediate versions that have been waived. */
    private boolean needsChannels() {
        RolloutSpec spec = preflight.spec();
        return spec.route() || !(spec.waives(ReasonCode.SKIPPED_MINOR) || spec.waives(ReasonCode.STOP_OVER_REQUIRED));
    }

    /** Estimates from earlier rollouts of the same action. The durations of one job say nothing about another's. */
    private NodeDurations pastDurations() {
        RolloutSpec spec = preflight.spec();
        return state.rollouts().all().stream()
                .filter(rollout ->
                        rollout.spec().action().getClass() == spec.action().getClass()
                                && (!(spec.action() instanceof Action.Job)
                                        || Objects.equals(rollout.spec().name(), spec.name())))
                .map(rollout -> NodeDurations.of(rollout.members().all(), rollout.spec()))
                .reduce(NodeDurations.UNKNOWN, NodeDurations::plus);
    }
}
