package dev.slipway.planner.campaign;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.Campaign.WaveState;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignMember.State;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.state.CampaignCheckpoint;
import java.util.List;
import java.util.Optional;

/** Carries out the controls of a campaign. {@link CampaignControlRules} has accepted each of them first. */
record CampaignControlHandler(
        MutableCampaign campaign, ClusterCommandTracker commands, CampaignPlannerCommand.ControlCampaign command) {
    static void apply(CampaignContext context, CampaignPlannerCommand.ControlCampaign command) {
        MutableCampaign campaign = context.admitted(command).orElse(null);
        if (campaign == null) {
            return;
        }
        Optional<Reason> refusal = new CampaignControlRules(campaign)
                .refusalOf(command.control(), command.seenHalted())
                .or(() -> command.control() instanceof CampaignControl.Approve
                        ? campaign.fleet()
                                .rules()
                                .settings()
                                .refusalOfApproval(
                                        command.header().requester(),
                                        campaign.stored().requester())
                        : Optional.empty());
        if (refusal.isPresent()) {
            context.refuse(command, refusal.get());
            return;
        }
        new CampaignControlHandler(campaign, context.commands(), command).execute();
        context.accept(
                command,
                campaign,
                () -> campaign.title() + " is " + campaign.state().wireName(),
                null);
    }

    /** Halts a running campaign after a restore. In any other state it starts no cluster anyway. */
    static void haltAfterRestore(CampaignContext context, CampaignPlannerCommand.HaltAfterRestore command) {
        MutableCampaign campaign = context.admitted(command).orElse(null);
        if (campaign == null) {
            return;
        }
        if (campaign.state() == Campaign.State.RUNNING) {
            context.commands()
                    .haltCampaign(Reason.of(
                                    ReasonCode.RESTORE_DETECTED,
                                    "Slipway was restored from a backup, which may lack a later pause or abort")
                            .withRemedy("end it with `slipway campaign abort " + campaign.id()
                                    + "`. If it is still wanted, use `slipway campaign retry " + campaign.id()
                                    + "`, or `resume` if no cluster shows as failed"));
        }
        context.accept(
                command,
                campaign,
                () -> campaign.title() + " is " + campaign.state().wireName(),
                null);
    }

    private void execute() {
        CampaignControlRules rules = new CampaignControlRules(campaign);
        switch (command.control()) {
            case CampaignControl.Pause() -> pause();
            case CampaignControl.Resume() -> resume();
            case CampaignControl.Abort() -> abort();
            case CampaignControl.Retry retry -> retry(rules.membersOf(retry));
            case CampaignControl.Skip skip -> rules.member(skip.cluster()).ifPresent(this::skip);
            case CampaignControl.Approve approve ->
                rules.waveOf(approve).filter(WaveState::awaitsApproval).ifPresent(this::approve);
        }
    }

    private void pause() {
        if (campaign.state() == Campaign.State.RUNNING) {
            sendAsRequester();
            commands.pauseCampaign(request("paused"), by());
        }
    }

    /**
     * Resuming a halted campaign accepts its failures so far. Resuming a paused one does not, so failures during the
     * pause can still halt it.
     */
    private void resume() {
        if (campaign.state() == Campaign.State.HALTED) {
            campaign.members(State.FAILED).forEach(member -> campaign.accepted().add(member.clusterId()));
        }
        if (campaign.state() != Campaign.State.RUNNING) {
            sendAsRequester();
            campaign.resume(by(), command.reason());
        }
    }

    private void abort() {
        if (campaign.state() != Campaign.State.ABORTING && campaign.state() != Campaign.State.ABORTED) {
            sendAsRequester();
            campaign.abort(request("aborted"), by());
        }
    }

    private void retry(List<CampaignMember> members) {
        if (campaign.state() != Campaign.State.PAUSED) {
            sendAsRequester();
        }
        members.forEach(member -> campaign.put(member.withState(State.PENDING, null, campaign.now()), by()));
        if (campaign.state() == Campaign.State.HALTED
                && new CampaignCompletion(campaign, commands).reasonToHalt().isEmpty()) {
            campaign.resume(by(), command.reason());
        }
    }

    private void skip(CampaignMember member) {
        if (member.state().isWaiting()) {
            campaign.put(
                    member.hasFailed()
                            ? member.withState(State.FAILED, request("its retry was skipped"), campaign.now())
                            : member.withState(State.SKIPPED, request("skipped"), campaign.now()),
                    by());
        } else if (member.state() == State.FAILED && !campaign.accepted().contains(member.clusterId())) {
            acceptFailure(member);
        }
    }

    /** The cluster stays failed, because it may have a node down and the campaign must not end as succeeded. */
    private void acceptFailure(CampaignMember member) {
        campaign.accepted().add(member.clusterId());
        Reason skipped = request("skipped");
        Reason note = Optional.ofNullable(member.note())
                .map(Wait::reason)
                .map(failure -> new Reason(
                        failure.code(),
                        failure.message() + "; " + skipped.message(),
                        failure.objects(),
                        failure.remedy()))
                .orElse(skipped);
        campaign.put(member.withState(State.FAILED, note, campaign.now()), by());
        campaign.emit(new Event.MemberChanged(
                EventContext.member(campaign.now(), member, by()),
                member.clusterName() + " stays failed, and was " + skipped.message(),
                State.FAILED,
                skipped));
        if (new CampaignCompletion(campaign, commands).isHaltResolved()) {
            sendAsRequester();
            campaign.resume(by(), command.reason());
        }
    }

    private void approve(WaveState wave) {
        campaign.put(
                wave.approved(by().title()),
                new Event.WaveApproved(
                        campaign.about(by()),
                        CampaignText.of(wave) + " was " + request("approved").message(),
                        wave.name()));
    }

    private void sendAsRequester() {
        commands.sendAs(new CampaignCheckpoint.Operator(by(), command.reason()));
    }

    private Requester by() {
        return command.header().requester();
    }

    private Reason request(String done) {
        return Reason.of(
                ReasonCode.OPERATOR_REQUEST, done + " by " + by().title() + MessageText.reasonSuffix(command.reason()));
    }
}
