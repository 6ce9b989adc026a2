package dev.slipway.platform.kubeconfig;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A kubeconfig's {@code user}: every way in which it proves who it is. */
public record User(
        @Nullable Content certificate,
        @Nullable Content key,
        @Nullable Content token,
        @Nullable String username,
        @Nullable String password,
        @Nullable Impersonation impersonation,
        @Nullable Exec exec,
        @Nullable AuthProvider authProvider) {

    /** The forerunner of {@code exec}. Only OIDC's survives in kubectl, and it leaves its token in the file. */
    public record AuthProvider(String name, @Nullable String idToken) {
        @Override
        public String toString() {
            return name;
        }
    }

    static User read(Fields user) {
        Content certificate = user.pem("client-certificate");
        Content key = user.pem("client-key");
        if (certificate != null && key == null) {
            throw user.invalid("there is a client certificate but no client-key or client-key-data");
        }
        Content token = user.file("tokenFile");
        String inlineToken = user.text("token");
        if (token == null && inlineToken != null) {
            token = new Content.Inline(inlineToken.strip());
        }
        String username = user.text("username");
        if (token != null && username != null) {
            throw user.invalid("both a token and a username are set; keep one");
        }
        Fields provider = user.mapping("auth-provider");
        return new User(
                certificate,
                key,
                token,
                username,
                user.text("password"),
                Impersonation.read(user),
                user.has("exec") ? Exec.read(user.mapping("exec")) : null,
                user.has("auth-provider")
                        ? new AuthProvider(
                                provider.required("name"),
                                provider.mapping("config").text("id-token"))
                        : null);
    }

    User flatten() {
        return new User(
                certificate == null ? null : certificate.inlined(),
                key == null ? null : key.inlined(),
                token == null ? null : new Content.Inline(token.read().strip()),
                username,
                password,
                impersonation,
                exec,
                authProvider);
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object();
        Json.putPem(json, "client-certificate", certificate);
        Json.putPem(json, "client-key", key);
        switch (token) {
            case null -> {}
            case Content.Inline(String text) -> json.put("token", text);
            case Content.InFile file -> json.put("tokenFile", file.path().toString());
        }
        Json.put(json, "username", username);
        Json.put(json, "password", password);
        if (impersonation != null) {
            impersonation.writeTo(json);
        }
        if (exec != null) {
            json.set("exec", exec.toJson());
        }
        if (authProvider != null) {
            ObjectNode provider = json.putObject("auth-provider").put("name", authProvider.name());
            Json.put(provider.putObject("config"), "id-token", authProvider.idToken());
        }
        return json;
    }

    @Override
    public String toString() {
        return "User[hidden]";
    }
}
