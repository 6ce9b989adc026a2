package dev.slipway.formats.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.schedule.Day;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.Waiver;
import java.io.IOException;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Generates the JSON Schema of a kind of file from the records that it is read into. */
final class FileSchema {
    /** These fields are nullable, but their records reject a missing value with their own message. */
    private static final Set<String> ALSO_REQUIRED = Set.of(
            "RolloutSpec.action",
            "CampaignSpec.rollout",
            "UpgradePolicySpec.campaign",
            "Window.start",
            "Window.end",
            "Freeze.from");

    private FileSchema() {}

    /** Fails unless the committed schema is up to date. {@code -Dschemas.write} regenerates it. */
    static Schema committed(String kind, Class<?> spec) throws IOException {
        Path file = Path.of(
                "../../contracts", kind.replaceAll("(?<=.)(?=[A-Z])", "-").toLowerCase(Locale.ROOT) + ".schema.json");
        ObjectNode expected = schema(kind, spec);
        if (Boolean.getBoolean("schemas.write")) {
            Files.writeString(file, expected.toPrettyString() + "\n");
        }
        assertThat(Json.MAPPER.readTree(file)).as("-Dschemas.write renews it").isEqualTo(expected);
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(expected);
    }

    private static ObjectNode schema(String kind, Class<?> spec) {
        ObjectNode root = (ObjectNode) Json.MAPPER.readTree("""
        {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Slipway KIND", "type": "object",
         "required": ["apiVersion", "kind", "metadata", "spec"], "additionalProperties": false,
         "properties": {"$schema": {"type": "string"}, "apiVersion": {"const": "slipway.dev/v1"}, "kind": {"const": "KIND"},
           "metadata": {"type": "object", "required": ["name"], "additionalProperties": false,
             "properties": {"name": {"type": "string"}, "cluster": {"type": "string"}, "namespace": {"type": "string"},
               "labels": {"type": "object"}, "annotations": {"type": "object"}}}}}""".replace("KIND", kind));
        if (spec != RolloutSpec.class) {
            root.withObject("/properties/metadata/properties").remove("cluster");
        }
        root.withObject("properties").set("spec", schemaOf(spec, root.putObject("$defs")));
        return root;
    }

    private static ObjectNode schemaOf(Type generic, ObjectNode definitions) {
        ObjectNode schema = Json.MAPPER.createObjectNode();
        if (generic instanceof ParameterizedType collection) {
            Type[] inner = collection.getActualTypeArguments();
            return collection.getRawType() == List.class
                    ? schema.put("type", "array").set("items", schemaOf(inner[0], definitions))
                    : inner[1] == Object.class
                            ? schema.put("type", "object")
                            : schema.put("type", "object").set("additionalProperties", schemaOf(inner[1], definitions));
        }
        Class<?> type = (Class<?>) generic;
        if (type == Action.class) {
            RecordFields.actions().forEach((name, kind) -> {
                schema.withArray("oneOf").add(schemaOf(kind, definitions));
                definitions
                        .withObject(kind.getSimpleName())
                        .withObject("properties")
                        .putObject("type")
                        .put("const", name);
                definitions
                        .withObject(kind.getSimpleName())
                        .withArray("required")
                        .add("type");
            });
        } else if (type == Day.class) {
            Stream.of(Day.values())
                    .forEach(day -> schema.withArray("enum").add(day.wireName()).add(day.abbreviation()));
        } else if (type.isEnum()) {
            Stream.of(type == ReasonCode.class ? Waiver.WAIVABLE.toArray() : type.getEnumConstants())
                    .forEach(constant -> schema.withArray("enum").add(((WireName) constant).wireName()));
        } else if (type == Concurrency.class || type == Selector.class) {
            schema.putArray("type").add("string").add(type == Selector.class ? "object" : "integer");
        } else if (type.isRecord() && type != Version.class) {
            define(RecordFields.of(type), definitions);
            schema.put("$ref", "#/$defs/" + type.getSimpleName());
        } else {
            schema.put(
                    "type",
                    type == boolean.class || type == Boolean.class
                            ? "boolean"
                            : type == Integer.class || type == int.class ? "integer" : "string");
        }
        Optional.ofNullable(Map.of(
                                Duration.class,
                                "10m",
                                Version.class,
                                "v1.33.7+rke2r3",
                                Concurrency.class,
                                "25%",
                                Selector.class,
                                "zone=a,!canary",
                                LocalTime.class,
                                "22:00",
                                LocalDate.class,
                                "2026-12-24",
                                ZoneId.class,
                                "Europe/Berlin")
                        .get(type))
                .ifPresent(example -> schema.putArray("examples").add(example));
        return schema;
    }

    private static void define(RecordFields recordFields, ObjectNode definitions) {
        String name = recordFields.type().getSimpleName();
        if (definitions.has(name)) {
            return;
        }
        ObjectNode definition =
                definitions.putObject(name).put("type", "object").put("additionalProperties", false);
        for (Parameter field : recordFields.fields()) {
            definition
                    .withObject("properties")
                    .set(field.getName(), schemaOf(field.getParameterizedType(), definitions));
            if (field.getName().endsWith("OfMonth")) {
                // A file may also name them, as in first and last.
                definition
                        .withObject("/properties/" + field.getName() + "/items")
                        .putArray("type")
                        .add("integer")
                        .add("string");
            }
            boolean hasDefault = RecordFields.isNullable(field)
                    || Set.of(boolean.class, int.class, List.class, Map.class).contains(field.getType());
            if (!hasDefault || ALSO_REQUIRED.contains(name + "." + field.getName())) {
                definition.withArray("required").add(field.getName());
            }
        }
    }
}
