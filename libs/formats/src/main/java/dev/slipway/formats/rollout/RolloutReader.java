package dev.slipway.formats.rollout;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.schedule.Day;
import dev.slipway.contracts.schedule.Window;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.Waiver;
import dev.slipway.formats.text.Durations;
import dev.slipway.formats.text.ScheduleSyntax;
import dev.slipway.formats.text.TypoSuggestion;
import dev.slipway.formats.text.UpgradeTargets;
import dev.slipway.formats.yaml.LabelSelectors;
import dev.slipway.formats.yaml.YamlField;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a {@code Rollout}. */
public final class RolloutReader {
    public static final String API_VERSION = "slipway.dev/v1";
    public static final String KIND = "Rollout";

    /** Names the cluster in a file that is also a custom resource, whose metadata can have no field for it. */
    public static final String CLUSTER_ANNOTATION = "slipway.dev/cluster";

    private static final Map<Class<?>, Function<String, Object>> VALUES = Map.of(
            Duration.class,
            Durations::parse,
            Version.class,
            UpgradeTargets::version,
            Selector.class,
            Selector::parse,
            Concurrency.class,
            Concurrency::parse,
            Day.class,
            ScheduleSyntax::day,
            LocalTime.class,
            ScheduleSyntax::time,
            LocalDate.class,
            ScheduleSyntax::date,
            ZoneId.class,
            ScheduleSyntax::zone,
            Instant.class,
            ScheduleSyntax::instant);

    private RolloutReader() {}

    /** Checks the outline of a document that is about no single cluster, and returns the field of its name. */
    public static YamlField nameOf(YamlField document) {
        return document.only("$schema", "apiVersion", "kind", "metadata", "spec")
                .get("metadata")
                .only("name", "namespace", "labels", "annotations")
                .get("name");
    }

    public static Optional<RequestedRollout> read(YamlField document) {
        int before = document.errors();
        YamlField metadata = document.only("$schema", "apiVersion", "kind", "metadata", "spec")
                .get("metadata")
                .only("name", "cluster", "namespace", "labels", "annotations");
        Optional<String> name = metadata.get("name").required().text();
        Optional<String> cluster = metadata.get("cluster")
                .as(Cluster::checkName)
                .or(() -> metadata.get("annotations").get(CLUSTER_ANNOTATION).as(Cluster::checkName));
        return value(document.get("spec").required(), RolloutSpec.class, false)
                .map(RolloutSpec.class::cast)
                .flatMap(spec -> metadata.get("name")
                        .build(
                                before,
                                () -> new RequestedRollout(
                                        cluster.orElse(null),
                                        spec.toBuilder()
                                                .name(name.orElseThrow())
                                                .build(),
                                        document)));
    }

    /** Reads one record of a spec outside a Rollout, such as a maintenance window in a fleet file. */
    public static <T extends Record> Optional<T> part(YamlField field, Class<T> type) {
        return value(field, type, false).map(type::cast);
    }

    private static Optional<Object> value(YamlField field, Type type, boolean script) {
        if (!field.isPresent()) {
            return Optional.empty();
        }
        Optional<?> value = type instanceof ParameterizedType generic
                ? collection(field, generic, script)
                : single(field, (Class<?>) type, script);
        return value.map(Object.class::cast);
    }

    private static Optional<?> collection(YamlField field, ParameterizedType type, boolean script) {
        Type[] arguments = type.getActualTypeArguments();
        if (type.getRawType() == List.class) {
            return Optional.of(field.each(item -> value(item, arguments[0], script)));
        }
        if (arguments[1] == Integer.class || arguments[1] == LocalDate.class) {
            Map<String, Object> values = new LinkedHashMap<>();
            field.keys()
                    .forEach(key -> value(field.get(key).required(), arguments[1], false)
                            .ifPresent(value -> values.put(key, value)));
            return Optional.of(values);
        }
        return arguments[1] == Object.class
                ? field.object()
                : Optional.of(field.eachValue(script ? YamlField::script : YamlField::text));
    }

    private static Optional<?> single(YamlField field, Class<?> type, boolean script) {
        if (type == Selector.class && field.isMapping()) {
            return LabelSelectors.read(field);
        }
        Function<String, Object> parser = VALUES.get(type);
        if (parser != null) {
            return field.as(parser);
        } else if (type == String.class) {
            return script ? field.script() : field.text();
        } else if (type == boolean.class || type == Boolean.class) {
            return Optional.of(field.flag(false));
        } else if (type == Integer.class || type == int.class) {
            return field.integer().map(number -> Math.clamp(number, Integer.MIN_VALUE, Integer.MAX_VALUE));
        } else if (type.isEnum()) {
            Map<String, Object> constants = new LinkedHashMap<>();
            Stream.of(type == ReasonCode.class ? Waiver.WAIVABLE.toArray() : type.getEnumConstants())
                    .forEach(constant -> constants.put(((WireName) constant).wireName(), constant));
            return field.as(text -> choose(text, constants));
        } else if (type == Window.class) {
            return WindowReader.read(field);
        } else if (type == Action.class) {
            return field.get("type")
                    .required()
                    .as(text -> choose(text, RecordFields.actions()))
                    .flatMap(kind -> record(field, RecordFields.of(kind), "type"));
        }
        return record(field, RecordFields.of(type));
    }

    private static Optional<Object> record(YamlField field, RecordFields recordFields, String... alsoKnown) {
        int before = field.errors();
        field.only(Stream.concat(
                        Stream.of(alsoKnown), recordFields.fields().stream().map(Parameter::getName))
                .toArray(String[]::new));
        if (!field.isMapping()) {
            return Optional.empty();
        }
        Map<String, Object> values = new HashMap<>();
        for (Parameter part : recordFields.fields()) {
            YamlField inner = field.get(part.getName());
            value(inner, part.getParameterizedType(), RecordFields.SCRIPTS.contains(part.getName()))
                    .or(() -> defaultValue(inner, part))
                    .ifPresent(value -> values.put(part.getName(), value));
        }
        return field.build(before, () -> recordFields.create(values));
    }

    private static Optional<Object> defaultValue(YamlField field, Parameter part) {
        if (RecordFields.isNullable(part)) {
            return Optional.empty();
        }
        Object nothing = Map.<Class<?>, Object>of(
                        boolean.class, false, int.class, 0, List.class, List.of(), Map.class, Map.of())
                .get(part.getType());
        if (nothing == null) {
            field.required();
        }
        return Optional.ofNullable(nothing);
    }

    private static <T> T choose(String text, Map<String, T> choices) {
        T chosen = choices.get(text);
        if (chosen == null) {
            throw new IllegalArgumentException("expected one of " + String.join(", ", choices.keySet())
                    + TypoSuggestion.hint(TypoSuggestion.to(text, choices.keySet())));
        }
        return chosen;
    }
}
