package dev.slipway.server.resources;

import dev.slipway.client.AccessClient;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.access.ApiTokenRequest;
import dev.slipway.server.gitops.Gateways;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** Gives each namespace an API token of its own, so that the gateway authorizes its resources like any other caller. */
final class NamespaceTokens {
    private static final Duration LIFETIME = Duration.ofDays(30);
    private static final Duration RENEW_AFTER = LIFETIME.minusDays(1);

    /** A refused token is replaced no sooner than this, because the cause may be one that a new token does not cure. */
    private static final Duration MIN_AGE = Duration.ofMinutes(5);

    private record Issued(String secret, Instant at) {}

    private final Gateways gateways;
    private final Map<String, Issued> tokens = new HashMap<>();

    NamespaceTokens(Gateways gateways) {
        this.gateways = gateways;
    }

    /** Whether the work was asked for with one of this namespace's tokens, whichever process created that. */
    static boolean isOf(String namespace, Requester requester) {
        return !requester.unverified() && requester.name().startsWith("api-token:" + prefixOf(namespace));
    }

    <T> T call(NamespaceGrant grant, String reason, Function<GatewayClient, T> call) {
        try {
            return gateways.as(tokenFor(grant, RENEW_AFTER), reason, call);
        } catch (Failure failure) {
            if (failure.reason()
                    .filter(refusal -> refusal.code() == ReasonCode.API_TOKEN_REFUSED)
                    .isPresent()) {
                tokenFor(grant, MIN_AGE);
            }
            throw failure;
        }
    }

    private synchronized String tokenFor(NamespaceGrant grant, Duration maxAge) {
        Issued known = tokens.get(grant.namespace());
        if (known != null && Instant.now().isBefore(known.at.plus(maxAge))) {
            return known.secret;
        }
        var request = new ApiTokenRequest(
                prefixOf(grant.namespace()) + ShortId.of(UUID.randomUUID().toString()),
                grant.role(),
                grant.clusters(),
                null,
                LIFETIME);
        String secret = gateways.asAdmin(
                        "the custom resources in " + grant.namespace() + " act with it",
                        gateway -> new AccessClient(gateway).create(request))
                .secret();
        tokens.put(grant.namespace(), new Issued(secret, Instant.now()));
        if (known != null) {
            gateways.forget(known.secret);
        }
        return secret;
    }

    private static String prefixOf(String namespace) {
        return "namespace." + namespace + ".";
    }
}
