package dev.slipway.formats.fleet;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Policy;
import dev.slipway.contracts.rollout.Freeze;
import dev.slipway.contracts.rollout.Window;
import dev.slipway.formats.rollout.RolloutReader;
import dev.slipway.formats.text.Times;
import dev.slipway.formats.yaml.Field;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parts of a policy that a file gives. Each replaces the cluster's, and the others stay. */
public record PolicyChange(Policy values, Set<String> given) {
    public static final PolicyChange NONE = new PolicyChange(Policy.NONE, Set.of());

    private static final String LIMIT = "maxWorkersOut";
    private static final String PLANS = "runPlansIn";
    private static final String WINDOWS = "windows";
    private static final String FREEZES = "freezes";

    static PolicyChange read(Field policy) {
        int before = policy.errors();
        policy.only(LIMIT, PLANS, WINDOWS, FREEZES);
        Optional<Concurrency> limit = unlessNone(policy.get(LIMIT), Concurrency::parse);
        Optional<String> plans = unlessNone(policy.get(PLANS), namespace -> {
            Policy checked = new Policy(null, namespace);
            return requireNonNull(checked.runPlansIn());
        });
        List<Window> windows = each(policy.get(WINDOWS), Times::window, Window.class);
        List<Freeze> freezes = each(policy.get(FREEZES), Times::freeze, Freeze.class);
        Set<String> given = policy.keys().stream()
                .filter(key -> policy.get(key).isPresent())
                .collect(Collectors.toUnmodifiableSet());
        return policy.build(
                        before,
                        () -> new PolicyChange(
                                new Policy(limit.orElse(null), plans.orElse(null), windows, freezes), given))
                .orElse(NONE);
    }

    public Policy appliedTo(Policy policy) {
        return new Policy(
                (given.contains(LIMIT) ? values : policy).maxWorkersOut(),
                (given.contains(PLANS) ? values : policy).runPlansIn(),
                (given.contains(WINDOWS) ? values : policy).windows(),
                (given.contains(FREEZES) ? values : policy).freezes());
    }

    /** A cluster's own freezes add to the fleet's: its site's holiday must not lift the company's. */
    PolicyChange over(PolicyChange defaults) {
        Policy both = appliedTo(defaults.values);
        List<Freeze> freezes = Stream.concat(defaults.values.freezes().stream(), values.freezes().stream())
                .distinct()
                .toList();
        return new PolicyChange(
                new Policy(both.maxWorkersOut(), both.runPlansIn(), both.windows(), freezes),
                Stream.concat(defaults.given.stream(), given.stream()).collect(Collectors.toUnmodifiableSet()));
    }

    private static <T> Optional<T> unlessNone(Field field, Function<String, T> parser) {
        return field.text()
                .filter(text -> !text.equals("none"))
                .flatMap(text -> field.attempt(() -> parser.apply(text)));
    }

    /** Each is written as its flag takes it, or as in a Rollout. */
    private static <T extends Record> List<T> each(Field list, Function<String, T> parser, Class<T> type) {
        return list.each(item -> item.isScalar() ? item.as(parser) : RolloutReader.part(item, type));
    }
}
