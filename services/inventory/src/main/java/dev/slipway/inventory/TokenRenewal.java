package dev.slipway.inventory;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.inventory.cluster.NodeWatchState;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import dev.slipway.kubernetes.kubeconfig.ServiceAccountToken;
import dev.slipway.kubernetes.rbac.ShortLivedTokens;
import dev.slipway.protocol.Ciphertext;
import dev.slipway.protocol.state.ClusterCredentials;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.crypto.WrongKeyException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Renews one cluster's short-lived ServiceAccount token with that token itself. The token says when it is due, so nothing
 * else is stored. A crash before the new one is stored loses nothing, because a renewal does not revoke the old one.
 */
final class TokenRenewal {
    private static final Logger LOG = LoggerFactory.getLogger(TokenRenewal.class);

    /** The credentials and the warning to store, and when to be called again. */
    record Outcome(
            @Nullable ClusterCredentials credentials,
            @Nullable Reason warning,
            Optional<Instant> requeueAt) {}

    private record Held(Kubeconfig kubeconfig, ServiceAccountToken token, Instant dueAt) {}

    private final Cipher cipher;
    private @Nullable Ciphertext lastRead;
    private @Nullable Held held;

    /** Spaces the attempts, also if a wrong clock makes each new token look old. */
    private Instant notBefore = Instant.MIN;

    TokenRenewal(Cipher cipher) {
        this.cipher = cipher;
    }

    /**
     * Renews the token if it is due.
     *
     * @param warning the one that is published now
     * @param issuer returns a new token for an account, as {@link TokenRequests#issue} does
     */
    Outcome step(
            @Nullable ClusterCredentials stored,
            @Nullable Reason warning,
            NodeWatchState watchState,
            Function<String, Optional<String>> issuer,
            Instant now) {
        Held current = stored == null ? null : read(stored, now);
        if (stored == null || current == null) {
            return new Outcome(stored, null, Optional.empty());
        }
        if (now.isBefore(current.dueAt)) {
            return new Outcome(stored, null, Optional.of(current.dueAt));
        }
        if (watchState instanceof NodeWatchState.Pending) {
            return new Outcome(stored, warning, Optional.empty());
        }
        if (watchState instanceof NodeWatchState.Lost(Reason problem) && TokenRenewalRules.preventsRenewal(problem)) {
            // The cluster's own problem already says that the token is refused, and why.
            return problem.code() == ReasonCode.CREDENTIALS_REFUSED
                    ? new Outcome(stored, null, Optional.empty())
                    : failed(stored, current, problem, now);
        }
        if (now.isBefore(notBefore)) {
            return new Outcome(stored, warning, Optional.of(notBefore));
        }
        notBefore = now.plus(TokenRenewalRules.retryDelay(current.token));
        try {
            return issuer.apply(current.token.account())
                    .map(token -> renewed(stored, current.kubeconfig.withToken(token), now))
                    .orElseGet(() -> failed(stored, current, TokenRenewalRules.notSetUp(), now));
        } catch (ClusterException e) {
            return failed(stored, current, e.reason(), now);
        }
    }

    private Outcome renewed(ClusterCredentials stored, Kubeconfig kubeconfig, Instant now) {
        var next = new ClusterCredentials(
                stored.clusterId(), cipher.encrypt(kubeconfig.toJson(), stored.clusterId()), stored.alternates());
        Held fresh = read(next, now);
        if (fresh == null) {
            throw new ClusterException(
                    ClusterException.Kind.SERVER_ERROR,
                    Reason.of(ReasonCode.API_ERROR, "the API server's answer is not a token of that account"));
        }
        notBefore = now.plus(TokenRenewalRules.renewalInterval(fresh.token));
        LOG.info(
                "The token of {} was renewed, and now expires at {}",
                fresh.token.qualifiedAccount(),
                fresh.token.expiresAt());
        return new Outcome(next, null, Optional.of(notBefore));
    }

    private static Outcome failed(ClusterCredentials stored, Held current, Reason failure, Instant now) {
        return new Outcome(
                stored,
                TokenRenewalRules.warning(current.token, failure, now).orElse(null),
                Optional.of(now.plus(TokenRenewalRules.retryDelay(current.token))));
    }

    /** Decrypts the credentials only when they have changed, because this runs for each change to a Node. */
    private @Nullable Held read(ClusterCredentials stored, Instant now) {
        if (!stored.kubeconfig().equals(lastRead)) {
            lastRead = stored.kubeconfig();
            try {
                Kubeconfig kubeconfig =
                        Kubeconfig.fromStoredJson(cipher.decrypt(stored.kubeconfig(), stored.clusterId()));
                held = ServiceAccountToken.of(kubeconfig)
                        .filter(ShortLivedTokens::isOwn)
                        .map(token -> new Held(kubeconfig, token, TokenRenewalRules.dueAt(token, now)))
                        .orElse(null);
            } catch (WrongKeyException | KubeconfigException e) {
                // The watch reports credentials that cannot be read.
                held = null;
            }
        }
        return held;
    }

    /** Lets credentials that a user has just given be renewed as soon as they are due. */
    void reset() {
        notBefore = Instant.MIN;
    }
}
