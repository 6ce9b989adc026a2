package dev.slipway.acceptance.preflight;

/** Builds manifests of the objects that the preflight checks look for. */
public final class TestManifests {
    private TestManifests() {}

    /** A Deployment whose pods prefer this node. {@code more} holds extra fields of the pod spec. */
    public static String deployment(String name, int replicas, String node, String annotations, String more) {
        return """
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: %1$s, namespace: default}
            spec:
              replicas: %2$d
              selector: {matchLabels: {app: %1$s}}
              template:
                metadata: {labels: {app: %1$s}, annotations: {%4$s}}
                spec: {
                  containers: [{name: main, image: example/app}],
                  affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
                    {weight: 100, preference: {matchFields: [{key: metadata.name, operator: In, values: [%3$s]}]}}]}},
                  topologySpreadConstraints: [{topologyKey: kubernetes.io/os, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}],
                  %5$s }
            """.formatted(name, replicas, node, annotations, more);
    }

    static String pinned(String name, int replicas, String node) {
        return deployment(name, replicas, node, "", "nodeSelector: {kubernetes.io/hostname: " + node + "}");
    }

    public static String pdb(String name, String app, String limit) {
        return """
            ---
            apiVersion: policy/v1
            kind: PodDisruptionBudget
            metadata: {name: %s, namespace: default}
            spec: {selector: {matchLabels: {app: %s}}, %s}
            """.formatted(name, app, limit);
    }

    static String longhornVolume(String claim) {
        return localVolume(claim, "worker-1, worker-2")
                .replace("local: {path: /data}", "csi: {driver: driver.longhorn.io, volumeHandle: " + claim + "}");
    }

    static String localVolume(String claim, String node) {
        return """
            ---
            apiVersion: v1
            kind: PersistentVolume
            metadata: {name: %1$s}
            spec:
              capacity: {storage: 1Gi}
              accessModes: [ReadWriteOnce]
              local: {path: /data}
              claimRef: {namespace: default, name: %1$s}
              nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%2$s]}]}]}}
            """.formatted(claim, node);
    }

    /**
     * A Longhorn instance manager pod with its PodDisruptionBudget. The garbage collector does not know its owner's
     * kind.
     */
    static String instanceManager(String node) {
        return """
            ---
            apiVersion: v1
            kind: Pod
            metadata:
              name: instance-manager
              namespace: default
              labels: {app: manager, longhorn.io/component: instance-manager}
              ownerReferences: [{apiVersion: longhorn.io/v1beta2, kind: InstanceManager, name: one, uid: "1", controller: true}]
            spec: {nodeName: %s, containers: [{name: main, image: example/manager}]}
            ---
            apiVersion: policy/v1
            kind: PodDisruptionBudget
            metadata: {name: instance-manager, namespace: default}
            spec: {minAvailable: 1, selector: {matchLabels: {longhorn.io/component: instance-manager}}}
            """.formatted(node);
    }

    /** A pod whose owner has no scale subresource, and has a kind that the garbage collector does not know. */
    public static String operatorsPod(String name, String node, String finalizers) {
        return """
            ---
            apiVersion: v1
            kind: Pod
            metadata:
              name: %1$s
              namespace: default
              labels: {app: %1$s}
              finalizers: [%3$s]
              ownerReferences: [{apiVersion: example.com/v1, kind: Runner, name: %1$s, uid: "1", controller: true}]
            spec: {nodeName: %2$s, containers: [{name: main, image: example/app}]}
            """.formatted(name, node, finalizers);
    }

    /** A virtual machine's pod. Its owner reference has an API version that the garbage collector cannot resolve. */
    public static String virtLauncher(String name, String node) {
        return operatorsPod(name, node, "")
                .replace("example.com/v1, kind: Runner", "kubevirt.io/v0, kind: VirtualMachineInstance");
    }

    /** A virtual machine with the cluster's eviction strategy, LiveMigrate. */
    static String virtualMachine(String name, String node, boolean migratable) {
        return virtLauncher(name, node) + """
            ---
            apiVersion: kubevirt.io/v1
            kind: KubeVirt
            metadata: {name: kubevirt, namespace: default}
            spec: {configuration: {evictionStrategy: LiveMigrate}}
            ---
            apiVersion: kubevirt.io/v1
            kind: VirtualMachineInstance
            metadata: {name: %s, namespace: default}
            status: {conditions: [{type: LiveMigratable, status: "%s"}]}
            """.formatted(name, migratable ? "True" : "False");
    }

    /** Stands in for a webhook that fails closed, and whose only pod the node's drain has evicted. */
    static String noJobPodWhileCordoned(String node) {
        return """
            ---
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicy
            metadata: {name: in-service}
            spec:
              paramKind: {apiVersion: v1, kind: Node}
              matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
              validations: [{expression: "!has(object.spec.hostPID) || !has(params.spec.unschedulable)", message: the policy engine is down}]
            ---
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicyBinding
            metadata: {name: in-service}
            spec: {policyName: in-service, validationActions: [Deny], paramRef: {name: %s, parameterNotFoundAction: Allow}}
            """.formatted(node);
    }

    static String longhorn(String kind, String name, String fields) {
        return "---\n{apiVersion: longhorn.io/v1beta2, kind: %s, metadata: {name: %s, namespace: default}, %s}\n"
                .formatted(kind, name, fields);
    }

    static String plan(String name, String image, String labels, String applying) {
        return """
            ---
            apiVersion: upgrade.cattle.io/v1
            kind: Plan
            metadata: {name: %s, namespace: default, labels: {%s}}
            spec: {upgrade: {image: %s}}
            status: {applying: [%s]}
            """.formatted(name, labels, image, applying);
    }

    /** A pod that is never scheduled, so it blocks no drain. */
    static String idlePod(String namespace, String name, String labels) {
        return "---\n{apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: %s, labels: {%s}}, spec: {schedulingGates: [{name: never}], containers: [{name: main, image: example/app}]}}\n"
                .formatted(namespace, name, labels);
    }

    static String kured(String lock) {
        return """
            ---
            apiVersion: apps/v1
            kind: DaemonSet
            metadata: {name: kured, namespace: default, annotations: {%s}}
            spec:
              selector: {matchLabels: {app: kured}}
              template:
                metadata: {labels: {app: kured}}
                spec: {containers: [{name: kured, image: "example/kured:1.20.0"}]}
            """.formatted(lock.isEmpty() ? "" : "weave.works/kured-node-lock: '{\"nodeID\": \"" + lock + "\"}'");
    }
}
