package dev.slipway.planner.preflight;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.spec.Gates;
import dev.slipway.protocol.task.ControlPlaneFacts;
import dev.slipway.protocol.task.HelmReleases;
import dev.slipway.protocol.task.Report;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Lists the checks that a plan has passed, as evidence for whoever approves the change. A check that did not run must
 * never be listed, so each group states when it runs.
 */
public record PassedChecks(Plan plan, Report.PreflightResult inCluster, NodeSelection selection, HostPreview hosts) {

    /** After one of these, the nodes' versions are not compared with the target. */
    private static final List<ReasonCode> VERSIONS_NOT_COMPARED =
            List.of(ReasonCode.UNSUPPORTED_NODE, ReasonCode.WRONG_DISTRIBUTION, ReasonCode.IMAGE_REQUIRED);

    private enum Group implements WireName {
        VERSIONS(
                "no downgrade, skipped minor or version skew",
                ReasonCode.DOWNGRADE,
                ReasonCode.SKIPPED_MINOR,
                ReasonCode.VERSION_SKEW,
                ReasonCode.API_SERVER_BEHIND,
                ReasonCode.SERVER_WITHOUT_NODE,
                ReasonCode.AHEAD_OF_TARGET),
        RELEASES(
                "the version rules and the release catalogue have no objection",
                ReasonCode.VERSION_DENIED,
                ReasonCode.STOP_OVER_REQUIRED,
                ReasonCode.TARGET_BUILT_EARLIER,
                ReasonCode.RELEASE_HAZARD,
                ReasonCode.OPTION_REMOVED,
                ReasonCode.ADD_ON_CHANGED),
        HOSTS(
                "each host's disks, cgroups, install and configuration suit the upgrade",
                ReasonCode.DISK_SPACE_LOW,
                ReasonCode.IMAGE_GC_EXPECTED,
                ReasonCode.CGROUP_V1,
                ReasonCode.INSTALL_PATH_UNUSABLE,
                ReasonCode.RPM_INSTALL,
                ReasonCode.CONFIG_EDITED,
                ReasonCode.CONTAINERD_TEMPLATE),
        HELM_RELEASES("no Helm release excludes the target", ReasonCode.HELM_RELEASE_INCOMPATIBLE),
        REMOVED_APIS("the API server reports no use of an API that the target removes", ReasonCode.REMOVED_API_IN_USE),
        NODE_HEALTH("no node or etcd member is down", ReasonCode.NODE_UNHEALTHY, ReasonCode.ETCD_UNHEALTHY),
        PERMISSIONS("the kubeconfig's user has every required permission", ReasonCode.PERMISSION_MISSING),
        DISRUPTION_BUDGETS(
                "no PodDisruptionBudget would hold a drain",
                ReasonCode.BUDGET_NEVER_ALLOWS,
                ReasonCode.OVERLAPPING_BUDGETS,
                ReasonCode.UNHEALTHY_PODS,
                ReasonCode.NOWHERE_TO_RUN,
                ReasonCode.LAST_VOLUME_REPLICA,
                ReasonCode.VOLUME_STAYS_ATTACHED),
        EVICTED_PODS(
                "each has a controller and another node, and no protected emptyDir data",
                ReasonCode.UNMANAGED_PODS,
                ReasonCode.EMPTYDIR_DATA,
                ReasonCode.NOWHERE_TO_RUN,
                ReasonCode.NODE_BOUND_VOLUME),
        GATES("no health gate is closed now", Gates.CODES.toArray(ReasonCode[]::new));

        @SuppressWarnings("ImmutableEnumChecker") // The record copies its list.
        private final Plan.PassedCheck check;

        Group(String summary, ReasonCode... codes) {
            check = new Plan.PassedCheck(wireName(), summary, List.of(codes));
        }
    }

    /** Empty if no node has work, because the cluster is then not checked. */
    public List<Plan.PassedCheck> list() {
        return Stream.of(Group.values())
                .filter(group -> !plan.nodes().isEmpty() && ran(group))
                .map(group -> group.check)
                .filter(check -> !found(check.codes()) && check.codes().stream().noneMatch(plan.spec()::waives))
                .toList();
    }

    private boolean ran(Group group) {
        boolean comparedVersions = plan.spec().action().target().isPresent() && !found(VERSIONS_NOT_COMPARED);
        boolean readTheCluster = inCluster.controlPlane() != null;
        boolean complete = readTheCluster && !found(List.of(ReasonCode.CHECK_INCOMPLETE));
        return switch (group) {
            case VERSIONS -> comparedVersions && inCluster.apiServers() != null;
            case RELEASES -> comparedVersions && complete && hasReleaseCatalogue();
            case HOSTS -> comparedVersions && hosts.hasFreshFactsOfAll();
            case HELM_RELEASES ->
                Optional.ofNullable(inCluster.controlPlane())
                        .map(ControlPlaneFacts::helm)
                        .filter(HelmReleases::everywhere)
                        .isPresent();
            case REMOVED_APIS -> complete && InClusterChecks.mayRemoveApis(selection);
            case NODE_HEALTH -> plan.leftOut().isEmpty();
            case PERMISSIONS -> true;
            case DISRUPTION_BUDGETS, EVICTED_PODS -> !inCluster.drains().isEmpty();
            case GATES -> readTheCluster;
        };
    }

    private boolean hasReleaseCatalogue() {
        return plan.spec()
                .action()
                .target()
                .filter(target -> target.distribution() != Distribution.OTHER)
                .isPresent();
    }

    private boolean found(List<ReasonCode> codes) {
        return plan.findings().stream()
                .anyMatch(finding -> codes.contains(finding.reason().code()));
    }
}
