package dev.slipway.gateway.access;

import dev.slipway.platform.secrets.Cipher;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.security.web.csrf.CsrfTokenRepository;
import org.springframework.security.web.csrf.DefaultCsrfToken;

/**
 * The page's sessions, and the CSRF tokens that go with them. A session has its token inside, so a cookie planted beside
 * it forges nothing. Before there is a session, the sign-in form's token has a cookie of its own.
 */
final class Sessions implements CsrfTokenRepository {

    record Session(Credential credential, String csrfToken, Instant endsAt) {}

    private final SealedCookie<Session> session;
    private final SealedCookie<String> visit;
    private final Duration lifetime;

    Sessions(AccessSettings settings, Cipher cipher) {
        this.lifetime = settings.access().sessionLifetime();
        this.session = new SealedCookie<>("slipway-session", Session.class, lifetime, cipher);
        this.visit = new SealedCookie<>("slipway-visit", String.class, Duration.ofDays(1), cipher);
    }

    Optional<Session> of(HttpServletRequest request) {
        return session.read(request);
    }

    void begin(Credential credential, HttpServletRequest request, HttpServletResponse response) {
        session.write(new Session(credential, Secrets.random(), Instant.now().plus(lifetime)), request, response);
    }

    void end(HttpServletRequest request, HttpServletResponse response) {
        session.clear(request, response);
    }

    @Override
    public CsrfToken generateToken(HttpServletRequest request) {
        return csrfToken(Secrets.random());
    }

    @Override
    public void saveToken(@Nullable CsrfToken token, HttpServletRequest request, HttpServletResponse response) {
        if (token == null) {
            visit.clear(request, response);
        } else {
            visit.write(token.getToken(), request, response);
        }
    }

    @Override
    public @Nullable CsrfToken loadToken(HttpServletRequest request) {
        return of(request)
                .map(Session::csrfToken)
                .or(() -> visit.read(request))
                .map(Sessions::csrfToken)
                .orElse(null);
    }

    private static CsrfToken csrfToken(String value) {
        return new DefaultCsrfToken("X-CSRF-Token", "_csrf", value);
    }
}
