package dev.slipway.server.tasks;

import dev.slipway.client.RuleClient;
import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.formats.rules.RuleDocuments;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The request that applies one document of rules.
 *
 * @param kind the document's kind
 */
public record RuleStep(String kind, @Nullable String name, Supplier<RuleChange> request) {
    /** Returns the steps in order. The brakes go first, so that they bind whatever a policy starts. */
    public static List<RuleStep> of(RuleDocuments rules, RuleClient client, boolean dryRun) {
        return Stream.of(
                        Stream.ofNullable(rules.settings())
                                .map(settings ->
                                        new RuleStep(RuleDocuments.SETTINGS, null, () -> client.set(settings, dryRun))),
                        rules.freezes().stream()
                                .map(freeze -> new RuleStep(
                                        RuleDocuments.FREEZE, freeze.name(), () -> freeze(freeze, client, dryRun))),
                        rules.policies().stream()
                                .map(policy -> new RuleStep(
                                        RuleDocuments.POLICY,
                                        policy.name(),
                                        () -> client.set(dryRun ? checkable(policy, rules, client) : policy, dryRun))))
                .flatMap(Function.identity())
                .toList();
    }

    public String title() {
        return name == null ? kind : kind + " " + name;
    }

    /** A file is applied again and again, which must neither undo a lift nor fail once the freeze has run its course. */
    private static RuleChange freeze(FreezeSpec spec, RuleClient client, boolean dryRun) {
        return client.rules().freezes().stream()
                .filter(known -> known.spec().equals(spec) && !known.isActiveAt(Instant.now()))
                .findFirst()
                .map(ended -> new RuleChange(
                        "the freeze " + ended.id()
                                + (ended.lifted() == null
                                        ? " has ended"
                                        : " was lifted by "
                                                + ended.lifted().by().title())
                                + ", and freezes nothing; remove its document, or change it to freeze again",
                        ended))
                .orElseGet(() -> client.freeze(spec, dryRun));
    }

    /** A dry run does not add the input's earlier ring, so the server would refuse a policy that names it. */
    private static UpgradePolicySpec checkable(UpgradePolicySpec policy, RuleDocuments rules, RuleClient client) {
        UpgradePolicySpec.Ring ring = policy.after();
        boolean followsNewPolicy = ring != null
                && rules.policies().stream().anyMatch(other -> ring.policy().equals(other.name()))
                && client.policies().stream()
                        .noneMatch(known -> known.policy().name().equals(ring.policy()));
        return followsNewPolicy
                ? new UpgradePolicySpec(policy.name(), policy.campaign(), policy.maxMinor(), policy.minAge(), null)
                : policy;
    }
}
