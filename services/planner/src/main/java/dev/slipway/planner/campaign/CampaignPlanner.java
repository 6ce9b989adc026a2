package dev.slipway.planner.campaign;

import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Makes every decision for one campaign, as a pure function of its state, a snapshot of the fleet and at most one
 * command. {@link #decide} has these phases:
 *
 * <p>1. Apply the command, so that a pause or an abort takes effect before anything else starts.
 *
 * <p>2. Decide the pending start requests. A new campaign then starts its first wave in the same decision.
 *
 * <p>3. Update each member from its rollout and its health, because the later phases act on those states.
 *
 * <p>4. Expire or halt. This comes before scheduling, so that no cluster starts after a failure that should stop the
 * campaign.
 *
 * <p>5. Start the waves and clusters that have room, and finish the campaign if no work is left.
 *
 * <p>6. Forward a pause, resume or abort to the rollouts. This follows every phase that can change the campaign's
 * state.
 *
 * <p>7. Publish the next actions, which must be valid for the final state.
 *
 * <p>A campaign grants no drain token. It sends clusters the commands that an operator would, and each cluster's own
 * preflight and node budget apply. The campaign's state and those commands are committed together, and so are a
 * cluster's answer and the {@link CampaignPlannerCommand.Reply} that carries it back, so no start is lost or made
 * twice.
 */
public final class CampaignPlanner {
    private static final Duration MEMBER_RETENTION = Duration.ofDays(90);

    private CampaignPlanner() {}

    public static CampaignDecision decide(
            CampaignState state, FleetSnapshot fleet, @Nullable CampaignPlannerCommand command) {
        CampaignContext context = new CampaignContext(state, fleet);
        if (command != null) {
            applyCommand(context, command);
        }
        CampaignStartHandler.decide(context);
        context.campaign().ifPresent(campaign -> {
            if (campaign.state().isFinished()) {
                campaign.deleteMembersAfter(MEMBER_RETENTION);
            } else if (!fleet.standby()) {
                advance(campaign, context.commands());
            }
            new CampaignControlRules(campaign).publishNextActions();
        });
        return context.decision();
    }

    private static void applyCommand(CampaignContext context, CampaignPlannerCommand command) {
        switch (command) {
            case CampaignPlannerCommand.Reply reply ->
                context.campaign()
                        .ifPresent(campaign -> context.commands()
                                .handleReply(reply)
                                .ifPresent(upToDate ->
                                        new MemberStatusUpdater(campaign, context.commands(), upToDate).soak()));
            case CampaignPlannerCommand.StartCampaign start -> CampaignStartHandler.add(context, start);
            case CampaignPlannerCommand.ControlCampaign control -> CampaignControlHandler.apply(context, control);
            case CampaignPlannerCommand.AmendCampaign amend -> CampaignAmendHandler.apply(context, amend);
            case CampaignPlannerCommand.HaltAfterRestore halt -> CampaignControlHandler.haltAfterRestore(context, halt);
        }
    }

    /** Phases 3 to 6, which do not run on standby or once the campaign has finished. */
    private static void advance(MutableCampaign campaign, ClusterCommandTracker commands) {
        MemberStatusUpdater.updateAll(campaign, commands);
        CampaignCompletion completion = new CampaignCompletion(campaign, commands);
        completion.expire();
        completion.haltIfDue();
        if (campaign.state() == Campaign.State.RUNNING) {
            new WaveScheduler(campaign, commands).advance();
        }
        completion.finishIfDone();
        completion.restateHalt();
        commands.forwardControls();
    }
}
