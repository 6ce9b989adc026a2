package dev.slipway.formats.fleet;

import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.contracts.cluster.PolicyPatchBuilder;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.contracts.schedule.Window;
import dev.slipway.contracts.spec.AlertGate;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.contracts.spec.Waiver;
import dev.slipway.formats.rollout.RolloutReader;
import dev.slipway.formats.text.ScheduleSyntax;
import dev.slipway.formats.yaml.YamlField;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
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
        policy.only(
                "maxWorkersOut",
                "runPlansIn",
                "windows",
                "freezes",
                "timeZone",
                "registry",
                "pullSecrets",
                "drainRules",
                "waivers",
                "alerts");
        PolicyPatchBuilder patch = PolicyPatchBuilder.builder(PolicyPatch.NONE);
        given(policy, "maxWorkersOut", field -> patch.maxWorkersOut(unlessNone(field, Concurrency::parse)));
        given(
                policy,
                "runPlansIn",
                field -> patch.runPlansIn(unlessNone(field, namespace -> {
                    Policy.checkNamespace(namespace);
                    return namespace;
                })));
        given(policy, "windows", field -> patch.windows(each(field, ScheduleSyntax::window, Window.class)));
        given(
                policy,
                "freezes",
                field -> patch.fleetFreezes(Map.of(fleet, each(field, ScheduleSyntax::freeze, Freeze.class))));
        given(policy, "timeZone", field -> patch.timeZone(unlessNone(field, ScheduleSyntax::zone)));
        given(policy, "registry", field -> patch.registry(unlessNone(field, host -> host)));
        given(policy, "pullSecrets", field -> patch.pullSecrets(field.each(YamlField::text)));
        given(
                policy,
                "drainRules",
                field -> patch.drainRules(field.each(item -> RolloutReader.part(item, DrainRule.class))));
        given(policy, "waivers", field -> patch.waivers(field.each(item -> RolloutReader.part(item, Waiver.class))));
        given(
                policy,
                "alerts",
                field -> patch.alerts(
                        field.isScalar()
                                ? unlessNone(field, url -> new AlertGate(url, null, null))
                                : RolloutReader.part(field, AlertGate.class)));
        return policy.build(before, patch::build).orElse(PolicyPatch.NONE);
    }

    private static void given(YamlField policy, String name, Consumer<YamlField> reader) {
        Optional.of(policy.get(name)).filter(YamlField::isPresent).ifPresent(reader);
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
