package dev.slipway.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.exc.InvalidNullException;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.type.LogicalType;

/**
 * Parses a request body strictly, so that a misspelt safety option cannot fall back to its default. Jackson's own
 * messages are never passed on, because they quote the input, which may be a kubeconfig.
 */
public final class StrictBodyReader {

    /** A kubeconfig of this size still fits one Kafka record after encryption and base64 encoding. */
    public static final int MAX_BYTES = 512 * 1024;

    private static final JsonMapper STRICT = Json.MAPPER
            .rebuild()
            .enable(
                    DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                    DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .withCoercionConfig(
                    LogicalType.Textual,
                    text -> text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
            .addModule(new SimpleModule().addDeserializer(Duration.class, new IsoDuration()))
            .build();

    private StrictBodyReader() {}

    public static <T> T read(InputStream body, Class<T> type) throws IOException {
        return read(body.readNBytes(MAX_BYTES + 1), type);
    }

    /** An empty body counts as an empty object. */
    public static <T> T read(byte[] bytes, Class<T> type) {
        if (bytes.length > MAX_BYTES) {
            throw new ApiRefusal(
                    413,
                    Reason.of(
                            ReasonCode.INVALID_REQUEST, "the body is over the limit of " + MAX_BYTES / 1024 + " KiB"));
        }
        JsonNode tree = parse(bytes.length == 0 ? "{}".getBytes(UTF_8) : bytes);
        try {
            return STRICT.treeToValue(tree, type);
        } catch (JacksonException e) {
            String field = fieldOf(e);
            throw ApiRefusal.invalid((field.isEmpty() ? "" : field + ": ") + messageOf(e));
        }
    }

    private static JsonNode parse(byte[] bytes) {
        try (JsonParser parser = STRICT.createParser(bytes)) {
            return oneObject(parser);
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            throw ApiRefusal.invalid("the body is not valid JSON"
                    + (at == null || at.getLineNr() < 1
                            ? ""
                            : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
        }
    }

    private static JsonNode oneObject(JsonParser parser) {
        if (parser.nextToken() == JsonToken.START_OBJECT) {
            try {
                JsonNode tree = STRICT.readTree(parser);
                if (parser.nextToken() == null) {
                    return tree;
                }
            } catch (DatabindException e) {
                throw ApiRefusal.invalid(
                        MessageText.excerpt(String.valueOf(parser.currentName()), 100) + ": given more than once");
            }
        }
        throw ApiRefusal.invalid("the body must be one JSON object");
    }

    private static String fieldOf(JacksonException failure) {
        String path = failure.getPath().stream()
                .map(step ->
                        step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                .collect(Collectors.joining());
        return MessageText.excerpt(path.replaceFirst("^\\.", ""), 200);
    }

    private static String messageOf(JacksonException failure) {
        // The records validate themselves, with messages that are written for the caller.
        if (failure.getCause() instanceof IllegalArgumentException invalid) {
            return String.valueOf(invalid.getMessage());
        }
        return switch (failure) {
            case UnrecognizedPropertyException unknown ->
                "unknown field; the known ones are "
                        + unknown.getKnownPropertyIds().stream()
                                .map(Object::toString)
                                .sorted()
                                .collect(Collectors.joining(", "));
            case InvalidNullException ignored -> "a value is required";
            case InvalidTypeIdException ignored ->
                "its type must be 'upgrade', 'restart-service', 'rotate-certificates' or 'job'";
            case MismatchedInputException mismatch
            when mismatch.getTargetType() != null -> "expected " + describeType(mismatch.getTargetType());
            case InputCoercionException ignored -> "the number is out of range";
            default -> "the value cannot be read";
        };
    }

    private static String describeType(Class<?> type) {
        if (type == Duration.class) {
            return "an ISO 8601 duration like \"PT10M\"";
        }
        if (type == Concurrency.class) {
            return "a count like 2 or a share like \"25%\", or \"auto\" for a rollout's workers";
        }
        if (type == LocalTime.class || type == LocalDate.class || type == ZoneId.class) {
            return "a time like \"19:00\", a date like \"2026-12-24\" or a zone like \"Europe/Berlin\", whichever the field is";
        }
        if (Set.of(int.class, Integer.class, long.class, Long.class).contains(type)) {
            return "a whole number, without quotes";
        }
        if (type == boolean.class || type == Boolean.class) {
            return "true or false";
        }
        if (type == String.class || type == Version.class || type == Selector.class || type.isEnum()) {
            return "a string";
        }
        return Collection.class.isAssignableFrom(type) ? "an array" : "an object";
    }

    /** Accepts only ISO 8601. Jackson would also accept a bare number, whose unit the caller could only guess. */
    private static final class IsoDuration extends ValueDeserializer<Duration> {
        @Override
        public Duration deserialize(JsonParser parser, DeserializationContext context) {
            try {
                return Duration.parse(parser.getValueAsString(""));
            } catch (DateTimeParseException e) {
                return context.reportInputMismatch(Duration.class, "not a duration");
            }
        }
    }
}
