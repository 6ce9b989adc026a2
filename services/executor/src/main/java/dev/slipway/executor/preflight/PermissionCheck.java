package dev.slipway.executor.preflight;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.executor.readers.AccessReviews;
import dev.slipway.executor.readers.ApiResource;
import dev.slipway.executor.readers.GenericResourceReader;
import dev.slipway.executor.worker.ParallelCalls;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.rbac.Permission;
import dev.slipway.kubernetes.rbac.RbacRule;
import dev.slipway.protocol.task.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out which of Slipway's {@link RbacRule}s a rollout will use, and asks the API server whether the user has them. */
final class PermissionCheck {
    private PermissionCheck() {}

    /** Describes each permission that the rollout needs and the user lacks. */
    static List<String> missingFor(ClusterApi api, Task.Preflight task, boolean namespaceIsMissing) {
        List<Permission> needed = rulesFor(task, namespaceIsMissing).stream()
                .flatMap(rule -> rule.permissions(task.spec().jobs().namespaceOrDefault()).stream())
                .distinct()
                .toList();
        GenericResourceReader resources = new GenericResourceReader(api);
        return ParallelCalls.map(
                        notShownByRules(api, needed),
                        permission -> AccessReviews.isGranted(api, permission) || !isServed(permission, resources)
                                ? Optional.<String>empty()
                                : Optional.of(permission.describe()))
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private static List<RbacRule> rulesFor(Task.Preflight task, boolean namespaceIsMissing) {
        RolloutSpec spec = task.spec();
        List<RbacRule> rules = new ArrayList<>(List.of(
                RbacRule.MANAGE_NODES,
                RbacRule.UPDATE_LEDGER_LEASE,
                RbacRule.CREATE_LEDGER_LEASE,
                RbacRule.GET_NODE_LEASES,
                RbacRule.MANAGE_JOBS,
                RbacRule.WATCH_PODS,
                RbacRule.DELETE_JOB_PODS,
                RbacRule.LIST_DAEMON_SETS));
        if (namespaceIsMissing && spec.jobs().namespaceOrDefault().equals(JobOptions.OWN_NAMESPACE)) {
            rules.add(RbacRule.CREATE_NAMESPACES);
        }
        if (!spec.secretFacts().carried().isEmpty()) {
            rules.add(RbacRule.CREATE_JOB_SECRETS);
        }
        List<DrainOptions> drains = task.drains().stream()
                .map(Task.Drains::options)
                .filter(DrainOptions::enabled)
                .toList();
        drains.forEach(drain -> rules.addAll(rulesToDrain(drain)));
        rules.addAll(rulesToReadGates(spec, !drains.isEmpty()));
        if (!Boolean.FALSE.equals(spec.snapshot())) {
            rules.add(RbacRule.LIST_ETCD_SNAPSHOTS);
        }
        return rules;
    }

    private static List<RbacRule> rulesToDrain(DrainOptions drain) {
        List<RbacRule> rules = new ArrayList<>();
        if (drain.disableEviction()
                || drain.rules().stream().anyMatch(rule -> rule.action() == DrainRule.Treatment.DELETE)) {
            rules.add(RbacRule.DELETE_ANY_POD);
        }
        if (!drain.disableEviction()) {
            rules.add(RbacRule.EVICT_PODS);
        }
        rules.addAll(List.of(
                RbacRule.GET_DAEMON_SETS,
                RbacRule.WATCH_PDBS,
                RbacRule.LIST_PERSISTENT_VOLUMES,
                RbacRule.LIST_LONGHORN_REPLICAS,
                RbacRule.GET_LONGHORN_DRAIN_POLICY));
        return rules;
    }

    private static List<RbacRule> rulesToReadGates(RolloutSpec spec, boolean drains) {
        List<RbacRule> rules = new ArrayList<>(List.of(RbacRule.LIST_SUC_PLANS));
        if (!spec.waives(ReasonCode.WORKLOADS_UNREADY)) {
            rules.add(RbacRule.LIST_SYSTEM_WORKLOADS);
            if (drains) {
                rules.add(RbacRule.GET_WORKLOADS);
            }
        }
        if (!spec.waives(ReasonCode.HELM_JOB_FAILED)) {
            rules.add(RbacRule.LIST_HELM_JOBS);
        }
        if (!spec.waives(ReasonCode.VOLUMES_DEGRADED)) {
            rules.add(RbacRule.LIST_LONGHORN_VOLUMES);
        }
        return rules;
    }

    /** One rules review for each namespace settles most permissions. The others need an access review each. */
    private static List<Permission> notShownByRules(ClusterApi api, List<Permission> needed) {
        GrantedPermissions everywhere = GrantedPermissions.in(api, "");
        Map<String, GrantedPermissions> byNamespace = new HashMap<>(Map.of("", everywhere));
        return needed.stream()
                .filter(permission -> !everywhere.allow(permission))
                .filter(permission -> !byNamespace
                        .computeIfAbsent(permission.namespace(), namespace -> GrantedPermissions.in(api, namespace))
                        .allow(permission))
                .toList();
    }

    /** No permission is needed for a custom resource that the cluster does not have. */
    private static boolean isServed(Permission permission, GenericResourceReader resources) {
        return Stream.of(
                        ApiResource.PLANS,
                        ApiResource.SNAPSHOT_FILES,
                        ApiResource.LONGHORN_VOLUMES,
                        ApiResource.LONGHORN_REPLICAS,
                        ApiResource.LONGHORN_SETTINGS)
                .filter(optional -> optional.title().equals(permission.resource() + "." + permission.group()))
                .allMatch(resources::serves);
    }
}
