package dev.slipway.server.tasks;

import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.server.gitops.PodAccount;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Registers the cluster that this pod runs in, and again whenever the kubelet rotates the ServiceAccount token. */
public final class OwnClusterRegistration implements ServeTask {
    private static final Duration RETRY = Duration.ofSeconds(10);

    private final String name;
    private final Path folder;
    private final @Nullable PolicyPatch policy;
    private final Map<String, String> environment;
    private final String server;
    private String registered = "";
    private Instant notBefore = Instant.MIN;

    public OwnClusterRegistration(
            String name, Path folder, @Nullable PolicyPatch policy, Map<String, String> environment) {
        this.name = name;
        this.folder = folder;
        this.policy = policy;
        this.environment = environment;
        server = kubeconfig().server();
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
            String kubeconfig = kubeconfig().toJson();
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

    private Kubeconfig kubeconfig() {
        return PodAccount.credentials(name, folder, environment);
    }
}
