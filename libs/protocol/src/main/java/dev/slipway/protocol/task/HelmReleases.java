package dev.slipway.protocol.task;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Helm releases that depend on the version of Kubernetes. It holds none of their values.
 *
 * @param everywhere whether every release was read, and not only those in {@code kube-system}
 */
public record HelmReleases(boolean everywhere, List<Release> releases) {

    /**
     * The latest deployed revision of a release.
     *
     * @param chart its name and version
     * @param kubeVersion the range that its chart allows
     * @param apis the alpha and beta APIs in its stored manifest, each as {@code GROUP/VERSION/KIND}
     */
    public record Release(
            String namespace,
            String name,
            String chart,
            @Nullable String kubeVersion,
            List<String> apis) {}
}
