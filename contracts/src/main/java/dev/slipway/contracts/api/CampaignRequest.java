package dev.slipway.contracts.api;

import dev.slipway.contracts.Validation;
import dev.slipway.contracts.campaign.CampaignSpec;
import org.jspecify.annotations.Nullable;

/**
 * Requests a campaign's plan, or starts the campaign.
 *
 * @param again whether to run a named spec even though a campaign with the same spec has finished
 * @param fingerprint the fingerprint of an earlier plan. The start is refused if the clusters, their versions or the
 *     first wave have changed since
 */
public record CampaignRequest(
        CampaignSpec spec, boolean again, @Nullable String fingerprint) {
    public CampaignRequest {
        Validation.name("a plan's fingerprint", fingerprint);
    }

    public CampaignRequest(CampaignSpec spec) {
        this(spec, false, null);
    }
}
