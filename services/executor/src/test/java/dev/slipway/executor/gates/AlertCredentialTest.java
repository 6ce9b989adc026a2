package dev.slipway.executor.gates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.slipway.contracts.spec.AlertGate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class AlertCredentialTest {
    @TempDir
    Path folder;

    private final List<String> received = new CopyOnWriteArrayList<>();
    private HttpServer prometheus;
    private String url;
    private volatile int status = 401;

    @BeforeEach
    void start() throws IOException {
        prometheus = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        url = "http://127.0.0.1:" + prometheus.getAddress().getPort();
        prometheus.createContext("/", exchange -> {
            try (exchange) {
                received.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
                exchange.getResponseHeaders().add("Location", url + "/elsewhere");
                exchange.sendResponseHeaders(status, -1);
            }
        });
        prometheus.start();
    }

    @AfterEach
    void stop() {
        prometheus.stop(0);
    }

    @ParameterizedTest
    @CsvSource({
        "https://prom.example/a/api, true",
        "https://PROM.example:443/a/b/api, true",
        "https://prom.example/ab/api, false",
        "https://prom.example/api, false",
        "https://prom.example/a/../b/api, false",
        "http://prom.example/a/api, false",
        "https://prom.example:8443/a/api, false",
        "https://prom.example.test/a/api, false"
    })
    void coversOnlyItsOriginAndWholeSegmentsOfItsPath(URI other, boolean covered) {
        assertThat(new AlertCredential("https://prom.example/a/", "file", null, null).covers(other))
                .isEqualTo(covered);
    }

    @Test
    void theLongestPathWinsAndTheFileIsReadEachTime() throws IOException {
        AlertCredential[] all = {
            new AlertCredential(url, file("token", "one\n"), null, null),
            new AlertCredential(url + "/a", null, "ada", file("password", "s3 cret\n"))
        };
        ask("", all);
        file("token", "two");
        ask("/b", all);
        GateSourceException refusal = ask("/a", all);
        assertThat(received).containsExactly("Bearer one", "Bearer two", "Basic YWRhOnMzIGNyZXQ=");
        assertThat(refusal).hasMessage(url + "/a answered HTTP 401, and refused Slipway's credentials");
    }

    @Test
    void anotherPathGetsNoneAndTheRefusalSaysHowToGiveThem() throws IOException {
        GateSourceException refusal = ask("/b", new AlertCredential(url + "/a", file("token", "one"), null, null));
        assertThat(received).containsExactly("null");
        assertThat(refusal.remedy()).contains("add an entry", "slipway.alerts.credentials");
    }

    @Test
    void aRedirectIsNotFollowed() throws IOException {
        status = 307;
        ask("", new AlertCredential(url, file("token", "one"), null, null));
        assertThat(received).hasSize(1);
    }

    @Test
    void anUnusableFileSendsNothingAndIsNotQuoted() throws IOException {
        assertThat(ask("", new AlertCredential(url, file("token", "top\nsecret"), null, null)))
                .hasMessage("the token file for " + url + " does not hold one token");
        assertThat(ask(
                        "",
                        new AlertCredential(
                                url, null, "ada", folder.resolve("missing").toString())))
                .hasMessage("the password file for " + url + " cannot be read");
        assertThat(received).isEmpty();
    }

    @Test
    void theSettingsBindAndNeedOneKindOfCredential() {
        Map<String, String> settings = new HashMap<>(Map.of(
                "slipway.alerts.credentials[0].url", url, "slipway.alerts.credentials[0].token-file", "/run/token"));
        Supplier<AlertSettings> bound = () -> new Binder(new MapConfigurationPropertySource(settings))
                .bindOrCreate("slipway.alerts", AlertSettings.class);
        assertThat(bound.get().credentials()).containsExactly(new AlertCredential(url, "/run/token", null, null));
        settings.put("slipway.alerts.credentials[0].user", "ada");
        assertThatThrownBy(bound::get)
                .rootCause()
                .hasMessageContaining("either a token-file, or a user and a password-file");
    }

    private String file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content).toString();
    }

    private GateSourceException ask(String path, AlertCredential... credentials) {
        try (AlertGateProbe probe = new AlertGateProbe(new AlertSettings(List.of("*"), List.of(credentials)))) {
            return Assertions.catchThrowableOfType(
                    GateSourceException.class, () -> probe.objection(new AlertGate(url + path, null, null)));
        }
    }
}
