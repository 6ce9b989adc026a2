package dev.slipway.gateway.access;

import dev.slipway.contracts.access.Role;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.caller.Permission;
import dev.slipway.gateway.command.Tickets;
import dev.slipway.gateway.refusal.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.web.cors.CorsUtils;

/** The way in for programs: a bearer token on every request. */
final class ProgramGate {

    private static final String SCHEME = "Bearer ";
    private static final Caller SCRAPER = new Caller("metrics", Role.VIEWER, Selector.EVERYTHING);

    private final Authenticator authenticator;
    private final Provider provider;
    private final Tickets tickets;
    private final Throttle throttle;
    private final Optional<String> metricsHash;

    ProgramGate(
            Authenticator authenticator,
            Provider provider,
            Tickets tickets,
            Throttle throttle,
            AccessSettings settings) {
        this.authenticator = authenticator;
        this.provider = provider;
        this.tickets = tickets;
        this.throttle = throttle;
        this.metricsHash = Optional.of(settings.metricsToken())
                .filter(token -> !token.isEmpty())
                .map(Secrets::hashOf);
    }

    SecurityFilterChain chain(HttpSecurity http) {
        return http.securityMatcher(Doors.PROGRAMS)
                .addFilterBefore(new Admission(this::admit), CsrfFilter.class)
                .addFilterAfter(SizeLimit.onJson(), Admission.class)
                .csrf(AbstractHttpConfigurer::disable)
                .authorizeHttpRequests(requests -> requests
                        // Spring would answer a browser's preflight itself, with the 200 that tells an updater to
                        // reboot.
                        .requestMatchers(CorsUtils::isPreFlightRequest)
                        .denyAll()
                        .requestMatchers(Doors.OPEN)
                        .permitAll()
                        .requestMatchers(Doors.ACTUATOR)
                        .access((who, context) -> new AuthorizationDecision(seesTheWholeFleet(who.get())))
                        .anyRequest()
                        .authenticated())
                .exceptionHandling(failures -> failures.authenticationEntryPoint(
                                (request, response, cause) -> Denials.send(tokenless(), response))
                        .accessDeniedHandler((request, response, cause) -> Denials.send(
                                Denials.forbidden(
                                        CorsUtils.isPreFlightRequest(request)
                                                ? "the API is not open to other sites' scripts"
                                                : "this tells of the whole fleet, and needs a token that may view all of it"),
                                response)))
                .build();
    }

    private Optional<Pass> admit(HttpServletRequest request) {
        if (Doors.ENROLLMENT.matches(request)) {
            if (bearerOf(request).filter(tickets::isGenuine).isPresent()) {
                throttle.countCall("ticket");
            } else {
                throttle.countFailure(request);
            }
        }
        if (Doors.OPEN.matches(request)) {
            return Optional.empty();
        }
        Pass pass = throttle.attempt(
                request, () -> passFor(bearerOf(request).orElseThrow(ProgramGate::tokenless), request));
        throttle.countCall(pass.getPrincipal().name());
        return Optional.of(pass);
    }

    private Pass passFor(String secret, HttpServletRequest request) {
        if (Doors.METRICS.matches(request)
                && metricsHash.filter(Secrets.hashOf(secret)::equals).isPresent()) {
            return new Pass(SCRAPER, () -> true);
        }
        if (provider.mayHaveIssued(secret) && !authenticator.isFirstAdmins(secret)) {
            Provider.Bearer bearer = provider.verify(secret);
            return authenticator.passFor(bearer.person(), bearer.until());
        }
        return authenticator.passFor(authenticator.recognise(secret), Instant.MAX);
    }

    private static boolean seesTheWholeFleet(@Nullable Authentication who) {
        return who instanceof Pass pass
                && pass.getPrincipal().may(Permission.VIEW)
                && !pass.getPrincipal().isLimited();
    }

    private static Optional<String> bearerOf(HttpServletRequest request) {
        return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
                .filter(header -> header.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
                .map(header -> header.substring(SCHEME.length()).strip());
    }

    private static Refusal tokenless() {
        return Denials.unknown("the request has no API token");
    }
}
