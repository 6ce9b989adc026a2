package dev.slipway.gateway.web;

import static java.util.Objects.requireNonNull;

import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.readmodel.ReadModelFreshness;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.MethodParameter;
import org.springframework.core.io.Resource;
import org.springframework.http.CacheControl;
import org.springframework.util.DigestUtils;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.config.annotation.ResourceHandlerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.webjars.WebJarVersionLocator;

/** Registers the web UI's controllers and static files. */
@Configuration(proxyBeanMethods = false)
@Import({
    FleetPageController.class,
    RolloutPageController.class,
    NodePageController.class,
    CampaignPageController.class,
    AmendmentPageController.class,
    RulePageController.class,
    PolicyPageController.class,
    ReportPageController.class,
    HistoryPageController.class,
    SignInPageController.class,
    WebErrorHandler.class,
    UnknownPageHandler.class,
    TimelineCache.class
})
public class WebUiConfiguration implements WebMvcConfigurer, HandlerMethodArgumentResolver {

    private final ReadModelFreshness freshness;
    private final LivePageStream live;
    private final FleetReadModel readModel;

    WebUiConfiguration(FleetReadModel readModel, ReadModelFreshness freshness) {
        this.freshness = freshness;
        this.readModel = readModel;
        this.live = new LivePageStream(readModel, () -> LivePageStream.Heartbeat.of(freshness));
    }

    /** The browser revalidates its cached files on every load, so a new release never runs with an old script. */
    @Override
    public void addResourceHandlers(ResourceHandlerRegistry registry) {
        Map.of(
                        "/assets/*",
                        "assets/",
                        "/assets/htmx/*",
                        requireNonNull(new WebJarVersionLocator().fullPath("htmx.org", "dist/")))
                .forEach((path, folder) -> registry.addResourceHandler(path)
                        .addResourceLocations("classpath:/" + folder)
                        .setCacheControl(CacheControl.noCache())
                        .setUseLastModified(false)
                        .setEtagGenerator(WebUiConfiguration::digestOf));
    }

    @Override
    public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
        resolvers.add(this);
    }

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return parameter.getParameterType() == PageRenderer.class;
    }

    @Override
    public PageRenderer resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer container,
            NativeWebRequest request,
            @Nullable WebDataBinderFactory binders) {
        requireNonNull(container).setRequestHandled(true);
        return new PageRenderer(
                requireNonNull(request.getNativeRequest(HttpServletRequest.class)),
                requireNonNull(request.getNativeResponse(HttpServletResponse.class)),
                freshness,
                live,
                readModel);
    }

    /** The ETag is a digest, because an image build gives files the same modification time in every release. */
    private static String digestOf(Resource file) {
        try {
            return DigestUtils.md5DigestAsHex(file.getContentAsByteArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
