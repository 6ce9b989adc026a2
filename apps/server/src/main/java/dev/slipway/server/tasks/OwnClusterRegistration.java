package dev.slipway.server.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.formats.yaml.SourceText;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Registers the cluster that this pod runs in, and again whenever the kubelet rotates the ServiceAccount token. */
public final class OwnClusterRegistration implements ServeTask {
    private static final Duration RETRY = Duration.ofSeconds(10);

    private final String name;
    private final Path folder;
    private final @Nullable PolicyPatch policy;
    private final String server;
    private String registered = "";
    private Instant notBefore = Instant.MIN;

    public OwnClusterRegistration(
            String name, Path folder, @Nullable PolicyPatch policy, Map<String, String> environment) {
        this.name = name;
        this.folder = folder;
        this.policy = policy;
        String host = variable(environment, "KUBERNETES_SERVICE_HOST")
                .orElseThrow(
                        () -> Failure.badInput("--in-cluster is for a pod, and KUBERNETES_SERVICE_HOST is not set"));
        server = "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + variable(environment, "KUBERNETES_SERVICE_PORT").orElse("443");
        kubeconfig();
    }

    @Override
    public String reason() {
        return "slipway serve manages the cluster that it runs in";
    }

    @Override
    public List<Message> run(GatewayClient gateway, Instant now) {
        if (now.isBefore(notBefore)) {
            return List.of();
        }
        try {
            String kubeconfig = kubeconfig();
            if (!kubeconfig.equals(registered)) {
                // The policy is sent only the first time, so that a token rotation does not undo a later `slipway
                // cluster set`.
                gateway.add(new AddClusterRequest(name, kubeconfig, Map.of(), registered.isEmpty() ? policy : null));
                registered = kubeconfig;
            }
            return List.of(Message.info("Managing " + server + " as " + name));
        } catch (Failure failure) {
            notBefore = now.plus(RETRY);
            return List.of(Message.error("cannot add " + name, failure));
        }
    }

    private String kubeconfig() {
        return Json.MAPPER.writeValueAsString(Map.of(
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
                                "certificate-authority-data",
                                Base64.getEncoder()
                                        .encodeToString(read("ca.crt").getBytes(UTF_8))))),
                "users",
                List.of(Map.of(
                        "name", name, "user", Map.of("token", read("token").strip())))));
    }

    private String read(String file) {
        return Failure.checked(() -> SourceText.read(folder.resolve(file)).text());
    }

    private static Optional<String> variable(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }
}
