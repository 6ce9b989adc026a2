package dev.slipway.gateway.route;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.CampaignControlRequest;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.api.CampaignStart;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignVerb;
import dev.slipway.gateway.command.CampaignCommands;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.view.Views;
import java.net.URI;
import java.util.Locale;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Planning, starting and steering campaigns. */
@RestController
@RequestMapping("/api/v1")
public final class CampaignRoutes {
    private final Views views;
    private final CampaignCommands commands;

    CampaignRoutes(Views views, CampaignCommands commands) {
        this.views = views;
        this.commands = commands;
    }

    @PostMapping("/campaign-plans")
    CampaignPlan preview(@StrictBody CampaignRequest request, Requester requester) throws InterruptedException {
        return commands.preview(request, requester);
    }

    @PostMapping("/campaigns")
    ResponseEntity<CampaignStart> start(@StrictBody CampaignRequest request, Requester requester)
            throws InterruptedException {
        CampaignStart result = commands.start(request, requester);
        Campaign campaign = result.campaign();
        return campaign == null || campaign.state().isFinished()
                ? ResponseEntity.ok(result)
                : ResponseEntity.accepted()
                        .location(URI.create("/api/v1/campaigns/" + campaign.id()))
                        .body(result);
    }

    @GetMapping("/campaigns")
    Items<Campaign> list() {
        return new Items<>(views.read(fleet -> fleet.campaigns().all()));
    }

    @GetMapping("/campaigns/{campaign}")
    CampaignDetail show(@PathVariable String campaign) {
        return views.read(fleet -> fleet.campaigns().detailOf(fleet.campaigns().named(campaign)));
    }

    @PostMapping("/campaigns/{campaign}/{verb:pause|resume|abort|retry|skip|approve}")
    CampaignDetail control(
            @PathVariable String campaign,
            @PathVariable String verb,
            @StrictBody CampaignControlRequest request,
            Requester requester)
            throws InterruptedException {
        return commands.control(campaign, CampaignVerb.valueOf(verb.toUpperCase(Locale.ROOT)), request, requester);
    }
}
