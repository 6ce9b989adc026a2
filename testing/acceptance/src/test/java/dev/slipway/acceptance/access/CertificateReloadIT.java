package dev.slipway.acceptance.access;

import static dev.slipway.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.client.TlsTrust;
import dev.slipway.contracts.Json;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.SlipwayCli;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Replaces the certificate of a running server as the kubelet does in a mounted Secret. */
class CertificateReloadIT {
    private final SlipwayCli slipway = new SlipwayCli();
    private final Path home = slipway.home();

    @AfterEach
    void stop() {
        slipway.close();
    }

    @Test
    void aRenewedCertificateIsServedAndAnUnusableOneIsRefused() throws Exception {
        TestCertificateAuthority first = issue("first", "-1d");
        mount("first");
        Files.createDirectory(home.resolve("watched"));
        slipway.set("SERVER_SSL_CERTIFICATE", home.resolve("tls/tls.crt").toString())
                .set(
                        "SERVER_SSL_CERTIFICATE_PRIVATE_KEY",
                        home.resolve("tls/tls.key").toString());
        RunningProgram serve =
                slipway.spawn("serve", "--port", "0", "-o", "json", "--data-dir", "~/data", "--watch", "~/watched");
        TestCertificateAuthority second = issue("second", "-1d");
        TestCertificateAuthority expired = issue("expired", "-100d");
        int port = URI.create(Json.MAPPER
                        .readTree(serve.awaitOutput("}").stdout())
                        .get("url")
                        .asString())
                .getPort();

        mount("expired");
        awaitRefusal("'CN=gateway' expired at");
        Files.copy(second.certificate(), expired.certificate(), StandardCopyOption.REPLACE_EXISTING);
        awaitRefusal("the private key does not belong to");
        Files.writeString(expired.key(), "not a key");
        awaitRefusal("cannot be loaded");

        try (SSLSocket open = connect(first, port)) {
            mount("second");
            eventually("the second certificate")
                    .ignoreExceptions()
                    .untilAsserted(() -> connect(second, port).close());
            open.getOutputStream()
                    .write("GET /actuator/health/liveness HTTP/1.0\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
            assertThat(new String(open.getInputStream().readNBytes(12), StandardCharsets.US_ASCII))
                    .endsWith("200");
        }
        assertThatThrownBy(() -> connect(first, port)).isInstanceOf(IOException.class);

        // The server's own tasks trust only its certificate, and must follow it.
        Scratch.write(
                home.resolve("watched/freeze.yaml"),
                "{apiVersion: slipway.dev/v1, kind: Freeze, metadata: {name: holidays}, spec: {reason: year end}}");
        slipway.set(TlsTrust.CA_VARIABLE, second.ca().toString())
                .set(
                        "SLIPWAY_API_TOKEN",
                        Files.readString(home.resolve("data/api-token")).strip());
        eventually("the freeze")
                .untilAsserted(() -> assertThat(slipway.run("freeze", "list", "--url", "https://localhost:" + port)
                                .assertSuccess()
                                .stdout())
                        .contains("holidays"));
    }

    private TestCertificateAuthority issue(String name, String start) throws Exception {
        return TestCertificateAuthority.make(Files.createDirectory(home.resolve(name)), start);
    }

    private void mount(String name) throws IOException {
        Files.move(
                Files.createSymbolicLink(home.resolve("next"), home.resolve(name)),
                home.resolve("tls"),
                StandardCopyOption.ATOMIC_MOVE);
    }

    private void awaitRefusal(String words) {
        eventually(words)
                .untilAsserted(() -> assertThat(home.resolve("data/logs/slipway.log"))
                        .content()
                        .contains("tls settings are refused", words));
    }

    private static SSLSocket connect(TestCertificateAuthority trusted, int port) throws IOException {
        var socket = (SSLSocket) TlsTrust.inAuthorities(trusted.ca().toString())
                .getSocketFactory()
                .createSocket("127.0.0.1", port);
        try {
            socket.startHandshake();
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
