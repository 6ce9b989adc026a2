package dev.slipway.executor.readers;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A resource and its path in the Kubernetes API. */
public record ApiResource(String apiVersion, String plural) {
    public static final ApiResource NODES = new ApiResource("v1", "nodes");
    public static final ApiResource PODS = new ApiResource("v1", "pods");
    public static final ApiResource NAMESPACES = new ApiResource("v1", "namespaces");
    public static final ApiResource SECRETS = new ApiResource("v1", "secrets");
    public static final ApiResource VOLUMES = new ApiResource("v1", "persistentvolumes");

    public static final ApiResource DAEMON_SETS = new ApiResource("apps/v1", "daemonsets");
    public static final ApiResource JOBS = new ApiResource("batch/v1", "jobs");
    public static final ApiResource BUDGETS = new ApiResource("policy/v1", "poddisruptionbudgets");
    public static final ApiResource PLANS = new ApiResource("upgrade.cattle.io/v1", "plans");
    public static final ApiResource SNAPSHOT_FILES = new ApiResource("k3s.cattle.io/v1", "etcdsnapshotfiles");
    public static final ApiResource LONGHORN_VOLUMES = new ApiResource("longhorn.io/v1beta2", "volumes");
    public static final ApiResource LONGHORN_REPLICAS = new ApiResource("longhorn.io/v1beta2", "replicas");
    public static final ApiResource LONGHORN_SETTINGS = new ApiResource("longhorn.io/v1beta2", "settings");

    public static final ApiResource VM_INSTANCES = new ApiResource("kubevirt.io/v1", "virtualmachineinstances");
    public static final ApiResource KUBEVIRTS = new ApiResource("kubevirt.io/v1", "kubevirts");

    /** Returns the resource of a built-in workload kind, such as Deployment. */
    public static ApiResource ofWorkload(String kind) {
        return new ApiResource(
                kind.equals("ReplicationController") ? "v1" : "apps/v1", kind.toLowerCase(Locale.ROOT) + "s");
    }

    /** Returns the discovery path of the resource's group and version. */
    public String root() {
        return (apiVersion.contains("/") ? "/apis/" : "/api/") + apiVersion;
    }

    /** Returns the name as RBAC and kubectl spell it. */
    public String title() {
        int slash = apiVersion.indexOf('/');
        return slash < 0 ? plural : plural + "." + apiVersion.substring(0, slash);
    }

    String path(@Nullable String namespace) {
        return root() + (namespace == null ? "" : "/namespaces/" + namespace) + "/" + plural;
    }
}
