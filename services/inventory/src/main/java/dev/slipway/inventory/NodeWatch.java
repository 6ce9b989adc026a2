package dev.slipway.inventory;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.inventory.cluster.NodeWatchState;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterConnection;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.client.Informer;
import dev.slipway.kubernetes.client.ServerNode;
import dev.slipway.kubernetes.client.TokenRequests;
import dev.slipway.kubernetes.mapping.NodeMapper;
import dev.slipway.protocol.state.ClusterCredentials;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Watches one cluster's Nodes, using the credentials that it was last given. */
final class NodeWatch implements AutoCloseable {
    private static final Reason NO_CREDENTIALS = Reason.of(
                    ReasonCode.CREDENTIALS_REFUSED, "no credentials are stored for the cluster")
            .withRemedy("add the cluster again");

    private record Watched(Node facts, Optional<ServerNode> server) {}

    private final ClusterConnection connection;
    private final Runnable onChange;
    private final CountDownLatch firstResult = new CountDownLatch(1);
    private @Nullable ClusterApi watchedWith;
    private @Nullable Informer<Watched> informer;
    private List<ServerNode> servers = List.of();
    private List<String> alternates = List.of();

    NodeWatch(ClusterConnection connection, Runnable onChange) {
        this.connection = connection;
        this.onChange = onChange;
    }

    /** Returns the current state without waiting. */
    NodeWatchState currentState(@Nullable ClusterCredentials credentials) {
        follow(credentials);
        if (credentials == null || informer == null) {
            return new NodeWatchState.Lost(NO_CREDENTIALS);
        }
        return switch (informer.state()) {
            case Informer.Connecting() -> new NodeWatchState.Pending();
            case Informer.Down(ClusterException cause) -> new NodeWatchState.Lost(cause.reason());
            case Informer.Live() ->
                new NodeWatchState.Seen(
                        informer.items().stream().map(Watched::facts).toList());
        };
    }

    /**
     * Returns the credentials with the failover servers that the Nodes list now. While the watch is down, the old ones
     * stay.
     */
    ClusterCredentials withAlternates(ClusterCredentials credentials) {
        if (watchedWith == null || informer == null || !informer.isLive()) {
            return credentials;
        }
        List<ServerNode> listed =
                informer.items().stream().flatMap(node -> node.server.stream()).toList();
        if (!listed.equals(servers)) {
            servers = listed;
            alternates = watchedWith.serverAddresses(listed).alternates();
        }
        return new ClusterCredentials(credentials.clusterId(), credentials.kubeconfig(), alternates);
    }

    /** Asks for a new token over the watch's own connection, which may have failed over to another server. */
    Optional<String> requestToken(String account) {
        return TokenRequests.issue(requireNonNull(watchedWith), account);
    }

    /** Waits until the first list and watch have succeeded or failed, which tests the permission for both. */
    NodeWatchState awaitFirstResult(ClusterCredentials credentials, Instant deadline) {
        follow(credentials);
        try {
            long timeout = Duration.between(Instant.now(), deadline).toMillis();
            return firstResult.await(timeout, TimeUnit.MILLISECONDS)
                    ? currentState(credentials)
                    : new NodeWatchState.Pending();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new NodeWatchState.Pending();
        }
    }

    private void follow(@Nullable ClusterCredentials credentials) {
        ClusterApi api = connection.update(credentials).orElse(null);
        if (Objects.equals(api, watchedWith)) {
            return;
        }
        watchedWith = api;
        servers = List.of();
        alternates = List.of();
        informer = api == null || credentials == null
                ? null
                : api.informMapped(
                                credentials.clusterId(),
                                "nodes",
                                KubernetesClient::nodes,
                                node -> new Watched(NodeMapper.of(credentials.clusterId(), node), ServerNode.of(node)),
                                this::changed)
                        .expectingChangesWhile(node -> node.facts.hasOpenMark());
    }

    private void changed() {
        firstResult.countDown();
        onChange.run();
    }

    @Override
    public void close() {
        connection.close();
    }
}
