package dev.slipway.gateway.http;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.commands.IdempotencyKey;
import dev.slipway.gateway.refusal.ApiRefusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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

/**
 * Resolves the {@link StrictBody}, {@link Paging} and {@link CommandContext} parameters of routes, and refuses any body
 * or query parameter that a route would silently ignore.
 */
public final class StrictRequests implements WebMvcConfigurer, HandlerInterceptor, HandlerMethodArgumentResolver {

    private static final String EXTERNAL_REF = "externalRef";
    private static final String REASON = "reason";

    private static final String BODY = StrictBody.class.getName();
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
        registry.addConverterFactory(new WireNameConverter());
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof HandlerMethod route) {
            // Check the body first, because reading a form's parameters consumes it.
            checkBody(request, route);
            checkQuery(request, route);
        }
        return true;
    }

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return isBody(parameter) || isCommandContext(parameter) || isPaging(parameter);
    }

    @Override
    public Object resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer container,
            NativeWebRequest request,
            @Nullable WebDataBinderFactory binders)
            throws IOException {
        HttpServletRequest http = requireNonNull(request.getNativeRequest(HttpServletRequest.class));
        if (isPaging(parameter)) {
            return Paging.of(http.getParameter(Paging.LIMIT), http.getParameter(Paging.AFTER));
        }
        return isBody(parameter) ? bodyOf(http, parameter.getParameterType()) : commandContextOf(http, parameter);
    }

    /** Returns the names of a route's query parameters. */
    public static List<String> queryOf(HandlerMethod route) {
        return Arrays.stream(route.getMethodParameters())
                .flatMap(StrictRequests::queryOf)
                .toList();
    }

    private static Stream<String> queryOf(MethodParameter parameter) {
        if (parameter.hasParameterAnnotation(RequestParam.class)) {
            return Stream.of(parameter.getParameter().getName());
        }
        if (isPaging(parameter)) {
            return Stream.of(Paging.LIMIT, Paging.AFTER);
        }
        return isCommandContext(parameter) ? Stream.of(EXTERNAL_REF, REASON) : Stream.empty();
    }

    /** Caches the parsed body, because the idempotency key needs it too and the stream can be read only once. */
    private static Object bodyOf(HttpServletRequest request, Class<?> type) throws IOException {
        if (request.getAttribute(BODY) == null) {
            request.setAttribute(BODY, StrictBodyReader.read(request.getInputStream(), type));
        }
        return request.getAttribute(BODY);
    }

    private static CommandContext commandContextOf(HttpServletRequest request, MethodParameter parameter)
            throws IOException {
        Authentication known = requireNonNull(SecurityContextHolder.getContext().getAuthentication());
        CommandContext context = CommandContext.of(
                        (Caller) requireNonNull(known.getPrincipal()), request.getParameter(EXTERNAL_REF))
                .withReason(request.getParameter(REASON));
        List<String> keys = Collections.list(request.getHeaders(IdempotencyKey.HEADER));
        if (keys.isEmpty()) {
            return context;
        }
        if (keys.size() > 1) {
            throw ApiRefusal.invalid(IdempotencyKey.HEADER + ": given more than once");
        }
        // Use the parsed body, so that whitespace and the order of fields make no difference.
        List<Object> parts =
                new ArrayList<>(List.of(request.getMethod(), request.getRequestURI(), request.getParameterMap()));
        for (var sibling : parameter.getExecutable().getParameters()) {
            if (sibling.isAnnotationPresent(StrictBody.class)) {
                parts.add(bodyOf(request, sibling.getType()));
            }
        }
        return context.withIdempotencyKey(keys.getFirst(), Json.MAPPER.writeValueAsString(parts));
    }

    private static void checkBody(HttpServletRequest request, HandlerMethod route) {
        if (request.getContentLengthLong() <= 0 && request.getHeader("Transfer-Encoding") == null) {
            return;
        }
        if (Arrays.stream(route.getMethodParameters()).noneMatch(StrictRequests::isBody)) {
            throw ApiRefusal.invalid("this route takes no body");
        }
        if (!JSON_TYPE.matcher(String.valueOf(request.getContentType())).matches()) {
            throw new ApiRefusal(
                    415,
                    Reason.of(ReasonCode.INVALID_REQUEST, "the body must be sent as 'Content-Type: application/json'"));
        }
    }

    /** Refuses unknown parameters, so that a guess such as {@code ?dryRun=true} does not run the request for real. */
    private static void checkQuery(HttpServletRequest request, HandlerMethod route) {
        List<String> known = queryOf(route);
        request.getParameterMap().forEach((name, values) -> {
            if (!known.contains(name)) {
                throw ApiRefusal.invalid(MessageText.excerpt(name, 70) + ": unknown query parameter; this route takes "
                        + (known.isEmpty() ? "none" : MessageText.list(known)));
            }
            if (values.length > 1) {
                throw ApiRefusal.invalid(name + ": given more than once");
            }
        });
    }

    private static boolean isBody(MethodParameter parameter) {
        return parameter.hasParameterAnnotation(StrictBody.class);
    }

    private static boolean isCommandContext(MethodParameter parameter) {
        return parameter.getParameterType() == CommandContext.class;
    }

    private static boolean isPaging(MethodParameter parameter) {
        return parameter.getParameterType() == Paging.class;
    }
}
