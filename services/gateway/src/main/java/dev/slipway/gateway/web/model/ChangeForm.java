package dev.slipway.gateway.web.model;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A form whose change is previewed before it is made.
 *
 * @param parent the page of what it changes
 * @param preview where the form is posted
 */
public record ChangeForm(String title, String parentName, Link parent, Link preview, List<FormField> fields)
        implements PageModel {
    public static ChangeForm amending(Rollout rollout) {
        RolloutSpec spec =
                requireNonNullElse(rollout.amendment(), Amendment.NONE).appliedTo(rollout.spec());
        return new ChangeForm(
                "Amend the rollout",
                rollout.id(),
                Link.rollout(rollout.id()),
                Link.to("/rollouts", rollout.id(), "amend", "preview"),
                fieldsOf(spec));
    }

    public static ChangeForm amending(Campaign campaign) {
        CampaignSpec spec = UiText.specInEffect(campaign);
        Stream<FormField> limits = Stream.of(
                current("concurrency", "Clusters at once", spec.concurrency()),
                current("maxFailures", "Failures allowed", spec.maxFailures()),
                current("patience", "Cluster timeout", spec.patience()));
        return new ChangeForm(
                "Amend the campaign",
                UiText.name(campaign),
                Link.campaign(campaign.id()),
                Link.to("/campaigns", campaign.id(), "amend", "preview"),
                Stream.concat(limits, fieldsOf(spec.rollout()).stream()).toList());
    }

    /** It offers the common options. Files and the CLI offer the rest. */
    public static ChangeForm settingAPolicy() {
        return new ChangeForm(
                "Set a policy",
                "Policies",
                Link.to("/policies"),
                Link.to("/set-policy", "preview"),
                List.of(
                        FormField.required("name", "Name", "a policy with this name is replaced"),
                        FormField.optional("clusters", "Clusters", "a label selector; empty for all"),
                        FormField.required("channel", "Channel", "such as latest-patch or stable")
                                .holding("latest-patch"),
                        FormField.optional("maxMinor", "Newest minor", "such as v1.34; empty for no ceiling"),
                        FormField.optional("minAge", "Minimum age of a release", "24h by default"),
                        FormField.optional("after", "Earlier ring", "the policy whose clusters run a release first"),
                        FormField.optional("afterSoak", "Time in that ring", "such as 72h"),
                        FormField.optional("concurrency", "Clusters at once", "1 by default")));
    }

    private static List<FormField> fieldsOf(RolloutSpec spec) {
        return List.of(
                current("workers", "Workers at once", spec.workerConcurrency()),
                current("nodeTimeout", "Node timeout", spec.nodeTimeout()),
                current("drainTimeout", "Drain timeout", spec.drain().timeout()),
                current("gateTimeout", "Gate timeout", spec.gates().timeout()),
                yesOrNo(
                        "evictUnmanaged",
                        "Evict pods that have no controller",
                        spec.drain().evictUnmanaged()),
                yesOrNo(
                        "deleteEmptyDirData",
                        "Delete emptyDir data",
                        spec.drain().deletesEmptyDirData()),
                FormField.choice(
                        "ruleAction",
                        "New drain rule",
                        "what a drain does with the pods below",
                        Stream.concat(
                                        Stream.of(""),
                                        Stream.of(DrainRule.Treatment.values()).map(WireName::wireName))
                                .toList()),
                FormField.optional("ruleNamespace", "Pods in the namespace", "empty for any"),
                FormField.optional("ruleSelector", "Pods with the labels", "empty for any"));
    }

    /** The field starts empty, because an amendment has only what changes. */
    private static FormField current(String name, String label, @Nullable Object value) {
        return FormField.optional(
                name,
                label,
                "now "
                        + (value instanceof Duration time
                                ? MessageText.duration(time)
                                : Objects.toString(value, "the default")));
    }

    private static FormField yesOrNo(String name, String label, boolean value) {
        return FormField.choice(name, label, value ? "now yes" : "now no", List.of("", "yes", "no"));
    }
}
