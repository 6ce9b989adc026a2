package dev.slipway.formats.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.rollout.Day;
import dev.slipway.contracts.rollout.RolloutSpec;
import dev.slipway.contracts.rollout.Waiver;
import dev.slipway.contracts.rollout.Window;
import dev.slipway.formats.Given;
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
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class RolloutFileTest {
    private static final Path SCHEMA = Path.of("../../contracts/rollout.schema.json");

    /** Their records say so in words of their own. */
    private static final Set<String> ALSO_REQUIRED =
            Set.of("RolloutSpec.action", "Window.start", "Window.end", "Freeze.from");

    private static final String WHOLE = """
        apiVersion: slipway.dev/v1
        kind: Rollout
        metadata: {name: monthly, cluster: edge-1}
        spec:
          action: {type: upgrade, channel: latest-patch}
          revision: costs $$X
          selector: {matchExpressions: [{key: pool, operator: In, values: ["", a]}]}
          workerConcurrency: 25% rounded up
          skipUnready: true
          settle: PT30S
          drain: {timeout: 1h30m, gracePeriod: 0s}
          waivers: [{check: skipped-minor, reason: tested in $STAGING}]
          hooks:
            approval: true
            preDrain: [{name: example.com/backup, timeout: 5m}]
          schedule:
            windows: [{days: [sat, Sunday], start: 22:00, end: 4am, timeZone: UTC}]
            freezes: [{from: 2026-12-20, to: 2027-01-03, reason: holidays}]
            soak: 10m
          jobs: {registry: mirror.example.com, pullSecrets: [mirror], prePull: [rancher/hardened-etcd:v3.5.26]}
          groups:
            - {name: canary, only: workers, selector: canary, hooks: {}, labels: {stage: "no"}}
            - {name: rest, concurrency: 3, pod: {container: {env: [{name: DEBUG, value: "true"}]}}}
        """;

    @Test
    void everyFieldSurvivesBeingPrinted() {
        RolloutSpec spec = Given.text(WHOLE).spec();

        assertThat(spec.revision()).isEqualTo("costs $X");
        assertThat(spec.schedule().windows()).map(Window::toString).containsExactly("sat,sun 22:00-04:00 UTC");
        assertThat(spec.terms()).map(terms -> terms.hooks().approval()).containsExactly(false, true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        type: upgrade          | type: upgarde     | in.yaml:5: spec.action.type: expected one of upgrade, restart-service, rotate-certificates, job; did you mean upgrade?
        channel: latest-patch  | version: stable   | if it names a channel, give it as one
        channel: latest-patch  | channel: "https://me:hunter2@example.com/a" | no user or query
        skipUnready            | skipUnredy        | in.yaml:9: spec.skipUnredy: is not a field here; did you mean skipUnready?
        soak: 10m              | soak: 600         | '600' is not a duration
        name: rest             | name: canary      | two groups are named canary
        name: monthly          | labels: {}        | metadata.name: is required
        skipUnready: true      | secretFacts: {}   | spec.secretFacts: is not a field here
        {name: example.com/backup, | {             | spec.hooks.preDrain[0].name: is required
        """)
    void refuses(String right, String wrong, String complaint) {
        assertThat(Given.text(WHOLE.replace(right, wrong)).errors())
                .singleElement()
                .asString()
                .contains(complaint)
                .doesNotContain("hunter2");
    }

    /** {@code -Dschemas.write} writes it again. */
    @Test
    void theCommittedSchemaIsThatOfTheRecordsAndTakesWhatIsPrinted() throws IOException {
        ObjectNode expected = schema();
        if (Boolean.getBoolean("schemas.write")) {
            Files.writeString(SCHEMA, expected.toPrettyString() + "\n");
        }
        assertThat(Json.MAPPER.readTree(SCHEMA)).as("-Dschemas.write renews it").isEqualTo(expected);

        var schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(expected);
        for (String text : List.of(WHOLE, Given.PAIR)) {
            ObjectNode printed = Json.MAPPER.valueToTree(
                    RolloutWriter.document("edge", Given.text(text).spec()));
            assertThat(schema.validate(printed)).isEmpty();
            printed.withObject("spec").put("skipUnredy", true);
            assertThat(schema.validate(printed)).hasSize(1);
        }
    }

    private static ObjectNode schema() {
        ObjectNode root = (ObjectNode) Json.MAPPER.readTree("""
        {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Slipway Rollout", "type": "object",
         "required": ["apiVersion", "kind", "metadata", "spec"], "additionalProperties": false,
         "properties": {"$schema": {"type": "string"}, "apiVersion": {"const": "slipway.dev/v1"}, "kind": {"const": "Rollout"},
           "metadata": {"type": "object", "required": ["name"], "additionalProperties": false,
             "properties": {"name": {"type": "string"}, "cluster": {"type": "string"}, "namespace": {"type": "string"},
               "labels": {"type": "object"}, "annotations": {"type": "object"}}}}}""");
        root.withObject("properties").set("spec", schemaOf(RolloutSpec.class, root.putObject("$defs")));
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
            Shape.actions().forEach((name, kind) -> {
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
            define(Shape.of(type), definitions);
            schema.put("$ref", "#/$defs/" + type.getSimpleName());
        } else {
            schema.put(
                    "type",
                    type == boolean.class || type == Boolean.class
                            ? "boolean"
                            : type == Integer.class ? "integer" : "string");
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

    private static void define(Shape shape, ObjectNode definitions) {
        String name = shape.type().getSimpleName();
        if (definitions.has(name)) {
            return;
        }
        ObjectNode definition =
                definitions.putObject(name).put("type", "object").put("additionalProperties", false);
        for (Parameter field : shape.fields()) {
            definition
                    .withObject("properties")
                    .set(field.getName(), schemaOf(field.getParameterizedType(), definitions));
            boolean hasDefault = Shape.isNullable(field)
                    || Set.of(boolean.class, List.class, Map.class).contains(field.getType());
            if (!hasDefault || ALSO_REQUIRED.contains(name + "." + field.getName())) {
                definition.withArray("required").add(field.getName());
            }
        }
    }
}
