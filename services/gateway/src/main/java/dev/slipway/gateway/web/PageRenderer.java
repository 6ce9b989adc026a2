package dev.slipway.gateway.web;

import static java.util.Objects.requireNonNull;

import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.readmodel.ReadModelFreshness;
import dev.slipway.gateway.web.model.Link;
import dev.slipway.gateway.web.model.PageModel;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.security.web.csrf.CsrfToken;

/**
 * Writes the response to one request of the web UI. The same route serves the whole page, a fragment for htmx, and the
 * page's event stream.
 */
final class PageRenderer {

    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final ReadModelFreshness freshness;
    private final LivePageStream live;
    private final FleetReadModel readModel;

    PageRenderer(
            HttpServletRequest request,
            HttpServletResponse response,
            ReadModelFreshness freshness,
            LivePageStream live,
            FleetReadModel readModel) {
        this.readModel = readModel;
        this.request = request;
        this.response = response;
        this.freshness = freshness;
        this.live = live;
    }

    Caller caller() {
        return (Caller) requireNonNull(request.getUserPrincipal());
    }

    String csrf() {
        return ((CsrfToken) request.getAttribute(CsrfToken.class.getName())).getToken();
    }

    /** Only the web UI's filter chain sets a CSRF token, so this is false on every path of the API. */
    boolean isForSignedInBrowser() {
        return request.getUserPrincipal() != null
                && request.getAttribute(CsrfToken.class.getName()) != null
                && String.valueOf(request.getHeader(HttpHeaders.ACCEPT)).contains(MediaType.TEXT_HTML_VALUE);
    }

    /** Serves a page with live updates. The supplier is called again after each change. */
    void showLive(Supplier<PageModel> model) throws IOException, InterruptedException {
        if (String.valueOf(request.getHeader(HttpHeaders.ACCEPT)).contains(MediaType.TEXT_EVENT_STREAM_VALUE)
                && HttpMethod.GET.matches(request.getMethod())) {
            live.stream(model, requestContext(true, true), response);
        } else {
            write(Templates.render(model.get(), requestContext(true, isPartial())));
        }
    }

    void show(PageModel model) throws IOException {
        write(Templates.render(model, requestContext(false, isPartial())));
    }

    void redirect(Link link) {
        // htmx would follow an HTTP redirect silently, and insert the new page where the form shows its errors.
        response.setStatus(isPartial() ? HttpServletResponse.SC_NO_CONTENT : HttpServletResponse.SC_SEE_OTHER);
        response.setHeader(isPartial() ? "HX-Redirect" : HttpHeaders.LOCATION, link.href());
    }

    void write(String html) throws IOException {
        response.setContentType("text/html;charset=UTF-8");
        response.getOutputStream().write(html.getBytes(StandardCharsets.UTF_8));
    }

    private boolean isPartial() {
        return request.getHeader("HX-Request") != null;
    }

    private RequestContext requestContext(boolean isLive, boolean partial) {
        return new RequestContext(
                caller(),
                csrf(),
                isLive,
                partial,
                !freshness.isStale(),
                readModel.read(fleet -> fleet.rules().settings()).requireReason());
    }
}
