package dev.slipway.contracts;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Creates instances of any record by trying values until its constructor accepts them. A new type therefore needs no
 * fixture, unless one of its strings has a format that {@link #TEXTS} lacks.
 */
final class Specimens {
    /** The number of subtypes of the largest sealed type. */
    static final int VARIANTS = Action.class.getAnnotation(JsonSubTypes.class).value().length;

    private static final Map<String, String> TEXTS = Map.ofEntries(
            entry("clusterId", "5b1f0c52-7d0e-4c57-9a55-3f6f3c1d2e90"),
            entry("cluster", "edge"),
            entry("clusterName", "edge"),
            entry("node", "worker-1"),
            entry("rollout", "r-1a2b3c4d5e"),
            entry("rolloutId", "r-1a2b3c4d5e"),
            entry("campaign", "c-6f7a8b9c0d"),
            entry("campaignId", "c-6f7a8b9c0d"),
            entry("externalRef", "CHG-7"),
            entry("image", "registry.example.com/ops/tool"),
            entry("url", "http://prometheus.example.com:9090"),
            entry("channel", "https://updates.example.com/channels/stable"),
            entry("source", "/data"),
            entry("destination", "/data"),
            entry("path", "/data"),
            entry("status", "True"),
            entry("component", "kubelet"),
            entry("apis", "batch/v1beta1/CronJob"),
            entry("data", "ZXhhbXBsZQ=="));

    private static final Map<Class<?>, Object> SCALARS = Map.ofEntries(
            entry(int.class, 1),
            entry(Integer.class, 1),
            entry(long.class, 1L),
            entry(Long.class, 1L),
            entry(Boolean.class, true),
            entry(Object.class, "example"),
            entry(Duration.class, Duration.ofMinutes(5)),
            entry(Instant.class, Instant.parse("2026-03-01T10:15:00Z")),
            entry(LocalDate.class, LocalDate.parse("2026-12-24")),
            entry(ZoneId.class, ZoneId.of("Europe/Berlin")),
            entry(Version.class, Version.parse("v1.33.7+rke2r3")),
            entry(Selector.class, Selector.parse("site=berlin")),
            entry(Concurrency.class, Concurrency.parse("25%")),
            entry(ReasonCode.class, ReasonCode.UNMANAGED_PODS));

    /** Returns instances with as few and with as many fields set as the type accepts. */
    record Range(Object least, Object most) {}

    private final int variant;
    private final Map<Class<?>, Range> records = new HashMap<>();

    /**
     * @param variant selects the subtype of each sealed type
     */
    Specimens(int variant) {
        this.variant = variant;
    }

    Range of(Class<?> type) {
        if (type.isSealed()) {
            List<Class<?>> kinds = kindsOf(type).toList();
            return of(kinds.get(variant % kinds.size()));
        }
        if (!records.containsKey(type)) {
            records.put(type, build(type));
        }
        return records.get(type);
    }

    private Range build(Class<?> type) {
        RecordComponent[] fields =
                requireNonNull(type.getRecordComponents(), () -> "Specimens.SCALARS lacks a " + type);
        List<Range> ranges = Stream.of(fields).map(this::of).toList();
        Object[] values = ranges.stream().map(Range::least).toArray();
        List<Object> accepted = new ArrayList<>();
        make(type, values).ifPresent(accepted::add);
        // Two passes are needed, because a field may be refused until a later one is set.
        for (int turn = 0; turn < 2 * values.length; turn++) {
            int at = turn % values.length;
            Object before = values[at];
            values[at] = ranges.get(at).most();
            make(type, values).ifPresentOrElse(accepted::add, () -> values[at] = before);
        }
        // Some types accept no field without another.
        if (accepted.isEmpty()) {
            make(type, ranges.stream().map(Range::most).toArray()).ifPresent(accepted::add);
        }
        assertThat(accepted)
                .as("instances of %s; give Specimens.TEXTS what its fields need", type)
                .isNotEmpty();
        return new Range(accepted.getFirst(), accepted.getLast());
    }

    private Range of(RecordComponent field) {
        Range range = of(field.getGenericType(), field.getName());
        return field.getAnnotatedType().isAnnotationPresent(Nullable.class) ? new Range(null, range.most) : range;
    }

    private Range of(Type generic, String field) {
        if (generic instanceof ParameterizedType collection) {
            Type[] inner = collection.getActualTypeArguments();
            Object item = of(inner[inner.length - 1], field).most;
            if (collection.getRawType() == Optional.class) {
                return new Range(Optional.empty(), Optional.of(item));
            }
            return inner.length == 2
                    ? new Range(Map.of(), Map.of(of(inner[0], "key").most, item))
                    : collection.getRawType() == Set.class
                            ? new Range(Set.of(), Set.of(item))
                            : new Range(List.of(), List.of(item));
        }
        Class<?> type = (Class<?>) generic;
        if (type == boolean.class) {
            return new Range(false, true);
        }
        Object only = SCALARS.get(type);
        if (type == String.class) {
            only = TEXTS.getOrDefault(field, "example");
        } else if (type == LocalTime.class) {
            only = LocalTime.of(field.equals("end") ? 23 : 19, 0);
        } else if (only == null && type.isEnum()) {
            only = type.getEnumConstants()[0];
        }
        return only == null ? of(type) : new Range(only, only);
    }

    private static Stream<Class<?>> kindsOf(Class<?> type) {
        return type.isSealed() ? Stream.of(type.getPermittedSubclasses()).flatMap(Specimens::kindsOf) : Stream.of(type);
    }

    private static Optional<Object> make(Class<?> type, Object[] values) {
        Class<?>[] parameters = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        try {
            return Optional.of(type.getDeclaredConstructor(parameters).newInstance(values));
        } catch (InvocationTargetException refused) {
            return Optional.empty();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
