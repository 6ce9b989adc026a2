package dev.slipway.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Mark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** The committed schemas are the records' own. {@code -Dschemas.write} writes them again. */
class SchemasTest {

    private static final Path FOLDER = Path.of("schemas");

    @Test
    void everyPublicTypeHasACommittedSchemaThatMatchesItsRecord() throws IOException {
        Map<String, Class<?>> types =
                new TreeMap<>(Map.of("dev.slipway.ledger.v1", Ledger.class, "dev.slipway.mark.v1", Mark.class));
        MessageTypes.all().forEach((name, type) -> {
            if (MessageTypes.topicOf(type).isPublic()) {
                types.put(name, type);
            }
        });
        SchemaGenerator generator = generator();
        for (var type : types.entrySet()) {
            ObjectNode schema = generator.generateSchema(type.getValue()).put("title", type.getKey());
            Path file = FOLDER.resolve(type.getKey() + ".json");
            if (Boolean.getBoolean("schemas.write")) {
                Files.createDirectories(FOLDER);
                Files.writeString(file, schema.toPrettyString() + "\n");
            }
            assertThat(Json.MAPPER.readTree(file))
                    .as("%s; -Dschemas.write renews it", file)
                    .isEqualTo(schema);
        }
        try (Stream<Path> files = Files.list(FOLDER)) {
            assertThat(files).hasSize(types.size());
        }
    }

    private static SchemaGenerator generator() {
        var config = new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
                .with(Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES);
        config.forFields().withRequiredCheck(SchemasTest::required);
        config.forTypesInGeneral()
                .withPropertySorter((first, second) -> 0)
                .withCustomDefinitionProvider((resolved, context) -> {
                    Class<?> type = resolved.getErasedType();
                    if (type == Action.class) {
                        ObjectNode choice = Json.MAPPER.createObjectNode();
                        for (JsonSubTypes.Type kind :
                                type.getAnnotation(JsonSubTypes.class).value()) {
                            ObjectNode action = context.createStandardDefinition(
                                    context.getTypeContext().resolve(kind.value()), null);
                            action.withObject("properties").putObject("type").put("const", kind.name());
                            action.withArray("required").add("type");
                            choice.withArray("oneOf").add(action);
                        }
                        return new CustomDefinition(choice);
                    }
                    ObjectNode text = text(type);
                    return text == null ? null : new CustomDefinition(text, true);
                });
        return new SchemaGenerator(config.build());
    }

    private static ObjectNode text(Class<?> type) {
        ObjectNode schema = Json.MAPPER.createObjectNode().put("type", "string");
        if (type == ReasonCode.class || type == Identity.Change.class) {
            // An open set: a consumer that validates must not break when a release adds a code.
            return schema.put("pattern", "^[a-z][a-z0-9-]*$");
        }
        if (type.isEnum()) {
            Arrays.stream(type.getEnumConstants())
                    .forEach(value -> schema.withArray("enum").add(((WireName) value).wireName()));
            return schema;
        }
        if (type == Duration.class || type == Instant.class) {
            return schema.put("format", type == Duration.class ? "duration" : "date-time");
        }
        return Set.of(Version.class, Selector.class, Concurrency.class, LocalTime.class, LocalDate.class, ZoneId.class)
                        .contains(type)
                ? schema
                : null;
    }

    private static boolean required(FieldScope field) {
        return !field.getRawMember().getAnnotatedType().isAnnotationPresent(Nullable.class);
    }
}
