package dev.slipway.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.gateway.refusal.Refusal;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Set;
import org.springframework.http.HttpHeaders;
import org.springframework.web.filter.OncePerRequestFilter;

/** Stands before every path, known or not, so that a new route cannot be left open by mistake. */
public final class TokenFilter extends OncePerRequestFilter {

    private static final String SCHEME = "Bearer ";
    private static final Set<String> OPEN =
            Set.of("/actuator/health", "/actuator/health/liveness", "/actuator/health/readiness");

    private final byte[] token;

    public TokenFilter(String token) {
        this.token = token.getBytes(UTF_8);
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        return OPEN.contains(
                request.getRequestURI().substring(request.getContextPath().length()));
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            refuse(response, "the request has no API token");
        } else if (!MessageDigest.isEqual(
                header.substring(SCHEME.length()).strip().getBytes(UTF_8), token)) {
            refuse(response, "the API token is not this installation's");
        } else {
            chain.doFilter(request, response);
        }
    }

    private static void refuse(HttpServletResponse response, String message) throws IOException {
        Reason reason = Reason.of(ReasonCode.API_TOKEN_REFUSED, message)
                .withRemedy(
                        "set SLIPWAY_API_TOKEN to the installation's token, or send it as 'Authorization: Bearer TOKEN'");
        response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer realm=\"slipway\"");
        Problems.send(new Refusal(reason), response);
    }
}
