package dev.slipway.server.gitops;

import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Requester;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps a client for each API token. */
public final class Gateways {
    private final Function<String, GatewayClient> connect;
    private final String adminToken;
    private final Map<String, GatewayClient> clients = new ConcurrentHashMap<>();

    /** {@code connect} makes the client for an API token. */
    public Gateways(Function<String, GatewayClient> connect, String adminToken) {
        this.connect = connect;
        this.adminToken = adminToken;
    }

    public <T> T asAdmin(String reason, Function<GatewayClient, T> call) {
        return as(adminToken, reason, call);
    }

    /** A client that cannot connect is dropped, because the gateway may have a new certificate. */
    public <T> T as(String token, String reason, Function<GatewayClient, T> call) {
        try {
            return call.apply(clients.computeIfAbsent(token, connect)
                    .withReason(MessageText.excerpt(reason, Requester.MAX_REASON_LENGTH - 3)));
        } catch (Failure failure) {
            if (failure.reason().isEmpty()) {
                forget(token);
            }
            throw failure;
        }
    }

    public void forget(String token) {
        clients.remove(token);
    }

    /** Returns the cause and the remedy in one line. */
    public static String textOf(String message, @Nullable String remedy) {
        return remedy == null ? message : message + "; " + remedy;
    }

    public static String textOf(Failure failure) {
        return textOf(failure.message(), failure.remedy().orElse(null));
    }
}
