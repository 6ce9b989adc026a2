package dev.slipway.contracts.fleet;

import java.util.List;

/**
 * A flag or a feature gate that a node passes to one of its components, as with {@code kubelet-arg}. Its value is left out, because it may be a secret.
 *
 * @param component such as {@code kubelet}, {@code kube-apiserver} or {@code etcd}
 * @param name without leading dashes
 */
public record ComponentOption(String component, String name, boolean featureGate) {
    public static final List<String> COMPONENTS =
            List.of("kubelet", "kube-proxy", "kube-apiserver", "kube-scheduler", "kube-controller-manager", "etcd");

    /** Returns {@code COMPONENT:NAME}. */
    public String qualifiedName() {
        return component + ":" + name;
    }
}
