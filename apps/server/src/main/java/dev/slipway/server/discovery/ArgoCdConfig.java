package dev.slipway.server.discovery;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Json;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns the {@code config} of an Argo CD cluster Secret into a kubeconfig. No error quotes it, because it holds the credentials. */
final class ArgoCdConfig {
    private static final String NAME = "argocd";

    private ArgoCdConfig() {}

    static Kubeconfig toKubeconfig(String server, String json) {
        JsonNode config = parse(json);
        for (String field : List.of("execProviderConfig", "awsAuthConfig")) {
            if (config.hasNonNull(field)) {
                throw new IllegalArgumentException(
                        "config has " + field
                                + ", and Slipway never runs a command that a Secret names; give it a bearerToken or a client certificate");
            }
        }
        JsonNode tls = config.path("tlsClientConfig");
        ObjectNode kubeconfig = Json.MAPPER.createObjectNode().put("current-context", NAME);
        entry(kubeconfig, "context").put("cluster", NAME).put("user", NAME);
        ObjectNode cluster = entry(kubeconfig, "cluster").put("server", server);
        cluster.set("insecure-skip-tls-verify", tls.get("insecure"));
        cluster.set("tls-server-name", tls.get("serverName"));
        cluster.set("certificate-authority-data", tls.get("caData"));
        cluster.set("proxy-url", config.get("proxyUrl"));
        ObjectNode user = entry(kubeconfig, "user");
        user.set("token", config.get("bearerToken"));
        user.set("username", config.get("username"));
        user.set("password", config.get("password"));
        user.set("client-certificate-data", tls.get("certData"));
        user.set("client-key-data", tls.get("keyData"));
        if (user.removeNulls().isEmpty()) {
            throw new IllegalArgumentException(
                    "config holds no credentials; give it a bearerToken or a client certificate");
        }
        cluster.removeNulls();
        return Kubeconfig.parse(kubeconfig.toString(), null);
    }

    private static ObjectNode entry(ObjectNode kubeconfig, String kind) {
        return kubeconfig.putArray(kind + "s").addObject().put("name", NAME).putObject(kind);
    }

    private static JsonNode parse(String json) {
        try {
            return requireNonNullElse(Json.MAPPER.readValue(json, ObjectNode.class), Json.MAPPER.createObjectNode());
        } catch (JacksonException e) {
            throw new IllegalArgumentException("config is not a JSON object");
        }
    }
}
