package dev.slipway.gateway.http;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.gateway.refusal.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.www.BasicAuthenticationFilter;
import org.springframework.security.web.firewall.RequestRejectedHandler;
import org.springframework.web.cors.CorsUtils;

/** Who may call what. Every path but health, the redemption of tickets and FleetLock is closed, known or not, so that a new route cannot be left open. */
public final class Access {

    private Access() {}

    public static SecurityFilterChain rules(HttpSecurity http, String token) {
        return http.addFilterAt(new TokenFilter(token), BasicAuthenticationFilter.class)
                .authorizeHttpRequests(requests -> requests.requestMatchers(
                                "/actuator/health", "/actuator/health/liveness", "/actuator/health/readiness")
                        .permitAll()
                        .requestMatchers(HttpMethod.POST, "/api/v1/enrollments")
                        .permitAll()
                        // Spring would answer a browser's preflight itself, with the 200 that tells an updater to
                        // reboot.
                        .requestMatchers(CorsUtils::isPreFlightRequest)
                        .denyAll()
                        // A FleetLock client sends no token, and is let in by the secret in its path.
                        .requestMatchers("/fleetlock/**")
                        .permitAll()
                        .anyRequest()
                        .authenticated())
                .exceptionHandling(failures ->
                        failures.authenticationEntryPoint((request, response, cause) -> refuse(request, response)))
                // There is no session and no cookie, so nothing to forge a request with or to log out of.
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .build();
    }

    /** Answers what Spring Security's firewall turns away, such as a path with {@code //} or {@code ..} in it. */
    public static RequestRejectedHandler rejections() {
        return (request, response, cause) -> Problems.send(
                Refusal.invalid("the request's method, path or headers are not in a normal form"), response);
    }

    private static void refuse(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String message = TokenFilter.presentedIn(request).isPresent()
                ? "the API token is not this installation's"
                : "the request has no API token";
        Reason reason = Reason.of(ReasonCode.API_TOKEN_REFUSED, message)
                .withRemedy(
                        "set SLIPWAY_API_TOKEN to the installation's token, or send it as 'Authorization: Bearer TOKEN'");
        response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer realm=\"slipway\"");
        Problems.send(new Refusal(reason), response);
    }
}
