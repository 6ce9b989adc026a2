package dev.slipway.formats.rules;

import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.formats.rollout.RolloutReader;
import dev.slipway.formats.yaml.YamlField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects the {@code FleetSettings}, {@code Freeze} and {@code UpgradePolicy} documents of one input. */
public final class RuleReader {
    /** A policy, and the document that it comes from. */
    public record FoundPolicy(UpgradePolicySpec spec, YamlField document) {}

    private final Map<String, FreezeSpec> freezes = new LinkedHashMap<>();
    private final Map<String, FoundPolicy> policies = new LinkedHashMap<>();
    private @Nullable FleetSettings settings;

    public void addSettings(YamlField document) {
        RolloutReader.nameOf(document);
        if (settings != null) {
            document.error("an earlier document is a FleetSettings too, and an installation has only one");
        }
        RolloutReader.part(document.get("spec").required(), FleetSettings.class).ifPresent(read -> settings = read);
    }

    public void addFreeze(YamlField document) {
        named(document, FreezeSpec.class, freezes, (spec, name) -> {
            refuseEmptySelector(document.get("spec"), spec.clusters());
            return new FreezeSpec(name, spec.clusters(), spec.until(), spec.reason());
        });
    }

    public void addPolicy(YamlField document) {
        named(document, UpgradePolicySpec.class, policies, (spec, name) -> {
            refuseEmptySelector(
                    document.get("spec").get("campaign"), spec.campaign().clusters());
            return new FoundPolicy(spec.withName(name).validated(), document);
        });
    }

    public List<FoundPolicy> policies() {
        return List.copyOf(policies.values());
    }

    /** Orders the policies, and reports those that follow each other in a circle. */
    public RuleDocuments finish() {
        Set<UpgradePolicySpec> ordered = new LinkedHashSet<>();
        for (FoundPolicy policy : policies.values()) {
            List<UpgradePolicySpec> chain = new ArrayList<>();
            FoundPolicy next = policy;
            while (next != null && !ordered.contains(next.spec) && !chain.contains(next.spec)) {
                chain.add(next.spec);
                next = next.spec.after() == null
                        ? null
                        : policies.get(next.spec.after().policy());
            }
            if (next != null && chain.contains(next.spec)) {
                next.document
                        .get("spec")
                        .get("after")
                        .error("the policies follow each other in a circle, so none would ever go first: "
                                + chain.stream()
                                        .skip(chain.indexOf(next.spec))
                                        .map(UpgradePolicySpec::name)
                                        .collect(Collectors.joining(" after "))
                                + " after " + next.spec.name());
            }
            ordered.addAll(chain.reversed());
        }
        return new RuleDocuments(settings, List.copyOf(freezes.values()), List.copyOf(ordered));
    }

    private static <S extends Record, T> void named(
            YamlField document, Class<S> type, Map<String, T> all, BiFunction<S, String, T> naming) {
        int before = document.errors();
        Optional<String> name = RolloutReader.nameOf(document).required().text();
        RolloutReader.part(document.get("spec").required(), type)
                .flatMap(spec -> document.build(before, () -> naming.apply(spec, name.orElseThrow())))
                .ifPresent(read -> {
                    if (all.putIfAbsent(name.orElseThrow(), read) != null) {
                        document.error("an earlier document of this kind is named " + name.orElseThrow() + " too");
                    }
                });
    }

    /** An empty placeholder must not turn a rule for some clusters into one for all. */
    private static void refuseEmptySelector(YamlField parent, Selector clusters) {
        if (parent.keys().contains("clusters") && clusters.equals(Selector.EVERYTHING)) {
            parent.get("clusters").error("is empty; to select every cluster, leave it out");
        }
    }
}
