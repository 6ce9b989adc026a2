package dev.slipway.gateway.commands;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.refusal.Authorization;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Says on whose behalf a command is sent.
 *
 * @param caller determines what is allowed, and on which clusters
 * @param requester is recorded in state records and events
 * @param key is present if the request must take effect only once, however often it is repeated
 * @param authorizer throws an {@link ApiRefusal} unless every operation that a request needs is allowed
 */
public record CommandContext(
        Caller caller, Requester requester, @Nullable IdempotencyKey key, Consumer<RequiredOperations> authorizer) {
    public static CommandContext of(Caller caller) {
        return of(caller, null);
    }

    public static CommandContext of(Caller caller, @Nullable String externalRef) {
        return new CommandContext(
                caller,
                ApiRefusal.unlessValid("externalRef: ", () -> new Requester(caller.name(), externalRef)),
                null,
                required -> required.descriptions()
                        .forEach((operation, description) ->
                                Authorization.require(caller, operation.permission(), description)));
    }

    /** For a FleetLock client, whose requests are authorized before they get here. */
    public static CommandContext preauthorized(Requester requester) {
        return authorizedBy(required -> {}, requester);
    }

    /** For a sender that has no role and no limit on clusters, such as one on the command topic. */
    public static CommandContext authorizedBy(Consumer<RequiredOperations> authorizer, Requester requester) {
        return new CommandContext(
                new Caller(requester.name(), ApiRole.ADMIN, Selector.EVERYTHING), requester, null, authorizer);
    }

    /**
     * Returns a context in which the request takes effect only once per key. Requests are compared only by {@code
     * request}.
     */
    public CommandContext withIdempotencyKey(String idempotencyKey, String request) {
        return new CommandContext(
                caller, requester, IdempotencyKey.of(caller.name(), idempotencyKey, request), authorizer);
    }

    public CommandContext withReason(@Nullable String reason) {
        return new CommandContext(
                caller, ApiRefusal.unlessValid("reason: ", () -> requester.withReason(reason)), key, authorizer);
    }

    /** Returns the reason in a request's body, or the requester's if that is missing or blank. */
    public @Nullable String reasonOr(@Nullable String given) {
        return given == null || given.isBlank() ? requester.reason() : given;
    }

    void require(RequiredOperations required) {
        authorizer.accept(required);
    }
}
