package dev.slipway.contracts.api;

import dev.slipway.contracts.Limits;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.fleet.Version;
import java.util.List;

/**
 * Asks for a campaign's plan, or for the campaign itself.
 *
 * @param again whether a named spec runs although the same one has finished
 * @param releases the versions that a plan showed. If the channels name others by now, the start is refused
 */
public record CampaignRequest(CampaignSpec spec, boolean again, List<Version> releases) {
    public CampaignRequest {
        releases = Limits.atMost(200, "releases", releases);
    }

    public CampaignRequest(CampaignSpec spec) {
        this(spec, false, List.of());
    }
}
