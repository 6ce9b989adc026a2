package dev.slipway.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.api.Items;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Completes the OpenAPI document. Its routes are written by hand, and its schemas are generated from the records that
 * the routes refer to. {@code ClusterPage} is a page of clusters, and {@code RolloutSpecInput} is a spec as a request
 * may give it.
 */
final class OpenApi {
    private static final String SCHEMAS = "\n  schemas:\n";
    private static final String REFERENCE = "#/components/schemas/";
    private static final List<String> PACKAGES = List.of(
            "api",
            "access",
            "fleet",
            "cluster",
            "rules",
            "policy",
            "report",
            "schedule",
            "spec",
            "rollout",
            "campaign",
            "mark",
            "identity",
            "token");

    private final Schemas schemas = new Schemas();
    private final ObjectNode components = Json.MAPPER.createObjectNode();
    private final Map<String, Class<?>> named = new HashMap<>();

    private OpenApi() {}

    static String regenerate(String document) {
        String routes = document.substring(0, document.indexOf(SCHEMAS) + SCHEMAS.length());
        OpenApi api = new OpenApi();
        Pattern.compile(REFERENCE + "(\\w+)").matcher(routes).results().forEach(found -> api.add(found.group(1)));
        return routes
                + api.components.properties().stream()
                        .sorted(Map.Entry.comparingByKey())
                        .map(schema -> block(schema.getKey(), schema.getValue()).indent(4))
                        .collect(Collectors.joining());
    }

    private void add(String name) {
        Optional<Class<?>> type = recordNamed(name.replaceFirst("Input$", ""));
        if (type.isPresent()) {
            referenceTo(type.get(), name.endsWith("Request") || name.endsWith("Input"));
            return;
        }
        Class<?> item = recordNamed(name.replaceFirst("Page$", ""))
                .orElseThrow(() -> new AssertionError("no record is named " + name));
        ObjectNode page = described(Items.class, schemas.shallow(Items.class, false, part -> referenceTo(part, false)));
        page.withObject("/properties/items").putObject("items").put("$ref", referenceTo(item, false));
        components.set(name, page);
    }

    private String referenceTo(Class<?> type, boolean isInput) {
        String plain =
                type.getName().substring(type.getPackageName().length() + 1).replace("$", "");
        String name = isInput && !plain.endsWith("Request") ? plain + "Input" : plain;
        Class<?> holder = named.putIfAbsent(name, type);
        if (holder == null) {
            components.set(name, described(type, schemas.shallow(type, isInput, part -> referenceTo(part, isInput))));
        } else {
            assertThat(holder).as("the one record named %s", name).isEqualTo(type);
        }
        return REFERENCE + name;
    }

    private static ObjectNode described(Class<?> type, ObjectNode schema) {
        RecordComment comment = RecordComment.of(type);
        ObjectNode described = Json.MAPPER.createObjectNode();
        if (!comment.summary().isEmpty()) {
            described.put("description", comment.summary());
        }
        comment.fields().forEach((field, words) -> {
            if (schema.path("properties").get(field) instanceof ObjectNode property) {
                property.put("description", words);
            }
        });
        return described.setAll(schema);
    }

    private static Optional<Class<?>> recordNamed(String name) {
        return PACKAGES.stream()
                .<Class<?>>map(
                        each -> Class.forName(OpenApi.class.getModule(), "dev.slipway.contracts." + each + "." + name))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Writes a short value as one line of YAML, and any other as a block. */
    private static String block(String key, JsonNode value) {
        String line = quoted(key) + ": " + flow(value);
        if (line.length() <= 100 || !(value.isObject() || value.path(0).isObject())) {
            return line;
        }
        return quoted(key) + ":\n"
                + (value.isObject()
                                ? fields(value)
                                : value.valueStream()
                                        .map(item ->
                                                "-" + fields(item).indent(2).substring(1))
                                        .collect(Collectors.joining()))
                        .indent(2)
                        .stripTrailing();
    }

    private static String fields(JsonNode object) {
        return object.propertyStream()
                .map(field -> block(field.getKey(), field.getValue()))
                .collect(Collectors.joining("\n"));
    }

    private static String flow(JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream()
                    .map(field -> quoted(field.getKey()) + ": " + flow(field.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (value.isArray()) {
            return value.valueStream().map(OpenApi::flow).collect(Collectors.joining(", ", "[", "]"));
        }
        return value.isString() ? quoted(value.asString()) : value.toString();
    }

    private static String quoted(String text) {
        return text.matches("(?i)(?!(true|false|null|yes|no|on|off|y|n)$)[a-z$][\\w-]*")
                ? text
                : "'" + text.replace("'", "''") + "'";
    }
}
