package dev.slipway.executor.readers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.contracts.Json;
import dev.slipway.executor.worker.ParallelCalls;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads any resource as JSON. A resource that the cluster does not have reads as empty. Lists are paged and parsed one
 * item at a time, so a large cluster costs only the memory of the extracted facts.
 */
public record GenericResourceReader(ClusterApi api) {
    private static final int PAGE_SIZE = 500;
    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9.-]{0,252}");
    /** These fields make up most of a pod or a Node, and no reader uses them. */
    private static final Set<String> SKIPPED_FIELDS =
            Set.of("managedFields", "env", "volumeMounts", "projected", "livenessProbe", "readinessProbe", "images");

    public <T> List<T> list(ApiResource resource, Function<JsonNode, T> reader) {
        return list(resource, null, Map.of(), reader);
    }

    /** The query may have a {@code labelSelector}, a {@code fieldSelector} and a {@code limit} for each page. */
    public <T> List<T> list(
            ApiResource resource, @Nullable String namespace, Map<String, String> query, Function<JsonNode, T> reader) {
        String path = resource.path(namespace) + "?limit=" + query.getOrDefault("limit", Integer.toString(PAGE_SIZE))
                + query.entrySet().stream()
                        .filter(part -> !part.getKey().equals("limit"))
                        .map(part -> "&" + part.getKey() + "=" + URLEncoder.encode(part.getValue(), UTF_8))
                        .collect(Collectors.joining());
        List<T> items = new ArrayList<>();
        Optional<String> page = fetch("list", resource, path);
        while (page.isPresent()) {
            String text = page.get();
            Optional<String> next =
                    continuation(text).map(token -> path + "&continue=" + URLEncoder.encode(token, UTF_8));
            // The next page is fetched while this one is parsed.
            try (ParallelCalls.Group calls = new ParallelCalls.Group()) {
                Supplier<Optional<String>> following =
                        calls.start(() -> next.flatMap(rest -> fetch("list", resource, rest)));
                read(text, reader, items);
                page = following.get();
            }
        }
        return items;
    }

    /**
     * A name from an owner reference can be any text. No object has a name that is unsafe in a path, so such a name
     * reads as empty.
     */
    public Optional<JsonNode> get(ApiResource resource, @Nullable String namespace, String name) {
        if (!isObjectName(name)) {
            return Optional.empty();
        }
        return fetch("get", resource, resource.path(namespace) + "/" + name).map(Json.MAPPER::readTree);
    }

    public static boolean isObjectName(String name) {
        return NAME.matcher(name).matches();
    }

    public boolean serves(ApiResource resource) {
        return document(resource.root()).stream()
                .flatMap(list -> list.path("resources").valueStream())
                .anyMatch(each -> ObjectJson.text(each, "/name").equals(resource.plural()));
    }

    /** Reads a path that is not a resource, such as a discovery document. */
    public Optional<JsonNode> document(String path) {
        return text(path).map(Json.MAPPER::readTree);
    }

    public Optional<String> text(String path) {
        return raw("get", path, path);
    }

    /** RBAC refuses a request before the API server checks whether the resource exists. */
    private Optional<String> fetch(String verb, ApiResource resource, String path) {
        try {
            return raw(verb, resource.title(), path);
        } catch (ClusterException e) {
            if (e.kind() == ClusterException.Kind.FORBIDDEN && !serves(resource)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Optional<String> raw(String verb, String resource, String path) {
        return Optional.ofNullable(api.<@Nullable String>read(verb, resource, client -> client.raw(path)));
    }

    private static Optional<String> continuation(String page) {
        try (JsonParser parser = Json.MAPPER.createParser(page)) {
            return Optional.of(seek(parser, "metadata") ? ObjectJson.text(tree(parser), "/continue") : "")
                    .filter(token -> !token.isEmpty());
        }
    }

    private static <T> void read(String page, Function<JsonNode, T> reader, List<T> into) {
        try (JsonParser parser = Json.MAPPER.createParser(page)) {
            if (seek(parser, "items") && parser.isExpectedStartArrayToken()) {
                while (parser.nextToken() == JsonToken.START_OBJECT) {
                    into.add(reader.apply(tree(parser)));
                }
            }
        }
    }

    /** Parses the value at the parser's position. A label may have any name, so only objects and arrays are skipped. */
    private static JsonNode tree(JsonParser parser) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = nodes.objectNode();
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    if (parser.nextToken().isStructStart() && SKIPPED_FIELDS.contains(name)) {
                        parser.skipChildren();
                    } else {
                        object.set(name, tree(parser));
                    }
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = nodes.arrayNode();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(tree(parser));
                }
                yield array;
            }
            case VALUE_STRING -> nodes.stringNode(parser.getString());
            case VALUE_NUMBER_INT -> nodes.numberNode(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> nodes.numberNode(parser.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(parser.getBooleanValue());
            default -> nodes.nullNode();
        };
    }

    /** Moves the parser to the value of a top-level field. */
    private static boolean seek(JsonParser parser, String field) {
        parser.nextToken();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            if (name.equals(field)) {
                return true;
            }
            parser.skipChildren();
        }
        return false;
    }
}
