package dev.slipway.formats.rollout;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.WireName;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.text.Durations;
import dev.slipway.formats.yaml.Placeholders;
import java.lang.reflect.Parameter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * Writes a {@code Rollout} or a {@code Campaign} that reads back as the same spec. It omits empty and false fields
 * where that changes nothing.
 */
public final class RolloutWriter {
    private static final RolloutSpec DEFAULTS = RolloutSpec.of(new Action.RestartService(null));

    /** Both are omitted when false, because {@code protectEmptyDir: false} alone would allow the deletion. */
    private static final Set<String> EMPTY_DIR_CHOICES = Set.of("protectEmptyDir", "deleteEmptyDirData");

    private RolloutWriter() {}

    /** Returns the document as maps, lists and scalar values. */
    public static Map<String, Object> document(@Nullable String cluster, RolloutSpec spec) {
        Map<String, Object> metadata = new LinkedHashMap<>(Map.of("name", requireNonNull(spec.name())));
        if (cluster != null) {
            metadata.put("cluster", cluster);
        }
        Map<String, Object> fields = record(spec);
        if (!spec.groups().isEmpty()) {
            // Rollout-wide defaults would be misleading next to the groups' own settings.
            record(DEFAULTS).forEach((name, value) -> fields.remove(name, name.equals("action") ? null : value));
        }
        return document(RolloutReader.KIND, metadata, fields);
    }

    public static Map<String, Object> document(CampaignSpec spec) {
        return document(CampaignReader.KIND, Map.of("name", requireNonNull(spec.name())), record(spec));
    }

    /** Returns one value of a spec, such as a drain rule, as it is written in a file. */
    public static Object part(Object value) {
        return plain(value, false);
    }

    public static Map<String, Object> document(String kind, Map<String, Object> metadata, Object fields) {
        Map<String, Object> document = new LinkedHashMap<>();
        document.put("apiVersion", RolloutReader.API_VERSION);
        document.put("kind", kind);
        document.put("metadata", metadata);
        document.put("spec", fields);
        return document;
    }

    public static String yaml(List<Map<String, Object>> documents) {
        DumpSettings settings = DumpSettings.builder()
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setSplitLines(false)
                .setSchema(new CoreSchema())
                .build();
        return new Dump(settings).dumpAllToString(documents.iterator());
    }

    private static Map<String, Object> record(Object instance) {
        RecordFields recordFields = RecordFields.of(instance.getClass());
        Map<String, Object> fields = new LinkedHashMap<>();
        RecordFields.actions().forEach((name, type) -> {
            if (type == recordFields.type()) {
                fields.put("type", name);
            }
        });
        for (Parameter field : recordFields.fields()) {
            Object value = recordFields.valueOf(instance, field);
            if (value != null) {
                Object plain = plain(value, RecordFields.SCRIPTS.contains(field.getName()));
                if (!canBeOmitted(recordFields, field, plain)) {
                    fields.put(field.getName(), plain);
                }
            }
        }
        return fields;
    }

    /** An empty field in a group differs from an absent one, because it overrides the rollout's value. */
    private static boolean canBeOmitted(RecordFields recordFields, Parameter field, Object plain) {
        boolean hasDefault = recordFields.isSpec() || !RecordFields.isNullable(field);
        return switch (plain) {
            case Boolean flag ->
                !flag && (field.getType() == boolean.class || EMPTY_DIR_CHOICES.contains(field.getName()));
            case List<?> list -> list.isEmpty();
            case Map<?, ?> map -> map.isEmpty() && hasDefault;
            default -> hasDefault && field.getType() == Selector.class && plain.equals("");
        };
    }

    private static Object plain(Object value, boolean script) {
        return switch (value) {
            case String text -> script ? text : Placeholders.escape(text);
            case Boolean flag -> flag;
            case Number number -> number;
            case Duration duration -> Durations.print(duration);
            case WireName constant -> constant.wireName();
            case Concurrency limit -> limit.percent() ? limit.toString() : limit.amount();
            case Version version -> version.toString();
            case Selector selector -> selector.toString();
            case List<?> list ->
                list.stream().map(item -> plain(item, script)).collect(Collectors.toCollection(ArrayList::new));
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .collect(Collectors.toMap(
                                entry -> entry.getKey().toString(),
                                entry -> plain(entry.getValue(), script),
                                (one, other) -> one,
                                TreeMap::new));
            case Record part -> record(part);
            default -> value.toString();
        };
    }
}
