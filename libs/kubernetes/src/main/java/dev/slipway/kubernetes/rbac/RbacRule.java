package dev.slipway.kubernetes.rbac;

import dev.slipway.contracts.token.Ledger;
import dev.slipway.protocol.task.Report;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import java.util.List;
import java.util.stream.Stream;

/**
 * Every RBAC rule that Slipway needs in a managed cluster. {@link AccessManifest} grants these rules, the preflight checks
 * the ones that a rollout will use, and the Helm chart's {@code _rbac-rules.tpl} is generated from them.
 *
 * <p>Two further rules are built from the user's options, by the manifest and by the chart: {@code get} on the namespaces in
 * use, and {@code list} on the resources that condition gates name. For short-lived tokens, the manifest also lets the account {@code create} its own.
 */
public enum RbacRule {
    MANAGE_NODES(Scope.CLUSTER, "get list watch patch", "", "nodes"),
    WATCH_PODS(Scope.CLUSTER, "list watch", "", "pods"),
    DELETE_ANY_POD(Granted.TO_DELETE_PODS, Scope.CLUSTER, "delete", "", "pods", ""),
    EVICT_PODS(Scope.CLUSTER, "create", "", "pods/eviction"),
    /** A surge takes a pod out of its ReplicaSet by removing a label. RBAC cannot restrict a patch to the metadata. */
    DETACH_PODS(Granted.TO_SURGE, Scope.CLUSTER, "patch", "", "pods", ""),
    LIST_DEPLOYMENTS(Granted.TO_SURGE, Scope.CLUSTER, "list", "apps", "deployments", ""),
    LIST_SERVICES(Granted.TO_SURGE, Scope.CLUSTER, "list", "", "services", ""),
    LIST_ENDPOINT_SLICES(Granted.TO_SURGE, Scope.CLUSTER, "list", "discovery.k8s.io", "endpointslices", ""),
    WATCH_PDBS(Scope.CLUSTER, "list watch", "policy", "poddisruptionbudgets"),
    WATCH_EVENTS(Scope.CLUSTER, "list watch", "", "events"),
    CREATE_EVENTS(Scope.CLUSTER, "create", "", "events"),
    LIST_PERSISTENT_VOLUMES(Scope.CLUSTER, "list", "", "persistentvolumes"),
    GET_DAEMON_SETS(Scope.CLUSTER, "get", "apps", "daemonsets"),
    LIST_DAEMON_SETS(Scope.CLUSTER, "list", "apps", "daemonsets"),
    GET_WORKLOADS(Scope.CLUSTER, "get", "apps", "deployments statefulsets replicasets"),
    GET_REPLICATION_CONTROLLERS(Scope.CLUSTER, "get", "", "replicationcontrollers"),
    GET_PRIORITY_CLASSES(Scope.CLUSTER, "get", "scheduling.k8s.io", "priorityclasses"),
    LIST_SUC_PLANS(Scope.CLUSTER, "list", "upgrade.cattle.io", "plans"),
    LIST_ETCD_SNAPSHOTS(Scope.CLUSTER, "list", "k3s.cattle.io", "etcdsnapshotfiles"),
    LIST_LONGHORN_VOLUMES(Scope.CLUSTER, "list", "longhorn.io", "volumes"),
    LIST_LONGHORN_REPLICAS(Scope.CLUSTER, "list", "longhorn.io", "replicas"),
    GET_LONGHORN_DRAIN_POLICY(Granted.ALWAYS, Scope.CLUSTER, "get", "longhorn.io", "settings", "node-drain-policy"),
    LIST_VIRTUAL_MACHINES(Scope.CLUSTER, "list", "kubevirt.io", "virtualmachineinstances kubevirts"),
    GET_METRICS(Scope.CLUSTER, "get", "", "/metrics"),
    /** Needed only if Slipway's namespace is missing. The manifest and the chart create that namespace themselves. */
    CREATE_NAMESPACES(Granted.NEVER, Scope.CLUSTER, "create", "", "namespaces", ""),

    /** RBAC cannot restrict {@code create} to one name. */
    CREATE_LEDGER_LEASE(Scope.KUBE_SYSTEM, "create", "coordination.k8s.io", "leases"),
    UPDATE_LEDGER_LEASE(
            Granted.ALWAYS, Scope.KUBE_SYSTEM, "get update", "coordination.k8s.io", "leases", Ledger.LEASE_NAME),
    LIST_SYSTEM_WORKLOADS(Scope.KUBE_SYSTEM, "list", "apps", "deployments statefulsets"),
    LIST_HELM_JOBS(Scope.KUBE_SYSTEM, "list", "batch", "jobs"),
    GET_RANCHER_AGENT_ADDON(
            Granted.ALWAYS, Scope.KUBE_SYSTEM, "get", "k3s.cattle.io", "addons", Report.Addon.RANCHER_AGENT.name()),
    /** RBAC cannot select Secrets by part of their name, so this rule and the next cover every Secret in kube-system. */
    READ_PASSWORD_SECRETS(Granted.TO_CHECK_PASSWORDS, Scope.KUBE_SYSTEM, "get list watch", "", "secrets", ""),
    REPLACE_PASSWORD_SECRETS(Granted.TO_REPAIR_PASSWORDS, Scope.KUBE_SYSTEM, "create delete", "", "secrets", ""),

    GET_NODE_LEASES(Scope.KUBE_NODE_LEASE, "get", "coordination.k8s.io", "leases"),
    /** The EndpointSlices of the Service {@code kubernetes} list every API server, including those without a Node. */
    LIST_API_SERVER_ENDPOINTS(Scope.DEFAULT, "list", "discovery.k8s.io", "endpointslices"),

    MANAGE_JOBS(Scope.JOB_NAMESPACES, "list watch create patch delete", "batch", "jobs"),
    /** Used only for a dry run that tests admission. It adds no power, because whoever may create a Job can run any pod. */
    CREATE_JOB_PODS(Scope.JOB_NAMESPACES, "create", "", "pods"),
    DELETE_JOB_PODS(Scope.JOB_NAMESPACES, "delete", "", "pods"),
    CREATE_JOB_SECRETS(Scope.JOB_NAMESPACES, "create", "", "secrets"),
    GET_JOB_INPUTS(Scope.JOB_NAMESPACES, "get", "", "secrets configmaps serviceaccounts"),

    WATCH_SUC_PLANS(Scope.PLAN_NAMESPACES, "get watch", "upgrade.cattle.io", "plans"),
    PATCH_SUC_PLAN_STATUS(Scope.PLAN_NAMESPACES, "patch", "upgrade.cattle.io", "plans/status");

    /** Where a rule applies. */
    enum Scope {
        CLUSTER,
        KUBE_SYSTEM,
        KUBE_NODE_LEASE,
        DEFAULT,
        JOB_NAMESPACES,
        PLAN_NAMESPACES;

        /** Returns the namespaces of this scope. The empty string stands for the whole cluster. */
        List<String> namespaces(List<String> jobNamespaces, List<String> planNamespaces) {
            return switch (this) {
                case CLUSTER -> List.of("");
                case KUBE_SYSTEM -> List.of("kube-system");
                case KUBE_NODE_LEASE -> List.of("kube-node-lease");
                case DEFAULT -> List.of("default");
                case JOB_NAMESPACES -> jobNamespaces;
                case PLAN_NAMESPACES -> planNamespaces;
            };
        }
    }

    /** When the manifest and the chart grant a rule. */
    enum Granted {
        ALWAYS,
        TO_SURGE,
        TO_DELETE_PODS,
        TO_CHECK_PASSWORDS,
        TO_REPAIR_PASSWORDS,
        NEVER
    }

    final Granted granted;
    final Scope scope;
    private final String verbs;
    private final String group;
    private final String resources;
    private final String resourceName;

    RbacRule(Scope scope, String verbs, String group, String resources) {
        this(Granted.ALWAYS, scope, verbs, group, resources, "");
    }

    /** Verbs and resources are separated by spaces. A resource that starts with a slash is a non-resource URL. */
    RbacRule(Granted granted, Scope scope, String verbs, String group, String resources, String resourceName) {
        this.granted = granted;
        this.scope = scope;
        this.verbs = verbs;
        this.group = group;
        this.resources = resources;
        this.resourceName = resourceName;
    }

    /** Returns what a drain needs to start a replacement before it evicts a pod. */
    public static List<Permission> toSurge() {
        return Stream.of(values())
                .filter(rule -> rule.granted == Granted.TO_SURGE)
                .flatMap(rule -> rule.permissions("").stream())
                .toList();
    }

    /** Expands the rule into single permissions, for a rollout whose Jobs run in the given namespace. */
    public List<Permission> permissions(String jobNamespace) {
        String namespace =
                scope.namespaces(List.of(jobNamespace), List.of(jobNamespace)).getFirst();
        return Stream.of(resources.split(" "))
                .flatMap(resource -> Stream.of(verbs.split(" "))
                        .map(verb -> new Permission(verb, group, resource, namespace, resourceName)))
                .toList();
    }

    PolicyRule toPolicyRule() {
        PolicyRuleBuilder rule = new PolicyRuleBuilder().withVerbs(verbs.split(" "));
        if (resources.startsWith("/")) {
            return rule.withNonResourceURLs(resources).build();
        }
        return rule.withApiGroups(group)
                .withResources(resources.split(" "))
                .withResourceNames(resourceName.isEmpty() ? List.of() : List.of(resourceName))
                .build();
    }
}
