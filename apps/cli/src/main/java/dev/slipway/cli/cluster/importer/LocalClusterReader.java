package dev.slipway.cli.cluster.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cli.connection.DirectCluster;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.Failure;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterClients;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.client.TokenRequests;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import dev.slipway.kubernetes.mapping.NodeMapper;
import dev.slipway.kubernetes.rbac.AccessManifest;
import dev.slipway.server.ServiceLog;
import io.fabric8.kubernetes.api.model.Secret;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads clusters directly from the CLI, using the user's own files and credential plugins. It writes nothing. */
public final class LocalClusterReader implements AutoCloseable {
    /** Kubernetes fills in the token Secret shortly after the manifest is applied. */
    private static final RetryConfig UNTIL_FILLED = RetryConfig.<Optional<String>>custom()
            .maxAttempts(20)
            .waitDuration(Duration.ofMillis(250))
            .retryOnResult(Optional::isEmpty)
            .retryOnException(unused -> false)
            .build();

    private final ClusterClients clients;

    public LocalClusterReader(Shell shell) {
        DirectCluster.showPluginPrompts(shell);
        ServiceLog.discard();
        clients = new ClusterClients(true);
    }

    /** A cluster's id and its Nodes. */
    public record ClusterIdentity(String id, List<Node> nodes) {}

    /** Throws a {@link Failure} unless the credentials can read both the cluster's id and its Nodes. */
    public ClusterIdentity identify(Kubeconfig kubeconfig) {
        return query(kubeconfig, api -> {
            String id = api.clusterId();
            return new ClusterIdentity(
                    id,
                    api.read("list", "nodes", client -> client.nodes().list()).getItems().stream()
                            .map(node -> NodeMapper.of(id, node))
                            .toList());
        });
    }

    /** Returns a kubeconfig for the same cluster that logs in as the ServiceAccount from Slipway's manifest. */
    public Kubeconfig asAccount(Kubeconfig administrator, String account) {
        return administrator.withToken(query(
                administrator, api -> shortLivedToken(api, account).orElseGet(() -> awaitSecretToken(api, account))));
    }

    /** Someone who may read only the token's Secret, and not the ServiceAccount, still gets that token. */
    private static Optional<String> shortLivedToken(ClusterApi api, String account) {
        try {
            return TokenRequests.issue(api, account);
        } catch (ClusterException e) {
            if (e.kind() == ClusterException.Kind.FORBIDDEN
                    && !e.reason().message().contains(TokenRequests.RESOURCE)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static String awaitSecretToken(ClusterApi api, String account) {
        String secret = AccessManifest.secretOf(account);
        return Retry.of(secret, UNTIL_FILLED)
                .executeSupplier(() -> token(api, account))
                .orElseThrow(() -> Failure.unavailable(
                                "Kubernetes has put no token in the Secret " + AccessManifest.NAMESPACE + "/" + secret)
                        .withRemedy("check that kube-controller-manager is running"));
    }

    @Override
    public void close() {
        clients.close();
    }

    private static Optional<String> token(ClusterApi api, String account) {
        String name = AccessManifest.secretOf(account);
        Secret secret = api.<@Nullable Secret>read(
                "get",
                "secrets",
                client -> client.secrets()
                        .inNamespace(AccessManifest.NAMESPACE)
                        .withName(name)
                        .get());
        if (secret == null) {
            String flag = account.equals(AccessManifest.DEFAULT_ACCOUNT) ? "" : " --account " + account;
            throw Failure.badInput("the cluster has no Secret " + AccessManifest.NAMESPACE + "/" + name)
                    .withRemedy("run `slipway cluster manifest" + flag + " | kubectl apply -f -` first");
        }
        return Optional.ofNullable(secret.getData())
                .map(data -> data.get("token"))
                .map(token -> new String(Base64.getDecoder().decode(token), UTF_8));
    }

    private <T> T query(Kubeconfig kubeconfig, Function<ClusterApi, T> call) {
        try (ClusterApi api = clients.connect(kubeconfig)) {
            return call.apply(api);
        } catch (KubeconfigException e) {
            throw Failure.badInput(e.problem());
        } catch (ClusterException e) {
            throw Failure.of(e.reason());
        }
    }
}
