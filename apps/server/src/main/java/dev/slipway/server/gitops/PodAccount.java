package dev.slipway.server.gitops;

import dev.slipway.client.Failure;
import dev.slipway.contracts.Json;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The ServiceAccount of the pod that this process runs in. */
public final class PodAccount {
    private PodAccount() {}

    /** Returns a kubeconfig that names the account's files, so that a token which the kubelet has rotated is read again. */
    public static Kubeconfig kubeconfig(String name, Path folder, Map<String, String> environment) {
        return read(name, folder, environment).files;
    }

    /** Returns a kubeconfig that holds the account's current token. */
    public static Kubeconfig credentials(String name, Path folder, Map<String, String> environment) {
        return read(name, folder, environment).content;
    }

    private record Account(Kubeconfig files, Kubeconfig content) {}

    /** The files are always read, so that a missing one is reported before anything is started. */
    private static Account read(String name, Path folder, Map<String, String> environment) {
        String host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "").strip();
        String port = environment.getOrDefault("KUBERNETES_SERVICE_PORT", "").strip();
        if (host.isEmpty()) {
            throw Failure.badInput("this is for a pod, and KUBERNETES_SERVICE_HOST is not set");
        }
        String server =
                "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + (port.isEmpty() ? "443" : port);
        try {
            Kubeconfig kubeconfig = Kubeconfig.parse(
                    Json.MAPPER.writeValueAsString(Map.of(
                            "current-context",
                            name,
                            "contexts",
                            List.of(Map.of("name", name, "context", Map.of("cluster", name, "user", name))),
                            "clusters",
                            List.of(Map.of(
                                    "name",
                                    name,
                                    "cluster",
                                    Map.of(
                                            "server",
                                            server,
                                            "certificate-authority",
                                            folder.resolve("ca.crt").toString()))),
                            "users",
                            List.of(Map.of(
                                    "name",
                                    name,
                                    "user",
                                    Map.of("tokenFile", folder.resolve("token").toString()))))),
                    null);
            return new Account(kubeconfig, kubeconfig.flatten());
        } catch (KubeconfigException e) {
            throw Failure.badInput("the pod's service account cannot be used: " + e.problem());
        }
    }
}
