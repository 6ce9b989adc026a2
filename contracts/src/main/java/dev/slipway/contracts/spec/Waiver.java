package dev.slipway.contracts.spec;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ReasonCode;
import java.util.List;

/** An operator's recorded decision to go on in spite of a check or a gate. */
public record Waiver(ReasonCode check, String reason) {
    /**
     * The checks that can be waived. The etcd quorum rule cannot be, nor can a check that makes the request impossible
     * to carry out.
     */
    public static final List<ReasonCode> WAIVABLE = List.of(
            ReasonCode.SKIPPED_MINOR,
            ReasonCode.UNMANAGED_PODS,
            ReasonCode.EMPTYDIR_DATA,
            ReasonCode.BUDGET_NEVER_ALLOWS,
            ReasonCode.OVERLAPPING_BUDGETS,
            ReasonCode.UNHEALTHY_PODS,
            ReasonCode.NOWHERE_TO_RUN,
            ReasonCode.NODE_BOUND_VOLUME,
            ReasonCode.ONLY_REPLICA,
            ReasonCode.SURGE_NOT_PERMITTED,
            ReasonCode.LAST_VOLUME_REPLICA,
            ReasonCode.VOLUME_STAYS_ATTACHED,
            ReasonCode.DAEMON_SET_PODS,
            ReasonCode.AWAITED_PODS,
            ReasonCode.DRAIN_ANNOTATION_UNKNOWN,
            ReasonCode.VM_NOT_MIGRATABLE,
            ReasonCode.POD_FINALIZER,
            ReasonCode.DOWNGRADE,
            ReasonCode.TARGET_BUILT_EARLIER,
            ReasonCode.RELEASE_HAZARD,
            ReasonCode.API_SERVER_BEHIND,
            ReasonCode.VERSION_SKEW,
            ReasonCode.VERSION_DENIED,
            ReasonCode.STOP_OVER_REQUIRED,
            ReasonCode.REMOVED_API_IN_USE,
            ReasonCode.NODE_UNHEALTHY,
            ReasonCode.API_OUTAGE_EXPECTED,
            ReasonCode.SINGLE_SERVER_ADDRESS,
            ReasonCode.SERVER_WITHOUT_NODE,
            ReasonCode.AHEAD_OF_TARGET,
            ReasonCode.LABELLED_DONE,
            ReasonCode.ALREADY_CORDONED,
            ReasonCode.CONCURRENCY_CAPPED,
            ReasonCode.LEASE_HELD_ELSEWHERE,
            ReasonCode.MANAGED_ELSEWHERE,
            ReasonCode.PASSWORD_MISMATCH,
            ReasonCode.PASSWORD_UNCHECKED,
            ReasonCode.SECRET_MISSING,
            ReasonCode.NAME_CONTESTED,
            ReasonCode.CERTIFICATE_EXPIRING,
            ReasonCode.CA_EXPIRING,
            ReasonCode.PERMISSION_MISSING,
            ReasonCode.OBJECT_MISSING,
            ReasonCode.ADMISSION_DENIED,
            ReasonCode.CHECK_INCOMPLETE,
            ReasonCode.CONTROLLER_RUNNING,
            ReasonCode.KURED_RUNNING,
            ReasonCode.RANCHER_OWNS_VERSION,
            ReasonCode.RANCHER_PROXY,
            ReasonCode.RANCHER_AGENT_MANIFEST,
            ReasonCode.SNAPSHOT_UNAVAILABLE,
            ReasonCode.NO_SNAPSHOT,
            ReasonCode.INSTALL_PATH_UNUSABLE,
            ReasonCode.DISK_SPACE_LOW,
            ReasonCode.IMAGE_GC_EXPECTED,
            ReasonCode.CGROUP_V1,
            ReasonCode.OPTION_REMOVED,
            ReasonCode.RPM_INSTALL,
            ReasonCode.CONFIG_EDITED,
            ReasonCode.CONTAINERD_TEMPLATE,
            ReasonCode.HOST_FACTS_MISSING,
            ReasonCode.ADD_ON_CHANGED,
            ReasonCode.HELM_RELEASE_INCOMPATIBLE,
            ReasonCode.SNAPSHOT_FAILED,
            ReasonCode.NODES_LEFT_BEHIND,
            ReasonCode.WORKLOADS_UNREADY,
            ReasonCode.HELM_JOB_FAILED,
            ReasonCode.CHARTS_INSTALLING,
            ReasonCode.VOLUMES_DEGRADED,
            ReasonCode.CEPH_RECOVERING,
            ReasonCode.ALERT_FIRING,
            ReasonCode.CONDITION_UNMET,
            ReasonCode.GATE_UNREADABLE);

    public Waiver {
        requireWaivable(check);
        MessageText.checkReason("a waiver", reason);
    }

    /** Throws {@link IllegalArgumentException} if the check cannot be waived. */
    public static void requireWaivable(ReasonCode check) {
        if (check == ReasonCode.ETCD_UNHEALTHY) {
            throw new IllegalArgumentException(
                    "etcd-unhealthy cannot be waived: a second member down could cost the quorum");
        } else if (!WAIVABLE.contains(check)) {
            throw new IllegalArgumentException(
                    check == ReasonCode.UNKNOWN ? "no check has that name" : check.wireName() + " cannot be waived");
        }
    }
}
