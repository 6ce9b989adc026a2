package dev.slipway.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.contracts.access.Role;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.access.Caller;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.web.filter.OncePerRequestFilter;

/** Knows the bearer of the installation's token as {@value #ADMIN}. What anyone else may do is up to {@link Access}. */
final class TokenFilter extends OncePerRequestFilter {

    private static final String ADMIN = "admin";
    private static final String SCHEME = "Bearer ";

    private final byte[] token;

    TokenFilter(String token) {
        this.token = token.getBytes(UTF_8);
    }

    static Optional<String> presentedIn(HttpServletRequest request) {
        return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
                .filter(header -> header.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
                .map(header -> header.substring(SCHEME.length()).strip());
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        // Its time depends only on the length of the first argument.
        if (MessageDigest.isEqual(presentedIn(request).orElse("").getBytes(UTF_8), token)) {
            SecurityContextHolder.setContext(new SecurityContextImpl(UsernamePasswordAuthenticationToken.authenticated(
                    new Caller(ADMIN, Role.ADMIN, Selector.EVERYTHING), null, List.of())));
        }
        chain.doFilter(request, response);
    }
}
