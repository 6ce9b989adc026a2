package dev.slipway.formats.rules;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.rollout.RolloutWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules that a set of files asks for.
 *
 * @param policies each comes after the one that it follows
 */
public record RuleDocuments(
        @Nullable FleetSettings settings, List<FreezeSpec> freezes, List<UpgradePolicySpec> policies) {
    public static final String SETTINGS = "FleetSettings";
    public static final String FREEZE = "Freeze";
    public static final String POLICY = "UpgradePolicy";
    public static final RuleDocuments NONE = new RuleDocuments(null, List.of(), List.of());

    public boolean isEmpty() {
        return equals(NONE);
    }

    /** Throws {@link IllegalArgumentException} if a policy cannot run its changed rollout. */
    public RuleDocuments withRollouts(UnaryOperator<RolloutSpec> change) {
        return new RuleDocuments(
                settings,
                freezes,
                policies.stream()
                        .map(policy -> new UpgradePolicySpec(
                                        policy.name(),
                                        policy.campaign()
                                                .withNameAndRollout(
                                                        null,
                                                        change.apply(policy.campaign()
                                                                .rollout())),
                                        policy.maxMinor(),
                                        policy.minAge(),
                                        policy.after())
                                .validated())
                        .toList());
    }

    /** Returns documents that read back as the same rules. */
    public List<Map<String, Object>> documents() {
        return Stream.of(
                        Stream.ofNullable(settings).map(given -> document(SETTINGS, "fleet", given)),
                        freezes.stream().map(freeze -> document(FREEZE, freeze.name(), freeze)),
                        policies.stream().map(policy -> document(POLICY, policy.name(), policy)))
                .flatMap(Function.identity())
                .toList();
    }

    private static Map<String, Object> document(String kind, @Nullable String name, Record spec) {
        return RolloutWriter.document(kind, Map.of("name", requireNonNull(name)), RolloutWriter.part(spec));
    }
}
