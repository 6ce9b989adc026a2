package dev.slipway.gateway.access;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Signing in to the page with an API token, and signing out. */
@RestController
final class SignInRoutes {

    private final Authenticator authenticator;
    private final Sessions sessions;

    SignInRoutes(Authenticator authenticator, Sessions sessions) {
        this.authenticator = authenticator;
        this.sessions = sessions;
    }

    @PostMapping("/sign-in")
    void signIn(
            @RequestParam(defaultValue = "") String token,
            @RequestParam @Nullable String next,
            HttpServletRequest request,
            HttpServletResponse response) {
        authenticator
                .recognise(token.strip())
                .ifPresentOrElse(
                        credential -> {
                            sessions.begin(credential, request, response);
                            Redirects.onward(next, response);
                        },
                        () -> Redirects.toSignIn(SignInError.TOKEN_REFUSED, next, response));
    }

    @PostMapping("/sign-out")
    void signOut(HttpServletRequest request, HttpServletResponse response) {
        sessions.end(request, response);
        Redirects.toSignIn(null, null, response);
    }
}
