package dev.slipway.gateway.commands;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.api.CampaignStart;
import dev.slipway.contracts.api.Preview;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.campaign.PreviousCampaign;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.gateway.readmodel.FleetQueries;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.Command;
import dev.slipway.runtime.crypto.Cipher;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts and controls campaigns. It also makes the checks that span campaigns, because a campaign's reconciler sees
 * only its own campaign.
 */
public final class CampaignCommandService {
    private final CommandDispatcher dispatcher;
    private final FleetReadModel readModel;
    private final Cipher cipher;
    private final RequiredReason requiredReason;

    public CampaignCommandService(CommandDispatcher dispatcher, FleetReadModel readModel, Cipher cipher) {
        this.cipher = cipher;
        this.dispatcher = dispatcher;
        this.readModel = readModel;
        this.requiredReason = new RequiredReason(readModel);
    }

    public CampaignPlan preview(CampaignRequest request, CommandContext context) throws InterruptedException {
        return requireNonNull(
                dispatcher
                        .send(toCommand(dispatcher.header(context.requester()), request, true, context))
                        .campaignPlan(),
                "the planner's answer has no plan");
    }

    public CampaignStart start(CampaignRequest request, CommandContext context) throws InterruptedException {
        CampaignPlannerCommand command = toCommand(dispatcher.header(context.requester()), request, false, context);
        Event.CommandAccepted answer = dispatcher.send(command, context.key());
        String id = answer.about().campaignId();
        Campaign campaign = id == null
                ? null
                : dispatcher.awaitInReadModel(
                        command, answer, context, fleet -> fleet.campaigns().at(id, answer.revision()));
        return new CampaignStart(answer.message(), answer.campaignPlan(), campaign);
    }

    /**
     * Resuming a halted campaign accepts its failures, so the planner refuses to do so unless {@code mayResumeHalted}
     * is set.
     */
    public CampaignDetail control(
            String idOrName,
            CampaignControl control,
            @Nullable String reason,
            boolean mayResumeHalted,
            CommandContext context)
            throws InterruptedException {
        return change(
                toCommand(dispatcher.header(context.requester()), idOrName, control, reason, mayResumeHalted, context),
                context);
    }

    public CampaignDetail amend(String idOrName, CampaignAmendment amendment, CommandContext context)
            throws InterruptedException {
        return change(toCommand(dispatcher.header(context.requester()), idOrName, amendment, false, context), context);
    }

    public Preview previewAmendment(String idOrName, CampaignAmendment amendment, CommandContext context)
            throws InterruptedException {
        return new Preview(
                dispatcher
                        .send(toCommand(dispatcher.header(context.requester()), idOrName, amendment, true, context))
                        .message(),
                null);
    }

    public CampaignPlannerCommand toCommand(
            Command.Header header,
            String idOrName,
            CampaignAmendment amendment,
            boolean dryRun,
            CommandContext context) {
        context.require(RequiredOperations.of(amendment));
        Campaign campaign =
                readModel.read(context.caller(), fleet -> fleet.campaigns().named(idOrName));
        if (!dryRun) {
            requiredReason.check("amending a campaign", null, context);
        }
        return new CampaignPlannerCommand.AmendCampaign(header, campaign.id(), amendment, dryRun);
    }

    public CampaignPlannerCommand.StartCampaign toCommand(
            Command.Header header, CampaignRequest requested, boolean dryRun, CommandContext context) {
        context.require(RequiredOperations.of(requested));
        CampaignRequest request = limitToCallersClusters(requested, context);
        if (dryRun) {
            return startOf(header, Campaign.idOf(header.id()), request, null, true);
        }
        requiredReason.check("starting a campaign", null, context);
        CampaignSpec spec = request.spec();
        Optional<Campaign> last = readModel.read(fleet -> fleet.campaigns().all()).stream()
                .filter(campaign -> campaign.spec().isSameSeriesAs(spec))
                .findFirst();
        last.ifPresent(campaign -> requireVisible(campaign, context));
        PreviousCampaign previous = last.filter(campaign -> campaign.answersRequestFor(spec, request.again()))
                .flatMap(Campaign::asPreviousCampaign)
                .orElse(null);
        return startOf(header, idFor(request, last), request, previous, false);
    }

    public CampaignPlannerCommand toCommand(
            Command.Header header,
            String idOrName,
            CampaignControl control,
            @Nullable String reason,
            boolean mayResumeHalted,
            CommandContext context) {
        context.require(RequiredOperations.of(control));
        ApiRefusal.unlessValid(() -> control.validated(reason));
        CampaignDetail detail = readModel.read(
                context.caller(),
                fleet -> fleet.campaigns().detailOf(fleet.campaigns().named(idOrName)));
        CampaignControl resolved = switch (control) {
            case CampaignControl.Skip(String name) -> new CampaignControl.Skip(memberNamed(name, detail, context));
            case CampaignControl.Retry(String name)
            when name != null -> new CampaignControl.Retry(memberNamed(name, detail, context));
            default -> control;
        };
        var command = new CampaignPlannerCommand.ControlCampaign(
                header,
                detail.campaign().id(),
                resolved,
                reason,
                mayResumeHalted && detail.campaign().state() == Campaign.State.HALTED);
        context.require(RequiredOperations.of(command, detail));
        requiredReason.check(control, reason, context);
        return command;
    }

    private CampaignDetail change(CampaignPlannerCommand command, CommandContext context) throws InterruptedException {
        long revision = dispatcher.send(command, context.key()).revision();
        return dispatcher.awaitInReadModel(
                fleet -> fleet.campaigns().at(command.campaignId(), revision).map(fleet.campaigns()::detailOf));
    }

    /**
     * Adds the caller's cluster selector to the spec, so that the planner selects only clusters that the caller may
     * access.
     */
    private static CampaignRequest limitToCallersClusters(CampaignRequest request, CommandContext context) {
        CampaignSpec spec = request.spec();

        return ApiRefusal.unlessValid(
                "spec.clusters: with the caller's own limit added, ",
                () -> new CampaignRequest(
                        spec.restrictedTo(context.caller().clusters()), request.again(), request.fingerprint()));
    }

    /**
     * Campaign names are global. A start must neither return nor continue a campaign that the caller may not access.
     */
    private void requireVisible(Campaign last, CommandContext context) {
        boolean conflicts = last.spec().name() != null || !last.state().isFinished();
        if (conflicts
                && readModel
                        .read(context.caller(), fleet -> fleet.campaigns().at(last.id(), 0))
                        .isEmpty()) {
            throw new ApiRefusal(
                    Reason.of(ReasonCode.NAME_TAKEN, "a campaign over other clusters has this name or spec")
                            .withRemedy("choose another name"));
        }
    }

    /**
     * Returns the id of the last campaign with this name or spec if that campaign is unfinished or already satisfies
     * the request. Otherwise it derives a new id from the last one.
     */
    private String idFor(CampaignRequest request, Optional<Campaign> last) {
        CampaignSpec spec = request.spec();
        String name = spec.name();
        return last.filter(campaign -> !campaign.state().isFinished()
                        || (campaign.answersRequestFor(spec, request.again())
                                && campaign.asPreviousCampaign().isEmpty()))
                .map(Campaign::id)
                .orElseGet(() -> Campaign.idOf(

                        // The digest is keyed because the id is public, and must not let a reader test guesses of the
                        // variables.
                        name == null ? cipher.keyedDigest(Json.MAPPER.writeValueAsString(spec), "campaign id") : name,
                        last.map(Campaign::id).orElse("")));
    }

    private CampaignPlannerCommand.StartCampaign startOf(
            Command.Header header,
            String id,
            CampaignRequest request,
            @Nullable PreviousCampaign previous,
            boolean dryRun) {
        List<Cluster> selected = readModel.read(FleetQueries::clusters).stream()
                .filter(request.spec()::selects)
                .toList();
        VersionSuffixCheck.require(
                Stream.concat(request.spec().rollout().action().target().stream(), request.spec().versions().stream()),
                selected,
                selected);
        return new CampaignPlannerCommand.StartCampaign(
                header,
                id,
                request,
                CampaignPlannerCommand.StartCampaign.digestOf(selected),
                previous,
                dryRun,
                Map.of(),
                List.of());
    }

    /**
     * Returns the id of the member that has this name now. Any other name is passed on, because a member may have had
     * it when the campaign started.
     */
    private String memberNamed(String name, CampaignDetail campaign, CommandContext context) {
        List<String> named = readModel.read(context.caller(), fleet -> fleet.clustersNamed(name)).stream()
                .map(Cluster::id)
                .toList();
        return campaign.members().stream()
                .map(CampaignMember::clusterId)
                .filter(named::contains)
                .findFirst()
                .orElse(name);
    }
}
