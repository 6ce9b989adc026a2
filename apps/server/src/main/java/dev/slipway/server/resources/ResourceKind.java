package dev.slipway.server.resources;

import dev.slipway.formats.rollout.CampaignReader;
import dev.slipway.formats.rollout.RolloutReader;
import dev.slipway.formats.rules.RuleDocuments;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;

/** The kinds of custom resource. */
public enum ResourceKind {
    ROLLOUT(RolloutReader.KIND, "rollouts"),
    CAMPAIGN(CampaignReader.KIND, "campaigns"),
    POLICY(RuleDocuments.POLICY, "upgradepolicies");

    public static final String GROUP = "slipway.dev";

    private final String kind;
    private final String plural;

    ResourceKind(String kind, String plural) {
        this.kind = kind;
        this.plural = plural;
    }

    public String kind() {
        return kind;
    }

    public String plural() {
        return plural;
    }

    /** Returns the name of its CustomResourceDefinition. */
    public String resource() {
        return plural + "." + GROUP;
    }

    ResourceDefinitionContext context() {
        return new ResourceDefinitionContext.Builder()
                .withGroup(GROUP)
                .withVersion("v1")
                .withKind(kind)
                .withPlural(plural)
                .withNamespaced(true)
                .build();
    }
}
