package dev.slipway.kubernetes.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.net.httpserver.HttpServer;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.kubernetes.client.ClusterException.Kind;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.protocol.state.ClusterCredentials;
import dev.slipway.runtime.crypto.Cipher;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests against a loopback server that always sends the same response. */
class ClusterApiTest {
    private final ClusterClients clients = new ClusterClients(false, Map.of());
    private final AtomicInteger requests = new AtomicInteger();
    private HttpServer server;

    @AfterEach
    void stop() {
        clients.close();
        if (server != null) {
            server.stop(0);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "401, UNAUTHORIZED, CREDENTIALS_REFUSED, 1",
        "403, FORBIDDEN, PERMISSION_MISSING, 1",
        "404, NOT_FOUND, API_ERROR, 1",
        "409, CONFLICT, API_ERROR, 1",
        "422, REJECTED, API_ERROR, 1",
        "429, THROTTLED, API_ERROR, 3",
        "500, SERVER_ERROR, API_ERROR, 3",
        "503, UNREACHABLE, CLUSTER_UNREACHABLE, 3"
    })
    void aReadIsRetriedOnlyIfItsFailureIsTransient(int code, Kind kind, ReasonCode reason, int tries)
            throws IOException {
        ClusterApi api = answering(code, status(code));

        ClusterException failure = failureOf(() -> listNodes(api));

        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure.reason().code()).isEqualTo(reason);
        assertThat(requests).hasValue(tries);
    }

    @Test
    void aRefusedEvictionComesStraightBackWithItsCause() throws IOException {
        ClusterApi api = answering(429, status(429));
        var eviction = new EvictionBuilder()
                .withNewMetadata()
                .withName("web")
                .withNamespace("shop")
                .endMetadata()
                .build();

        ClusterException failure = failureOf(() -> api.write(
                "create",
                "pods/eviction",
                client -> client.raw("/api/v1/namespaces/shop/pods/web/eviction", "POST", eviction)));

        assertThat(failure.status().getDetails().getCauses().getFirst().getReason())
                .isEqualTo("DisruptionBudget");
        assertThat(failure).hasMessage("could not create pods/eviction (HTTP 429): not now");
        assertThat(requests).hasValue(1);
    }

    @Test
    void bestEffortCallsAreNotRetriedAndLeaveTheBreakerClosed() throws IOException {
        ClusterApi api = answering(503, "");

        for (int call = 0; call < 10; call++) {
            failureOf(() ->
                    api.bestEffort("list", "nodes", client -> client.nodes().list()));
        }

        assertThat(requests).hasValue(10);
        assertThat(api.breakerState()).isEqualTo(CircuitBreaker.State.CLOSED);
    }

    @Test
    void anOpenBreakerSendsNothingAndGivesTheSameReason() throws IOException {
        ClusterApi api = answering(503, "");
        Set<Reason> reasons = new HashSet<>();

        await().pollInterval(Duration.ofMillis(10)).until(() -> {
            int before = requests.get();
            reasons.add(failureOf(() ->
                            api.write("list", "nodes", client -> client.nodes().list()))
                    .reason());
            return requests.get() == before;
        });

        assertThat(reasons).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 302, 400, 404})
    void theErrorPageOfAnotherServerIsNotQuoted(int code) throws IOException {
        ClusterApi api = answering(code, "<html>private page</html>");

        assertThat(failureOf(api::clusterId).reason().code()).isEqualTo(ReasonCode.API_ERROR);
        assertThat(failureOf(api::clusterId)).hasMessageNotContaining("private");
    }

    @Test
    void aDeadServerIsNamed() throws IOException {
        ClusterApi api = answering(200, "");
        server.stop(0);

        assertThat(failureOf(api::clusterId))
                .hasMessage("cannot reach the API server at " + address() + ": the connection was refused");
    }

    @Test
    void aConnectionLastsAsLongAsItsCredentials() throws IOException {
        answering(200, "{\"apiVersion\":\"v1\",\"kind\":\"Namespace\",\"metadata\":{\"uid\":\"id\"}}");
        var cipher = new Cipher(Cipher.newKey());
        var credentials =
                new ClusterCredentials("id", cipher.encrypt(kubeconfig().toJson(), "id"));
        var connection = new ClusterConnection(clients, cipher);

        ClusterApi api = connection.update(credentials).orElseThrow();

        assertThat(api.clusterId()).isEqualTo("id");
        assertThat(connection.update(credentials)).containsSame(api);
        assertThat(connection.update(null)).isEmpty();
        assertThat(failureOf(api::clusterId)).hasMessageEndingWith("has been closed");
    }

    @Test
    void aConnectionOutlastsTheRotationOfItsKey() throws IOException {
        answering(200, "{}");
        String old = Cipher.newKey();
        var cipher = new Cipher(Cipher.newKey(), List.of(old));
        String text = kubeconfig().toJson();
        try (var connection = new ClusterConnection(clients, cipher)) {
            ClusterApi api = connection
                    .update(new ClusterCredentials("id", new Cipher(old).encrypt(text, "id")))
                    .orElseThrow();

            assertThat(connection.update(new ClusterCredentials("id", cipher.encrypt(text, "id"))))
                    .containsSame(api);
            assertThat(connection.update(new ClusterCredentials("id", new Cipher(old).encrypt(text + " ", "id"))))
                    .get()
                    .isNotSameAs(api);
        }
    }

    @Test
    void credentialsUnderAnotherKeyFailEveryCallAndInformer() {
        var foreign = new ClusterCredentials("id", new Cipher(Cipher.newKey()).encrypt("", "id"));

        ClusterApi api = new ClusterConnection(clients, new Cipher(Cipher.newKey()))
                .update(foreign)
                .orElseThrow();

        try (var informer = api.inform("nodes", KubernetesClient::nodes, () -> {})) {
            assertThat(failureOf(api::clusterId)).hasMessageContaining("another key");
            await().until(() -> informer.state() instanceof Informer.Down down
                    && down.cause().kind() == Kind.UNAUTHORIZED);
        }
    }

    private static void listNodes(ClusterApi api) {
        api.read("list", "nodes", client -> client.nodes().list());
    }

    private static ClusterException failureOf(Runnable call) {
        return assertThrows(ClusterException.class, call::run);
    }

    private static String status(int code) {
        return """
                {"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "message": "not now",
                 "details": {"causes": [{"reason": "DisruptionBudget"}]}}""".formatted(code);
    }

    private ClusterApi answering(int code, String body) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.incrementAndGet();
                exchange.getResponseHeaders().add("Retry-After", "10");
                exchange.sendResponseHeaders(code, 0);
                exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
            }
        });
        server.start();
        return clients.connect(kubeconfig());
    }

    private String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private Kubeconfig kubeconfig() {
        return Kubeconfig.parse("""
                current-context: c
                contexts: [{name: c, context: {cluster: c}}]
                clusters: [{name: c, cluster: {server: '%s'}}]
                """.formatted(address()), null);
    }
}
