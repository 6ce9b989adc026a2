package dev.slipway.acceptance.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.testkit.Checkout;
import jakarta.servlet.ServletRegistration;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.function.support.RouterFunctionMapping;
import org.springframework.web.servlet.handler.AbstractUrlHandlerMapping;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.RequestMappingInfoHandlerMapping;

/** An HTTP method and a path, with {@code *} in place of each path variable. */
record Route(String method, String path) {

    private static final String SPEC =
            "{\"action\": {\"type\": \"upgrade\", \"version\": \"" + AccessInstallation.NEW + "\"}}";

    /** Returns every route of the application, from all handler mappings and servlets. */
    static Set<Route> mappedBy(WebApplicationContext gateway) {
        Set<Route> routes = new LinkedHashSet<>();
        for (HandlerMapping mapping :
                gateway.getBeansOfType(HandlerMapping.class).values()) {
            switch (mapping) {
                case RequestMappingInfoHandlerMapping handlers ->
                    handlers.getHandlerMethods().keySet().forEach(each -> routes.addAll(of(each)));
                case AbstractUrlHandlerMapping files ->
                    files.getHandlerMap().keySet().forEach(path -> routes.add(new Route("GET", path)));
                case RouterFunctionMapping functions ->
                    assertThat(functions.getRouterFunction()).isNull();
                default -> throw new AssertionError("The routes of " + mapping + " cannot be listed");
            }
        }
        for (ServletRegistration servlet :
                gateway.getServletContext().getServletRegistrations().values()) {
            servlet.getMappings().stream()
                    .filter(path -> !path.equals("/"))
                    .forEach(path -> routes.add(new Route("GET", path)));
        }
        return routes;
    }

    /** Reads from routes.txt who may use each route. */
    static Map<Route, Set<String>> expected() throws IOException {
        Map<Route, Set<String>> table = new LinkedHashMap<>();
        for (String line :
                Files.readAllLines(Checkout.file("testing/acceptance/src/test/resources/access/routes.txt"))) {
            List<String> words = List.of(line.split(" +"));
            if (!line.isBlank() && !line.startsWith("#")) {
                expand(words.get(0), words.get(1))
                        .forEach(route -> table.put(route, Set.copyOf(words.subList(2, words.size()))));
            }
        }
        return table;
    }

    boolean isWebUi() {
        return !path.matches("/(api|actuator|fleetlock)\\b.*");
    }

    /**
     * Fills in the path variables. {@code valueAfter} gets the segment before a variable, and returns the variable's
     * value.
     */
    String address(UnaryOperator<String> valueAfter) {
        return Pattern.compile("([^/]+)/\\*+")
                .matcher(path)
                .replaceAll(found -> found.group(1) + "/" + valueAfter.apply(found.group(1)));
    }

    /** Returns a valid body, so that the request gets as far as looking up the resource that it names. */
    String json() {
        boolean ofCampaign = path.contains("/campaigns/");
        return switch (method.equals("POST") ? lastSegment() : "") {
            case "plans", "rollouts" -> "{\"spec\": " + SPEC + "}";
            case "approve", "reject" -> ofCampaign ? "{}" : "{\"hook\": \"backup\"}";
            case "skip" -> ofCampaign ? "{\"cluster\": \"any\"}" : "{\"node\": \"worker-1\"}";
            case "evict" -> "{\"pod\": \"default/web\", \"reason\": \"test\"}";
            case "waive" -> "{\"check\": \"node-unhealthy\", \"reason\": \"test\"}";
            case "exemptions" -> "{\"rollout\": \"any\", \"reason\": \"test\"}";
            case "pin", "hold", "readmit", "revoke", "forget" -> "{\"reason\": \"test\"}";
            case "verify" -> "{\"password\": \"test\"}";
            default -> method.equals("PATCH") ? "{\"setLabels\": {\"team\": \"ours\"}}" : "";
        };
    }

    /** Returns the same body as form fields. */
    Map<String, String> form() {
        Map<String, String> fields = new HashMap<>();
        Json.MAPPER.readTree(json()).forEachEntry((name, value) -> fields.put(name, value.asString()));
        return fields;
    }

    @Override
    public String toString() {
        return method + " " + path;
    }

    private String lastSegment() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private static List<Route> of(RequestMappingInfo mapping) {
        String methods = mapping.getMethodsCondition().getMethods().stream()
                .map(Enum::name)
                .collect(Collectors.joining("|"));
        return mapping.getPatternValues().stream()
                .map(pattern -> pattern.replaceAll("\\{\\w+:([a-z|-]+)}", "$1").replaceAll("\\{[^}]*}", "*"))
                .flatMap(pattern -> expand(methods, pattern).stream())
                .toList();
    }

    private static List<Route> expand(String methods, String pattern) {
        List<String> paths = List.of("");
        for (String segment : pattern.substring(1).split("/", -1)) {
            paths = paths.stream()
                    .flatMap(start -> Stream.of(segment.split("\\|")).map(choice -> start + "/" + choice))
                    .toList();
        }
        return paths.stream()
                .flatMap(path -> Stream.of(methods.split("\\|")).map(method -> new Route(method, path)))
                .toList();
    }
}
