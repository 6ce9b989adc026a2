package dev.slipway.contracts.api;

import dev.slipway.contracts.Limits;
import dev.slipway.contracts.Words;
import org.jspecify.annotations.Nullable;

/**
 * Goes with a verb that steers a campaign.
 *
 * @param cluster the one to skip or retry, by name or id. A retry with none takes every failed cluster
 * @param wave the one to approve; absent means the one that waits now
 * @param reason the operator's words, for the record
 */
public record CampaignControlRequest(
        @Nullable String cluster,
        @Nullable String wave,
        @Nullable String reason) {
    public static final CampaignControlRequest EMPTY = new CampaignControlRequest(null, null, null);

    public CampaignControlRequest {
        Limits.name("a cluster's name or id", cluster);
        Limits.name("a wave's name", wave);
        if (reason != null) {
            Words.checkReason("a request that gives one", reason);
        }
    }
}
