package dev.slipway.formats.rollout;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the fields that a record has in a file: the parameters of its JSON creator, or else its components. */
record RecordFields(Class<?> type, Executable creator) {
    /** A file gives the name in its metadata, and Slipway determines the other fields itself. */
    static final Set<String> NOT_IN_A_SPEC = Set.of("name", "secretFacts", "observedEtcd");

    /** These fields may hold shell variables, so a placeholder without a value is not an error in them. */
    static final Set<String> SCRIPTS = Set.of("command", "args", "value", "annotations", "reason");

    private static final ClassValue<RecordFields> KNOWN = new ClassValue<>() {
        @Override
        protected RecordFields computeValue(Class<?> type) {
            Executable creator = Stream.<Executable>of(type.getDeclaredMethods())
                    .filter(method -> method.isAnnotationPresent(JsonCreator.class))
                    .findFirst()
                    .or(() -> Stream.<Executable>of(type.getDeclaredConstructors())
                            .filter(each -> each.getParameterCount() == type.getRecordComponents().length)
                            .findFirst())
                    .orElseThrow();
            creator.setAccessible(true);
            return new RecordFields(type, creator);
        }
    };

    static RecordFields of(Class<?> type) {
        return KNOWN.get(type);
    }

    /** Returns the action classes by their {@code type} name. */
    static Map<String, Class<?>> actions() {
        Map<String, Class<?>> actions = new LinkedHashMap<>();
        Stream.of(Action.class.getAnnotation(JsonSubTypes.class).value())
                .forEach(kind -> actions.put(kind.name(), kind.value()));
        return actions;
    }

    static boolean isNullable(Parameter field) {
        return field.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    boolean isSpec() {
        return type == RolloutSpec.class
                || type == CampaignSpec.class
                || type == UpgradePolicySpec.class
                || type == FreezeSpec.class;
    }

    List<Parameter> fields() {
        return Stream.of(creator.getParameters())
                .filter(field -> !isSpec() || !NOT_IN_A_SPEC.contains(field.getName()))
                .toList();
    }

    /** Rethrows the {@link IllegalArgumentException} with which the record rejects a value. */
    Object create(Map<String, Object> values) {
        Object[] arguments = Stream.of(creator.getParameters())
                .map(field -> values.get(field.getName()))
                .toArray();
        try {
            return creator instanceof Method method
                    ? requireNonNull(method.invoke(null, arguments))
                    : ((Constructor<?>) creator).newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof IllegalArgumentException refusal ? refusal : new IllegalStateException(e);
        }
    }

    @Nullable
    Object valueOf(Object instance, Parameter field) {
        try {
            return type.getMethod(field.getName()).invoke(instance);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
