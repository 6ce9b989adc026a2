package dev.slipway.acceptance.access;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import dev.slipway.contracts.Json;
import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.Ports;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Scratch;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Debian's build of Glewlwyd, a real OIDC provider, on loopback with a new database. A person's scopes serve as their groups. */
final class Glewlwyd implements AutoCloseable {
    static final String CLIENT = "slipway";
    static final String SECRET = "secret-of-the-client";

    /** The password of a new database's admin. The test's people get the same. */
    private static final String PASSWORD = "password";

    private static final String CONFIGURATION = """
            bind_address="127.0.0.1"
            port=%1$d
            external_url="http://127.0.0.1:%1$d"
            api_prefix="api"
            login_url="login.html"
            log_mode="console"
            log_level="INFO"
            cookie_secure=0
            session_key="session"
            admin_scope="g_admin"
            profile_scope="g_profile"
            user_module_path="%2$s/user"
            user_middleware_module_path="."
            client_module_path="%2$s/client"
            user_auth_scheme_module_path="%2$s/scheme"
            plugin_module_path="%2$s/plugin"
            database={type="sqlite3"; path="database"}
            """;

    private final int port = Ports.free();
    private final RunningProgram server;
    private final Browser admin;

    Glewlwyd() throws JOSEException {
        Path usr = Checkout.tool("glewlwyd/usr");
        Path folder = Scratch.folder("glewlwyd");
        String schema = usr.resolve("share/dbconfig-common/data/glewlwyd/install/sqlite3")
                .toString();
        new RunningProgram(
                        List.of(
                                "python3",
                                "-c",
                                "import sqlite3, sys; sqlite3.connect('database').executescript(open(sys.argv[1]).read())",
                                schema),
                        folder,
                        Map.of())
                .awaitExit()
                .assertSuccess();
        Scratch.write(folder.resolve("glewlwyd.conf"), CONFIGURATION.formatted(port, usr.resolve("lib/glewlwyd")));
        server = new RunningProgram(
                        List.of(Checkout.tool("glewlwyd/bin/glewlwyd").toString(), "--config-file=glewlwyd.conf"),
                        folder,
                        Map.of())
                .awaitOutput("Glewlwyd started");
        admin = signIn("admin");
        send(admin, "POST", "mod/plugin/", """
                {"module": "oidc", "name": "oidc", "display_name": "OIDC", "parameters": {
                  "iss": "%s", "jwks-private": %s, "default-kid": "key", "jwks-show": true,
                  "access-token-duration": 600, "refresh-token-duration": 600, "code-duration": 600,
                  "auth-type-code-enabled": true, "auth-type-refresh-enabled": true, "pkce-allowed": true, "pkce-required": true,
                  "email-claim": "mandatory", "scope-claim": "mandatory"}}
                """.formatted(
                        issuer(),
                        Json.MAPPER.writeValueAsString(new JWKSet(new RSAKey.Builder(TestProvider.newKey())
                                        .algorithm(JWSAlgorithm.RS256)
                                        .build())
                                .toString(false))));
    }

    String issuer() {
        return "http://127.0.0.1:" + port + "/api/oidc";
    }

    void addClient(URI callback) {
        send(admin, "POST", "client/", """
                {"client_id": "%s", "password": "%s", "confidential": true, "enabled": true, "redirect_uri": ["%s"], "scope": [],
                 "authorization_type": ["code"], "token_endpoint_auth_method": ["client_secret_basic"]}
                """.formatted(CLIENT, SECRET, callback));
    }

    /**
     * Adds a person, and makes the requests that the provider's sign-in and consent pages would make for them. Returns
     * where the provider then sends the browser.
     */
    URI authorize(String url, String person, String group) {
        send(admin, "POST", "scope/", """
                {"name": "%1$s", "display_name": "%1$s", "password_required": true, "scheme": {}}""".formatted(group));
        send(admin, "POST", "user/", """
                {"username": "%1$s", "email": "%1$s@example.com", "password": "%2$s", "enabled": true, "scope": ["openid", "g_profile", "%3$s"]}
                """.formatted(person, PASSWORD, group));
        Browser browser = signIn(person);
        send(browser, "PUT", "auth/grant/" + CLIENT, "{\"scope\": \"openid " + group + "\"}");
        return URI.create(browser.send(HttpRequest.newBuilder(URI.create(url + "&g_continue")))
                .expect(302)
                .location());
    }

    @Override
    public void close() {
        Scratch.write(
                Checkout.file("testing/acceptance/target").resolve("glewlwyd.log"),
                server.kill().toString());
    }

    private Browser signIn(String name) {
        var browser = new Browser();
        send(browser, "POST", "auth/", Json.MAPPER.writeValueAsString(Map.of("username", name, "password", PASSWORD)));
        return browser;
    }

    private void send(Browser browser, String method, String path, String json) {
        browser.send(HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/api/" + path))
                        .header("Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(json)))
                .expect(200);
    }
}
