package dev.slipway.formats.fleet;

import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.contracts.schedule.Window;
import dev.slipway.formats.rollout.RolloutReader;
import dev.slipway.formats.text.ScheduleSyntax;
import dev.slipway.formats.yaml.YamlField;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads the parts of a policy that a fleet file gives. */
final class PolicyPatchReader {
    private PolicyPatchReader() {}

    /**
     * The freezes are recorded under the {@code fleet}'s name, so that applying the file never removes another owner's
     * freeze.
     */
    static PolicyPatch read(YamlField policy, String fleet) {
        int before = policy.errors();
        policy.only("maxWorkersOut", "runPlansIn", "windows", "freezes");
        YamlField limitField = policy.get("maxWorkersOut");
        YamlField plansField = policy.get("runPlansIn");
        Optional<Concurrency> limit = unlessNone(limitField, Concurrency::parse);
        Optional<String> plans = unlessNone(plansField, namespace -> {
            Policy.checkNamespace(namespace);
            return namespace;
        });
        List<Window> windows = each(policy.get("windows"), ScheduleSyntax::window, Window.class);
        List<Freeze> freezes = each(policy.get("freezes"), ScheduleSyntax::freeze, Freeze.class);
        return policy.build(
                        before,
                        () -> new PolicyPatch(
                                limitField.isPresent() ? limit : null,
                                plansField.isPresent() ? plans : null,
                                policy.get("windows").isPresent() ? windows : null,
                                null,
                                List.of(),
                                policy.get("freezes").isPresent() ? Map.of(fleet, freezes) : Map.of(),
                                null,
                                null,
                                null,
                                null,
                                null,
                                null))
                .orElse(PolicyPatch.NONE);
    }

    private static <T> Optional<T> unlessNone(YamlField field, Function<String, T> parser) {
        return field.text()
                .filter(text -> !text.equals("none"))
                .flatMap(text -> field.attempt(() -> parser.apply(text)));
    }

    /** Each item is either text in the syntax of its flag, or a mapping as in a Rollout. */
    private static <T extends Record> List<T> each(YamlField list, Function<String, T> parser, Class<T> type) {
        return list.each(item -> item.isScalar() ? item.as(parser) : RolloutReader.part(item, type));
    }
}
