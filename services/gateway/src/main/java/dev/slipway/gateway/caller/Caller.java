package dev.slipway.gateway.caller;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.access.ApiToken;
import dev.slipway.contracts.fleet.Selector;
import java.security.Principal;

/**
 * An authenticated user or program.
 *
 * @param name the name that is recorded on the caller's changes
 * @param clusters selects the clusters that the caller can see. All others appear not to exist
 */
public record Caller(String name, ApiRole role, Selector clusters) implements Principal {

    public static Caller bearerOf(ApiToken token) {
        return new Caller(token.callerName(), token.role(), token.selector());
    }

    public boolean may(Permission permission) {
        return permission.isGivenTo(role);
    }

    /** A sender on the command topic can claim any name, so an unverified requester is nobody. */
    public boolean is(Requester requester) {
        return !requester.unverified() && requester.name().equals(name);
    }

    /** Whether the selector has every term of the caller's, and so can match only clusters of theirs. */
    public boolean reachesAllOf(Selector selector) {
        return selector.requirements().containsAll(clusters.requirements());
    }

    public boolean isLimited() {
        return !clusters.requirements().isEmpty();
    }

    @Override
    public String getName() {
        return name;
    }
}
