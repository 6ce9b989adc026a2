package dev.slipway.client;

import static dev.slipway.client.HttpTransport.encode;

import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.Preview;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.spec.Amendment;

/** Calls the routes that amend accepted work. The reason is that of the gateway client. */
public record AmendmentClient(GatewayClient gateway) {
    public RolloutDetail amend(String rollout, Amendment amendment) {
        return post("rollouts/" + encode(rollout) + "/amend", amendment, RolloutDetail.class);
    }

    public Preview preview(String rollout, Amendment amendment) {
        return post("rollouts/" + encode(rollout) + "/previews/amend", amendment, Preview.class);
    }

    public CampaignDetail amend(String campaign, CampaignAmendment amendment) {
        return post("campaigns/" + encode(campaign) + "/amend", amendment, CampaignDetail.class);
    }

    public Preview preview(String campaign, CampaignAmendment amendment) {
        return post("campaigns/" + encode(campaign) + "/previews/amend", amendment, Preview.class);
    }

    private <T> T post(String route, Object amendment, Class<T> responseType) {
        return gateway.call("POST", gateway.withExternalRef(route), amendment, responseType);
    }
}
