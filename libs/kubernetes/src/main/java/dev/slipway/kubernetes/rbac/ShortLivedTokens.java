package dev.slipway.kubernetes.rbac;

import dev.slipway.kubernetes.kubeconfig.ServiceAccountToken;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * The convention for short-lived tokens. An annotation on the ServiceAccount gives their lifetime, so the cluster's owner
 * decides it, and can change it without touching Slipway.
 */
public final class ShortLivedTokens {
    public static final String ANNOTATION = "slipway.dev/token-expiration-seconds";

    /** The API server issues no shorter token. */
    private static final Duration SHORTEST = Duration.ofMinutes(10);

    private static final Duration LONGEST = Duration.ofDays(365);

    private ShortLivedTokens() {}

    /** Throws {@link IllegalArgumentException} for a lifetime that is out of range. */
    public static Duration checkLifetime(Duration lifetime) {
        if (lifetime.compareTo(SHORTEST) < 0 || lifetime.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("a token's lifetime must be from 10m to " + LONGEST.toHours() + "h");
        }
        return lifetime;
    }

    /** Returns the lifetime that the annotation gives, and throws {@link IllegalArgumentException} if it is invalid. */
    public static Optional<Duration> lifetimeIn(Map<String, String> annotations) {
        return Optional.ofNullable(annotations.get(ANNOTATION)).map(seconds -> {
            if (!seconds.matches("\\d{1,9}")) {
                throw new IllegalArgumentException("it is not a number of seconds");
            }
            return checkLifetime(Duration.ofSeconds(Long.parseLong(seconds)));
        });
    }

    /** Whether the token is of the kind that Slipway renews. */
    public static boolean isOwn(ServiceAccountToken token) {
        return token.namespace().equals(AccessManifest.NAMESPACE) && !token.isBound();
    }

    /** The remedy for an account that does not allow the renewal. */
    public static String howToAllowRenewal(String account) {
        return "apply `slipway cluster manifest --account " + account
                + " --token-lifetime DURATION` again, with your other flags";
    }

    /** The remedy for a token that no longer works. */
    public static String howToReplace(String account) {
        return "with an administrator's kubeconfig, run `slipway cluster import --account " + account
                + "`, or make a new kubeconfig with `slipway cluster kubeconfig --account " + account + "`";
    }
}
