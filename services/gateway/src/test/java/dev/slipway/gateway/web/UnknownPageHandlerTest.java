package dev.slipway.gateway.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.caller.Caller;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpHeaders;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.security.web.csrf.DefaultCsrfToken;
import org.springframework.web.servlet.NoHandlerFoundException;

/** The page itself is tested in a browser, by {@code SummariesIT}. */
class UnknownPageHandlerTest {
    private final MockHttpServletRequest request = new MockHttpServletRequest("GET", "/api/v1/nothing");
    private final MockHttpServletResponse response = new MockHttpServletResponse();
    private final PageRenderer renderer = new PageRenderer(request, response, null, null, null);

    @Test
    void theApiAnswersWithAProblemEvenIfABrowserAsks() throws IOException {
        request.setUserPrincipal(new Caller("admin", ApiRole.ADMIN, Selector.EVERYTHING));
        request.addHeader(HttpHeaders.ACCEPT, "text/html,*/*");

        new UnknownPageHandler()
                .handle(
                        new NoHandlerFoundException("GET", request.getRequestURI(), HttpHeaders.EMPTY),
                        renderer,
                        request,
                        response);

        assertThat(response.getStatus()).isEqualTo(404);
        assertThat(response.getContentAsString()).contains("route-not-found", "there is no route GET /api/v1/nothing");

        request.setAttribute(CsrfToken.class.getName(), new DefaultCsrfToken("X-CSRF", "_csrf", "token"));
        assertThat(renderer.isForSignedInBrowser())
                .as("on a path of the web UI")
                .isTrue();
    }
}
