package dev.slipway.kubernetes.client;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.kubernetes.rbac.AccessManifest;
import dev.slipway.kubernetes.rbac.ShortLivedTokens;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.authentication.TokenRequest;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gets short-lived tokens for a ServiceAccount of Slipway's manifest from the TokenRequest API, which stores nothing. */
public final class TokenRequests {
    public static final String RESOURCE = "serviceaccounts/token";

    private TokenRequests() {}

    /**
     * Returns a new token, or empty if the account is missing or is not set up for short-lived ones. The API server may
     * shorten the lifetime. Earlier tokens stay valid until they expire.
     *
     * @throws ClusterException if a call fails or the account's annotation is invalid
     */
    public static Optional<String> issue(ClusterApi api, String account) {
        ServiceAccount found = api.<@Nullable ServiceAccount>read(
                "get",
                "serviceaccounts",
                client -> client.serviceAccounts()
                        .inNamespace(AccessManifest.NAMESPACE)
                        .withName(account)
                        .get());
        return Optional.ofNullable(found)
                .flatMap(TokenRequests::lifetimeOf)
                .map(lifetime -> request(api, account, lifetime));
    }

    private static Optional<Duration> lifetimeOf(ServiceAccount account) {
        String name = account.getMetadata().getName();
        try {
            return ShortLivedTokens.lifetimeIn(
                    requireNonNullElse(account.getMetadata().getAnnotations(), Map.of()));
        } catch (IllegalArgumentException e) {
            throw new ClusterException(
                    ClusterException.Kind.REJECTED,
                    Reason.of(
                                    ReasonCode.INVALID_REQUEST,
                                    "the annotation " + ShortLivedTokens.ANNOTATION + " of the ServiceAccount " + name
                                            + " is invalid: " + e.getMessage())
                            .withRemedy(ShortLivedTokens.howToAllowRenewal(name)));
        }
    }

    private static String request(ClusterApi api, String account, Duration lifetime) {
        TokenRequest request = new TokenRequestBuilder()
                .withNewSpec()
                .withExpirationSeconds(lifetime.toSeconds())
                .endSpec()
                .build();
        TokenRequest answer = api.write(
                "create",
                RESOURCE,
                client -> client.serviceAccounts()
                        .inNamespace(AccessManifest.NAMESPACE)
                        .withName(account)
                        .tokenRequest(request));
        if (answer == null || answer.getStatus() == null || answer.getStatus().getToken() == null) {
            throw api.errors().notKubernetes(null);
        }
        return answer.getStatus().getToken();
    }
}
