package dev.slipway.contracts.api;

import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignPlan;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a campaign's start.
 *
 * @param plan absent if an earlier campaign stands for this one
 * @param campaign the new one or that earlier one; absent when there was nothing to do
 */
public record CampaignStart(
        String message,
        @Nullable CampaignPlan plan,
        @Nullable Campaign campaign) {}
