package dev.slipway.gateway.access;

import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.util.Optional;
import org.springframework.http.HttpHeaders;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.web.cors.CorsUtils;

/** The way in for programs: a bearer token on every request. */
final class ProgramGate {

    private static final String SCHEME = "Bearer ";

    private final Authenticator authenticator;

    ProgramGate(Authenticator authenticator) {
        this.authenticator = authenticator;
    }

    SecurityFilterChain chain(HttpSecurity http) {
        return http.securityMatcher(Doors.PROGRAMS)
                .addFilterBefore(new Admission(this::passOf), CsrfFilter.class)
                .csrf(AbstractHttpConfigurer::disable)
                .authorizeHttpRequests(requests -> requests
                        // Spring would answer a browser's preflight itself, with the 200 that tells an updater to
                        // reboot.
                        .requestMatchers(CorsUtils::isPreFlightRequest)
                        .denyAll()
                        .requestMatchers(Doors.OPEN)
                        .permitAll()
                        .anyRequest()
                        .authenticated())
                .exceptionHandling(failures -> failures.authenticationEntryPoint((request, response, cause) ->
                        Denials.send(Denials.unknown("the request has no API token"), response)))
                .build();
    }

    private Optional<Pass> passOf(HttpServletRequest request) {
        return Doors.OPEN.matches(request)
                ? Optional.empty()
                : bearerOf(request)
                        .map(secret -> authenticator
                                .recognise(secret)
                                .flatMap(credential -> authenticator.passFor(credential, Instant.MAX))
                                .orElseThrow(() -> Denials.unknown("the API token is not this installation's")));
    }

    private static Optional<String> bearerOf(HttpServletRequest request) {
        return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
                .filter(header -> header.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
                .map(header -> header.substring(SCHEME.length()).strip());
    }
}
