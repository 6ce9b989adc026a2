package dev.slipway.gateway.http;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.access.Caller;
import dev.slipway.gateway.command.Asker;
import dev.slipway.gateway.refusal.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.format.FormatterRegistry;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Gives routes their {@link StrictBody} and their {@link Asker}, and refuses what a route would silently ignore. */
public final class StrictRequests implements WebMvcConfigurer, HandlerInterceptor, HandlerMethodArgumentResolver {

    private static final String EXTERNAL_REF = "externalRef";

    private static final Pattern JSON_TYPE = Pattern.compile("(?i)application/json\\s*(;.*)?");

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).addPathPatterns("/api/**");
    }

    @Override
    public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
        resolvers.add(this);
    }

    @Override
    public void addFormatters(FormatterRegistry registry) {
        registry.addConverter(String.class, Selector.class, Selector::parse);
        registry.addConverterFactory(new WireNames());
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof HandlerMethod route) {
            // First, because asking for a form's parameters would read its body.
            checkBody(request, route);
            checkQuery(request, route);
        }
        return true;
    }

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return isBody(parameter) || isAsker(parameter);
    }

    @Override
    public Object resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer container,
            NativeWebRequest request,
            @Nullable WebDataBinderFactory binders)
            throws IOException {
        if (isBody(parameter)) {
            return Bodies.read(
                    requireNonNull(request.getNativeRequest(HttpServletRequest.class))
                            .getInputStream(),
                    parameter.getParameterType());
        }
        Authentication known = requireNonNull(SecurityContextHolder.getContext().getAuthentication());
        return Asker.of((Caller) requireNonNull(known.getPrincipal()), request.getParameter(EXTERNAL_REF));
    }

    private static void checkBody(HttpServletRequest request, HandlerMethod route) {
        if (request.getContentLengthLong() <= 0 && request.getHeader("Transfer-Encoding") == null) {
            return;
        }
        if (Arrays.stream(route.getMethodParameters()).noneMatch(StrictRequests::isBody)) {
            throw Refusal.invalid("this route takes no body");
        }
        if (!JSON_TYPE.matcher(String.valueOf(request.getContentType())).matches()) {
            throw new Refusal(
                    415,
                    Reason.of(ReasonCode.INVALID_REQUEST, "the body must be sent as 'Content-Type: application/json'"));
        }
    }

    /** Someone who guesses at {@code ?dryRun=true} must not get the real thing. */
    private static void checkQuery(HttpServletRequest request, HandlerMethod route) {
        List<String> known = Arrays.stream(route.getMethodParameters())
                .filter(parameter -> isAsker(parameter) || parameter.hasParameterAnnotation(RequestParam.class))
                .map(parameter -> isAsker(parameter)
                        ? EXTERNAL_REF
                        : parameter.getParameter().getName())
                .toList();
        request.getParameterMap().forEach((name, values) -> {
            if (!known.contains(name)) {
                throw Refusal.invalid(Words.excerpt(name, 70) + ": unknown query parameter; this route takes "
                        + (known.isEmpty() ? "none" : Words.list(known)));
            }
            if (values.length > 1) {
                throw Refusal.invalid(name + ": given more than once");
            }
        });
    }

    private static boolean isBody(MethodParameter parameter) {
        return parameter.hasParameterAnnotation(StrictBody.class);
    }

    private static boolean isAsker(MethodParameter parameter) {
        return parameter.getParameterType() == Asker.class;
    }
}
