package dev.slipway.planner.campaign;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import java.util.Optional;

/** Handles a request to change the limits of a stopped campaign, or the options of its rollouts. */
final class CampaignAmendHandler {
    private CampaignAmendHandler() {}

    static void apply(CampaignContext context, CampaignPlannerCommand.AmendCampaign command) {
        MutableCampaign campaign = context.admitted(command).orElse(null);
        if (campaign == null) {
            return;
        }
        Optional<Reason> refusal = refusalOf(campaign, command.amendment())
                .or(() -> campaign.fleet()
                        .rules()
                        .settings()
                        .refusalOfAmendment(command.amendment().changesOnlyTimeouts()));
        if (refusal.isPresent()) {
            context.refuse(command, refusal.get());
            return;
        }
        String changes = Amendment.summaryOf(command.amendment().changesTo(campaign.spec()));
        if (!command.dryRun()) {
            Requester by = command.header().requester();
            campaign.amend(
                    command.amendment(),
                    MessageText.excerpt(by.title() + " amended " + campaign.title() + " with " + changes, 4000)
                            + MessageText.reasonSuffix(by.reason()),
                    by);
            Optional.ofNullable(command.amendment().rollout())
                    .ifPresent(change -> context.commands().amendRollouts(change, by));
        }
        context.accept(
                command,
                campaign,
                () -> campaign.title() + (command.dryRun() ? " would get " : " gets ") + changes,
                null);
    }

    private static Optional<Reason> refusalOf(MutableCampaign campaign, CampaignAmendment amendment) {
        Campaign.State state = campaign.state();
        if (state != Campaign.State.PAUSED && state != Campaign.State.HALTED) {
            Reason wrongState = Reason.of(
                    ReasonCode.WRONG_STATE,
                    campaign.title() + " is " + state.wireName()
                            + ", and only a paused or halted campaign can be amended");
            return Optional.of(
                    state == Campaign.State.RUNNING
                            ? wrongState.withRemedy("pause it with `slipway campaign pause " + campaign.id() + "`")
                            : wrongState);
        }
        try {
            return amendment.appliedTo(campaign.spec()).equals(campaign.spec())
                    ? Optional.of(Reason.of(ReasonCode.INVALID_REQUEST, "the amendment changes nothing"))
                    : Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.of(Reason.of(ReasonCode.INVALID_REQUEST, String.valueOf(e.getMessage())));
        }
    }
}
