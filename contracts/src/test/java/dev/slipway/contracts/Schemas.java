package dev.slipway.contracts;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.CustomDefinitionProviderV2;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import dev.slipway.contracts.command.PublicCommand;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.spec.Action;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Derives a record's JSON Schema. A command's schema describes what Slipway accepts, so it forbids unknown fields and
 * requires nothing that has a default. Any other schema describes what Slipway writes, and allows the fields of later
 * releases.
 */
final class Schemas {
    /** Collections that records of earlier releases lack, and that a schema therefore must not require. */
    private static final Set<String> ADDED_LATER = Set.of(
            "Node.options",
            "Node.taints",
            "Hazard.addOns",
            "ReleaseCatalogue.removals",
            "NodeFailed.pausesRollout",
            "Plan.passed",
            "Progress.withSkippedNodes",
            "DrainForecast.outages",
            "DrainForecast.down",
            "Plan.wayBack",
            "ClusterStatus.blockedDrains",
            "CampaignMember.disruption",
            "ClusterStatus.findings",
            "Policy.pullSecrets",
            "Policy.drainRules",
            "Policy.waivers",
            "nextActions");

    private final SchemaGenerator written = generator(false);
    private final SchemaGenerator taken = generator(true);
    private final Specimens specimens = new Specimens(0);

    ObjectNode of(String name, Class<?> type) {
        return (PublicCommand.class.isAssignableFrom(type) ? taken : written)
                .generateSchema(type)
                .put("title", name);
    }

    /** Returns the schema of one record, with references to any other records. */
    ObjectNode shallow(Class<?> type, boolean isTaken, Function<Class<?>, String> referenceTo) {
        var config = config(isTaken, (resolved, context) -> {
            Class<?> part = resolved.getErasedType();
            boolean isOwn = part == type
                    || (part != Action.class && Action.class.isAssignableFrom(part) && type == Action.class);
            if (part == JsonNode.class) {
                return new CustomDefinition(Json.MAPPER.createObjectNode().put("type", "object"), true);
            }
            return isOwn || text(part) != null || !(part.isRecord() || part == Action.class)
                    ? null
                    : new CustomDefinition(Json.MAPPER.createObjectNode().put("$ref", referenceTo.apply(part)), true);
        });
        ObjectNode schema = new SchemaGenerator(config.with(Option.INLINE_ALL_SCHEMAS)
                        .without(Option.SCHEMA_VERSION_INDICATOR)
                        .build())
                .generateSchema(type);
        // Next to a reference, this keyword would forbid every field.
        schema.findParents("$ref").forEach(reference -> ((ObjectNode) reference).remove("additionalProperties"));
        return schema;
    }

    private SchemaGenerator generator(boolean forCommands) {
        return new SchemaGenerator(config(forCommands, (type, context) -> null).build());
    }

    private SchemaGeneratorConfigBuilder config(boolean forCommands, CustomDefinitionProviderV2 special) {
        var config = new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
                .with(Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES);
        if (forCommands) {
            config.with(Option.FORBIDDEN_ADDITIONAL_PROPERTIES_BY_DEFAULT);
        }
        config.forFields()
                .withRequiredCheck(field -> !isNullable(field)
                        && !ADDED_LATER.contains(field.getName())
                        && !ADDED_LATER.contains(
                                field.getDeclaringType().getErasedType().getSimpleName() + "." + field.getName())
                        && !(forCommands && hasDefault(field)));
        config.forTypesInGeneral()
                .withPropertySorter((first, second) -> 0)
                .withCustomDefinitionProvider(special)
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
                        return new CustomDefinition(
                                choice,
                                CustomDefinition.DefinitionType.STANDARD,
                                CustomDefinition.AttributeInclusion.NO);
                    }
                    ObjectNode text = text(type);
                    if (forCommands && type == Concurrency.class) {
                        text.putArray("type").add("string").add("integer");
                    }
                    return text == null ? null : new CustomDefinition(text, true);
                });
        return config;
    }

    private static ObjectNode text(Class<?> type) {
        ObjectNode schema = Json.MAPPER.createObjectNode().put("type", "string");
        if (type == ReasonCode.class || type == Identity.Change.class) {
            // The set of values is open, so that a validating consumer does not break when a release adds a code.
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

    private static boolean isNullable(FieldScope field) {
        return field.getRawMember().getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    /** Finds out by deserializing, because the defaults are in the records' own code. */
    private boolean hasDefault(FieldScope field) {
        Class<?> owner = field.getDeclaringType().getErasedType();
        ObjectNode whole = Json.MAPPER.valueToTree(specimens.of(owner).least());
        try {
            Json.MAPPER.treeToValue(whole.without(field.getName()), owner);
            return true;
        } catch (JacksonException e) {
            return false;
        }
    }
}
