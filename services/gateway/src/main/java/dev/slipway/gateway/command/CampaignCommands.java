package dev.slipway.gateway.command;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.CampaignControlRequest;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.api.CampaignStart;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.campaign.CampaignVerb;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.internal.CampaignCommand;
import dev.slipway.contracts.internal.Command;
import dev.slipway.gateway.refusal.Refusal;
import dev.slipway.gateway.view.Fleet;
import dev.slipway.gateway.view.Views;
import java.util.List;
import java.util.Optional;

/** What the gateway asks of a campaign. It checks what spans campaigns, which none of them can see. */
public final class CampaignCommands {
    private final Dispatcher dispatcher;
    private final Views views;

    public CampaignCommands(Dispatcher dispatcher, Views views) {
        this.dispatcher = dispatcher;
        this.views = views;
    }

    public CampaignPlan preview(CampaignRequest request, Requester requester) throws InterruptedException {
        Command.Header header = dispatcher.header(requester);
        return requireNonNull(
                dispatcher
                        .ask(startOf(header, Campaign.idOf(header.id()), request, List.of(), true))
                        .campaignPlan(),
                "the planner's answer has no plan");
    }

    public CampaignStart start(CampaignRequest request, Requester requester) throws InterruptedException {
        CampaignSpec spec = request.spec();
        Optional<Campaign> last = views.read(fleet -> fleet.campaigns().all()).stream()
                .filter(campaign -> campaign.spec().isOfOneLineWith(spec))
                .findFirst();
        List<String> tried = last.filter(campaign -> campaign.standsFor(spec, request.again()))
                .filter(Campaign::yieldsToItsChannel)
                .map(Campaign::targets)
                .orElse(List.of());
        CampaignCommand command = startOf(dispatcher.header(requester), idFor(request, last), request, tried, false);
        Event.CommandAccepted answer = dispatcher.ask(command);
        Campaign campaign = answer.about().campaignId() == null
                ? null
                : dispatcher.onceShown(fleet -> fleet.campaigns().at(command.campaignId(), answer.revision()));
        return new CampaignStart(answer.message(), answer.campaignPlan(), campaign);
    }

    public CampaignDetail control(
            String idOrName, CampaignVerb verb, CampaignControlRequest request, Requester requester)
            throws InterruptedException {
        if (request.cluster() == null
                ? verb == CampaignVerb.SKIP
                : verb != CampaignVerb.SKIP && verb != CampaignVerb.RETRY) {
            throw Refusal.invalid(
                    "cluster: " + verb.wireName() + (verb == CampaignVerb.SKIP ? " needs one" : " takes none"));
        }
        if (request.wave() != null && verb != CampaignVerb.APPROVE) {
            throw Refusal.invalid("wave: " + verb.wireName() + " takes none");
        }
        Campaign campaign = views.read(fleet -> fleet.campaigns().named(idOrName));
        String id = campaign.id();
        String cluster = Optional.ofNullable(request.cluster())
                .map(name -> views.read(fleet -> fleet.clustersNamed(name)).stream()
                        .map(Cluster::id)
                        .findFirst()
                        .orElse(name))
                .orElse(null);
        long revision = dispatcher
                .ask(new CampaignCommand.ControlCampaign(
                        dispatcher.header(requester),
                        id,
                        verb,
                        new CampaignControlRequest(cluster, request.wave(), request.reason()),
                        campaign.state() == Campaign.State.HALTED))
                .revision();
        return dispatcher.onceShown(fleet -> fleet.campaigns().at(id, revision).map(fleet.campaigns()::detailOf));
    }

    /** That of the last campaign with this name or spec if that stands for it or in its way, and otherwise the next in their line. */
    private static String idFor(CampaignRequest request, Optional<Campaign> last) {
        CampaignSpec spec = request.spec();
        String name = spec.name();
        return last.filter(campaign -> !campaign.state().isFinished()
                        || (campaign.standsFor(spec, request.again()) && !campaign.yieldsToItsChannel()))
                .map(Campaign::id)
                .orElseGet(() -> Campaign.idOf(
                        name == null ? Json.MAPPER.writeValueAsString(spec) : name,
                        last.map(Campaign::id).orElse("")));
    }

    private CampaignCommand startOf(
            Command.Header header, String id, CampaignRequest request, List<String> tried, boolean dryRun) {
        List<Cluster> selected = views.read(Fleet::clusters).stream()
                .filter(cluster -> request.spec().clusters().matches(cluster.labels()))
                .toList();
        return new CampaignCommand.StartCampaign(
                header, id, request, CampaignCommand.StartCampaign.digestOf(selected), tried, dryRun);
    }
}
