package dev.slipway.gateway.api;

import static dev.slipway.gateway.caller.Permission.OPERATE;
import static dev.slipway.gateway.caller.Permission.VIEW;

import dev.slipway.contracts.api.CampaignControlRequest;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.api.CampaignStart;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.Preview;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.commands.CampaignCommandService;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.http.ControlRoutes;
import dev.slipway.gateway.http.Paging;
import dev.slipway.gateway.http.StrictBody;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.readmodel.SortOrder;
import dev.slipway.gateway.readmodel.TextSearch;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.security.Requires;
import java.net.URI;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The API routes that plan, start, list and control campaigns. */
@RestController
@RequestMapping("/api/v1")
public final class CampaignController {
    private final FleetReadModel readModel;
    private final CampaignCommandService commands;

    CampaignController(FleetReadModel readModel, CampaignCommandService commands) {
        this.readModel = readModel;
        this.commands = commands;
    }

    @PostMapping("/campaign-plans")
    @Requires(OPERATE)
    CampaignPlan preview(@StrictBody CampaignRequest request, CommandContext context) throws InterruptedException {
        return commands.preview(request, context);
    }

    @PostMapping("/campaigns")
    @Requires(OPERATE)
    ResponseEntity<CampaignStart> start(@StrictBody CampaignRequest request, CommandContext context)
            throws InterruptedException {
        CampaignStart result = commands.start(request, context);
        Campaign campaign = result.campaign();
        return campaign == null || campaign.state().isFinished()
                ? ResponseEntity.ok(result)
                : ResponseEntity.accepted()
                        .location(URI.create("/api/v1/campaigns/" + campaign.id()))
                        .body(result);
    }

    @GetMapping("/campaigns")
    @Requires(VIEW)
    Items<Campaign> list(
            @RequestParam(defaultValue = "") Set<Campaign.State> state,
            @RequestParam @Nullable String q,
            Paging paging,
            @AuthenticationPrincipal Caller caller) {
        TextSearch search = TextSearch.of(q);
        Predicate<Campaign> wanted = campaign -> ListFilters.matchesAny(state, campaign.state())
                && search.matches(() -> Stream.of(
                        campaign.id(),
                        campaign.spec().name(),
                        campaign.targets(),
                        campaign.requester().name(),
                        campaign.requester().externalRef()));
        return readModel.read(
                caller,
                fleet -> paging.page(
                        SortOrder.CAMPAIGNS,
                        sortKey -> fleet.campaigns().after(sortKey).filter(wanted)));
    }

    @GetMapping("/campaigns/{campaign}")
    @Requires(VIEW)
    CampaignDetail show(@PathVariable String campaign, @AuthenticationPrincipal Caller caller) {
        return readModel.read(
                caller, fleet -> fleet.campaigns().detailOf(fleet.campaigns().named(campaign)));
    }

    @PostMapping("/campaigns/{campaign}/" + ControlRoutes.CAMPAIGN)
    @Requires(OPERATE)
    CampaignDetail control(
            @PathVariable String campaign,
            @PathVariable String verb,
            @StrictBody CampaignControlRequest request,
            CommandContext context)
            throws InterruptedException {
        return commands.control(
                campaign, ApiRefusal.unlessValid(() -> request.toControl(verb)), request.reason(), true, context);
    }

    @PostMapping("/campaigns/{campaign}/previews/amend")
    @Requires(OPERATE)
    Preview previewAmendment(
            @PathVariable String campaign, @StrictBody CampaignAmendment amendment, CommandContext context)
            throws InterruptedException {
        return commands.previewAmendment(campaign, amendment, context);
    }

    @PostMapping("/campaigns/{campaign}/amend")
    @Requires(OPERATE)
    CampaignDetail amend(@PathVariable String campaign, @StrictBody CampaignAmendment amendment, CommandContext context)
            throws InterruptedException {
        return commands.amend(campaign, amendment, context);
    }
}
