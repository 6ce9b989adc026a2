package dev.slipway.inventory;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.kubernetes.kubeconfig.ServiceAccountToken;
import dev.slipway.kubernetes.rbac.ShortLivedTokens;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides when a short-lived token is renewed, and what a failed renewal means. */
final class TokenRenewalRules {
    /** Renewing after a tenth of the lifetime leaves nine tenths for an outage of the cluster or of Slipway. */
    private static final int RENEWALS_PER_LIFETIME = 10;

    private static final int ATTEMPTS_PER_LIFETIME = 200;
    private static final Duration SHORTEST_RETRY = Duration.ofSeconds(3);
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(5);
    private static final Set<ReasonCode> OUTAGES = Set.of(ReasonCode.CLUSTER_UNREACHABLE, ReasonCode.CLUSTER_REPLACED);

    private TokenRenewalRules() {}

    static Duration renewalInterval(ServiceAccountToken token) {
        return token.lifetime().dividedBy(RENEWALS_PER_LIFETIME);
    }

    /** The cluster's clock may be ahead of Slipway's, so a token counts as no younger than when it was first seen. */
    static Instant dueAt(ServiceAccountToken token, Instant firstSeen) {
        return Collections.min(List.of(token.issuedAt(), firstSeen)).plus(renewalInterval(token));
    }

    static Duration retryDelay(ServiceAccountToken token) {
        return Duration.ofSeconds(Math.clamp(
                token.lifetime().toSeconds() / ATTEMPTS_PER_LIFETIME,
                SHORTEST_RETRY.toSeconds(),
                LONGEST_RETRY.toSeconds()));
    }

    /** Whether a renewal would only fail as the watch has, perhaps after a timeout. */
    static boolean preventsRenewal(Reason watchProblem) {
        return OUTAGES.contains(watchProblem.code()) || watchProblem.code() == ReasonCode.CREDENTIALS_REFUSED;
    }

    static Reason notSetUp() {
        return Reason.of(
                ReasonCode.PERMISSION_MISSING,
                "the ServiceAccount is gone, or has no annotation " + ShortLivedTokens.ANNOTATION);
    }

    /** An outage is normal during an upgrade or at an edge site, so it is worth a warning only from half of the lifetime on. */
    static Optional<Reason> warning(ServiceAccountToken token, Reason failure, Instant now) {
        boolean isOutage = OUTAGES.contains(failure.code());
        if (isOutage && now.isBefore(token.issuedAt().plus(token.lifetime().dividedBy(2)))) {
            return Optional.empty();
        }
        if (failure.code() == ReasonCode.CREDENTIALS_REFUSED) {
            // A watch that is already open outlasts the token, so this may be the only sign.
            return Optional.of(
                    new Reason(ReasonCode.CREDENTIALS_EXPIRING, failure.message(), List.of(), failure.remedy()));
        }
        boolean expired = token.hasExpiredAt(now);
        String remedy;
        if (isOutage && expired) {
            remedy = "once the cluster is back, and " + ShortLivedTokens.howToReplace(token.account());
        } else if (isOutage) {
            remedy = "bring the cluster back before then, or add it again afterwards";
        } else if (failure.code() == ReasonCode.PERMISSION_MISSING) {
            remedy = ShortLivedTokens.howToAllowRenewal(token.account());
        } else {
            remedy = requireNonNullElse(failure.remedy(), "check the API server; Slipway keeps trying");
        }
        return Optional.of(Reason.of(
                        ReasonCode.CREDENTIALS_EXPIRING,
                        "the token of the ServiceAccount " + token.qualifiedAccount()
                                + (expired ? " expired at " : " expires at ") + token.expiresAt()
                                + ", and cannot be renewed: " + failure.message())
                .withRemedy(remedy));
    }
}
