package dev.slipway.gateway.access;

import dev.slipway.contracts.access.Role;
import dev.slipway.contracts.fleet.Selector;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Turns secrets into credentials, and credentials into callers. */
final class Authenticator {

    private static final Caller FIRST_ADMIN = new Caller("admin", Role.ADMIN, Selector.EVERYTHING);

    private final Credential.FirstAdmin firstAdmin;

    Authenticator(AccessSettings settings) {
        this.firstAdmin = new Credential.FirstAdmin(Secrets.hashOf(settings.apiToken()));
    }

    Optional<Credential> recognise(String secret) {
        return Optional.<Credential>of(new Credential.FirstAdmin(Secrets.hashOf(secret)))
                .filter(firstAdmin::equals);
    }

    Optional<Pass> passFor(Credential credential, Instant until) {
        BooleanSupplier standing = () -> Instant.now().isBefore(until) && credential.equals(firstAdmin);
        return standing.getAsBoolean() ? Optional.of(new Pass(FIRST_ADMIN, standing)) : Optional.empty();
    }
}
