package dev.slipway.contracts.command;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.control.CampaignControl;
import org.jspecify.annotations.Nullable;

/** Starts or controls a campaign. */
public sealed interface CampaignCommand extends PublicCommand {
    /** A command that carries a control. Each has a type of its own, so that its schema lists exactly its fields. */
    sealed interface WithControl extends CampaignCommand, PublicCommand.ForCampaign {
        CampaignControl control();

        @Nullable
        String reason();
    }

    @MessageType(value = "campaign.start.v1", on = Topic.COMMANDS)
    record Start(
            CampaignSpec spec,
            boolean again,
            @Nullable String fingerprint,
            boolean dryRun,
            @Nullable String externalRef,
            @Nullable String reason)
            implements CampaignCommand {}

    /** Changes the limits of a paused or halted campaign, or the drains, timeouts and concurrency of its rollouts. */
    @MessageType(value = "campaign.amend.v1", on = Topic.COMMANDS)
    record Amend(
            String campaign,
            CampaignAmendment amendment,
            @Nullable String reason,
            boolean dryRun,
            @Nullable String externalRef)
            implements CampaignCommand, PublicCommand.ForCampaign {}

    @MessageType(value = "campaign.pause.v1", on = Topic.COMMANDS)
    record Pause(
            String campaign,
            @Nullable String reason,
            @Nullable String externalRef) implements WithControl {
        @Override
        public CampaignControl control() {
            return new CampaignControl.Pause();
        }
    }

    @MessageType(value = "campaign.resume.v1", on = Topic.COMMANDS)
    record Resume(
            String campaign,
            @Nullable String reason,
            @Nullable String externalRef) implements WithControl {
        @Override
        public CampaignControl control() {
            return new CampaignControl.Resume();
        }
    }

    @MessageType(value = "campaign.abort.v1", on = Topic.COMMANDS)
    record Abort(
            String campaign,
            @Nullable String reason,
            @Nullable String externalRef) implements WithControl {
        @Override
        public CampaignControl control() {
            return new CampaignControl.Abort();
        }
    }

    /** Retries a failed cluster, or every failed cluster if none is named. */
    @MessageType(value = "campaign.retry.v1", on = Topic.COMMANDS)
    record Retry(
            String campaign,
            @Nullable String cluster,
            @Nullable String reason,
            @Nullable String externalRef) implements WithControl {
        @Override
        public CampaignControl control() {
            return new CampaignControl.Retry(cluster);
        }
    }

    @MessageType(value = "campaign.skip.v1", on = Topic.COMMANDS)
    record Skip(
            String campaign,
            String cluster,
            @Nullable String reason,
            @Nullable String externalRef) implements WithControl {
        @Override
        public CampaignControl control() {
            return new CampaignControl.Skip(cluster);
        }
    }

    /** Approves a wave, or the next one that needs approval if none is named. */
    @MessageType(value = "campaign.approve.v1", on = Topic.COMMANDS)
    record Approve(
            String campaign,
            @Nullable String wave,
            @Nullable String reason,
            @Nullable String externalRef) implements WithControl {
        @Override
        public CampaignControl control() {
            return new CampaignControl.Approve(wave);
        }
    }
}
