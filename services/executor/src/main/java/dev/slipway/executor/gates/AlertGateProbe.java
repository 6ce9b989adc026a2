package dev.slipway.executor.gates;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.spec.AlertGate;
import dev.slipway.executor.readers.ObjectJson;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Reads the alert gate from Prometheus. It queries the series {@code ALERTS}, which also works through a query
 * frontend.
 */
public final class AlertGateProbe implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(6);
    private static final int MAX_BYTES = 8 << 20;
    private static final String QUERY = "/api/v1/query?query=ALERTS";
    private static final String RULES = "/api/v1/rules?type=alert&exclude_alerts=true";
    private static final String RUNTIME = "/api/v1/status/runtimeinfo";
    private static final String CHECK_URL = "check the URL, and that Prometheus can be reached from where Slipway runs";

    private final AlertSettings settings;
    private @Nullable HttpClient http;

    public AlertGateProbe(AlertSettings settings) {
        this.settings = settings;
    }

    Optional<Reason> objection(AlertGate gate) {
        String base = gate.url().replaceFirst("/+$", "");
        JsonNode answer = get(base, QUERY);
        // Thanos and similar frontends use a warning to say that part of the data is missing.
        if (!ObjectJson.text(answer, "/status").equals("success")
                || !ObjectJson.at(answer, "/data/result").isArray()
                || !answer.path("warnings").isEmpty()) {
            throw new GateSourceException(gate.url() + " returned an incomplete query result", CHECK_URL);
        }
        List<Map<String, String>> alerts = ObjectJson.each(answer, "/data/result")
                .map(series -> ObjectJson.strings(series, "/metric"))
                .toList();
        AlertVerdict verdict = new AlertVerdict(gate, base, alerts);
        return verdict.firing().or(() -> verdict.unproven(get(base, RULES), get(base, RUNTIME), Instant.now()));
    }

    @Override
    public synchronized void close() {
        if (http != null) {
            http.shutdownNow();
        }
    }

    /**
     * Follows no redirect, and quotes nothing from the response, which may come from another kind of server. A frontend
     * may serve only queries, so a client error on any other path reads as an empty response.
     */
    private JsonNode get(String base, String path) {
        try {
            URI url = URI.create(base + path);
            requireAllowed(url.getRawAuthority());
            Optional<AlertCredential> credential = settings.credentialFor(url);
            HttpRequest.Builder request = HttpRequest.newBuilder(url).header("User-Agent", "slipway");
            credential.ifPresent(own -> request.header("Authorization", own.authorization()));
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            CompletableFuture<HttpResponse<Void>> exchange = client().sendAsync(
                            request.build(),
                            HttpResponse.BodyHandlers.ofByteArrayConsumer(
                                    part -> part.ifPresent(bytes -> append(body, bytes))));
            int status = await(exchange).statusCode();
            if (status >= 400 && status < 500 && !path.equals(QUERY)) {
                return Json.MAPPER.missingNode();
            }
            if (status == 401 || status == 403) {
                throw refused(base, status, credential.isPresent());
            }
            if (status != 200) {
                throw new GateSourceException(base + " answered HTTP " + status, CHECK_URL);
            }
            return Json.MAPPER.readTree(body.toByteArray());
        } catch (IllegalArgumentException e) {
            throw new GateSourceException(base + " is no URL", CHECK_URL);
        } catch (JacksonException e) {
            throw new GateSourceException("what answers at " + base + " is not Prometheus", CHECK_URL);
        } catch (ExecutionException | TimeoutException e) {
            throw e.getCause() instanceof GateSourceException tooLong
                    ? tooLong
                    : new GateSourceException(
                            base + (e instanceof TimeoutException ? " does not answer" : " cannot be reached"),
                            CHECK_URL);
        }
    }

    private static GateSourceException refused(String base, int status, boolean sentCredentials) {
        return new GateSourceException(
                base + " answered HTTP " + status
                        + (sentCredentials
                                ? ", and refused Slipway's credentials"
                                : ", and Slipway has no credentials for it"),
                "have this installation's operator " + (sentCredentials ? "check its entry in" : "add an entry to")
                        + " the executor's setting " + AlertCredential.SETTING
                        + ", with this url and a token-file, or a user and a password-file");
    }

    /** The request's own timeout would cover only the headers, not the body. */
    private static <T> T await(CompletableFuture<T> exchange) throws ExecutionException, TimeoutException {
        try {
            return exchange.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the worker was stopped");
        } finally {
            exchange.cancel(true);
        }
    }

    private static void append(ByteArrayOutputStream body, byte[] bytes) {
        if (body.size() + bytes.length > MAX_BYTES) {
            throw new GateSourceException("the answer has more than " + (MAX_BYTES >> 20) + " MiB", CHECK_URL);
        }
        body.writeBytes(bytes);
    }

    private void requireAllowed(String place) {
        if (settings.allowedHosts().stream()
                .noneMatch(allowed -> allowed.equals("*") || allowed.equalsIgnoreCase(place))) {
            throw new GateSourceException(
                    "this installation does not ask " + place + " for alerts",
                    "its operator can allow that with `slipway serve --allow-alert-host " + place
                            + "`, or the setting slipway.alerts.allowed-hosts");
        }
    }

    private synchronized HttpClient client() {
        if (http == null) {
            http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        }
        return http;
    }
}
