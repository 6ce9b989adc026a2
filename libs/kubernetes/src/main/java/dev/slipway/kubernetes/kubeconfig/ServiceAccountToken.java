package dev.slipway.kubernetes.kubeconfig;

import dev.slipway.contracts.Json;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * What a ServiceAccount's token with an expiry says about itself. The signature is not checked, so this serves only to
 * time a renewal and to explain a refusal.
 *
 * @param accountUid changes when the ServiceAccount is deleted and created again, which revokes its tokens
 * @param isBound whether it belongs to a pod, a node or a Secret, whose owner then renews it
 */
public record ServiceAccountToken(
        String namespace, String account, String accountUid, boolean isBound, Instant issuedAt, Instant expiresAt) {
    private static final Pattern NAME = Pattern.compile("[a-z0-9.-]{1,253}");

    /** Empty unless the kubeconfig logs in with such a token and nothing else. */
    public static Optional<ServiceAccountToken> of(Kubeconfig kubeconfig) {
        return Optional.ofNullable(kubeconfig.user().model().getToken())
                .filter(token -> kubeconfig.equals(kubeconfig.withToken(token)))
                .flatMap(ServiceAccountToken::parse);
    }

    private static Optional<ServiceAccountToken> parse(String token) {
        String[] parts = token.split("\\.", -1);
        if (parts.length != 3) {
            return Optional.empty();
        }
        try {
            JsonNode claims = Json.MAPPER.readTree(Base64.getUrlDecoder().decode(parts[1]));
            JsonNode own = claims.path("kubernetes.io");
            return Optional.of(new ServiceAccountToken(
                            own.path("namespace").stringValue(""),
                            own.at("/serviceaccount/name").stringValue(""),
                            own.at("/serviceaccount/uid").stringValue(""),
                            own.has("pod") || own.has("node") || own.has("secret"),
                            Instant.ofEpochSecond(claims.path("iat").longValue(0)),
                            Instant.ofEpochSecond(claims.path("exp").longValue(0))))
                    .filter(ServiceAccountToken::isPlausible);
        } catch (IllegalArgumentException | JacksonException | DateTimeException e) {
            return Optional.empty();
        }
    }

    /** The names go into messages and URLs. */
    private boolean isPlausible() {
        return NAME.matcher(namespace).matches()
                && NAME.matcher(account).matches()
                && issuedAt.isAfter(Instant.EPOCH)
                && expiresAt.isAfter(issuedAt);
    }

    public Duration lifetime() {
        return Duration.between(issuedAt, expiresAt);
    }

    public boolean hasExpiredAt(Instant now) {
        return !now.isBefore(expiresAt);
    }

    public String qualifiedAccount() {
        return namespace + "/" + account;
    }
}
