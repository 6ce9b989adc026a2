package dev.slipway.gateway.web;

import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.formats.text.Durations;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds an amendment from the web UI's form. An empty field changes nothing. */
record AmendmentForm(FormFields fields) {
    Amendment rollout() {
        return ApiRefusal.unlessValid(() -> new Amendment(
                fields.read("workers", "Workers at once", Concurrency::parse).orElse(null),
                duration("nodeTimeout", "Node timeout"),
                duration("drainTimeout", "Drain timeout"),
                duration("gateTimeout", "Gate timeout"),
                yesOrNo("evictUnmanaged"),
                yesOrNo("deleteEmptyDirData"),
                drainRules()));
    }

    CampaignAmendment campaign() {
        return new CampaignAmendment(
                rollout(),
                fields.read("concurrency", "Clusters at once", Concurrency::parse)
                        .orElse(null),
                fields.read("maxFailures", "Failures allowed", FormFields::wholeNumber)
                        .orElse(null),
                duration("patience", "Cluster timeout"));
    }

    private List<DrainRule> drainRules() {
        Optional<DrainRule.Treatment> action = fields.choice("ruleAction", DrainRule.Treatment.values());
        String namespace = fields.text("ruleNamespace").orElse(null);
        Selector selector = fields.read("ruleSelector", "Pods with the labels", Selector::parse)
                .orElse(null);
        if (action.isEmpty() && (namespace != null || selector != null)) {
            throw ApiRefusal.invalid("New drain rule: choose what a drain does with these pods");
        }
        return action.map(treatment -> new DrainRule(treatment, namespace, selector, null)).stream()
                .toList();
    }

    private @Nullable Duration duration(String name, String label) {
        return fields.read(name, label, Durations::parse).orElse(null);
    }

    private @Nullable Boolean yesOrNo(String name) {
        return fields.text(name).map("yes"::equals).orElse(null);
    }
}
