package dev.slipway.gateway.commands;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.RestoreReview;
import dev.slipway.contracts.command.PolicyCommand;
import dev.slipway.contracts.command.RuleCommand;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.InventoryCommand;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.command.PolicyPlannerCommand;
import dev.slipway.protocol.command.RegistryCommand;
import dev.slipway.protocol.command.RulePlannerCommand;
import dev.slipway.protocol.state.ConfirmedRestore;
import dev.slipway.runtime.kafka.DecodedRecord;
import dev.slipway.runtime.reconciler.Standby;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Restricts commands after a restore. Until the restore is confirmed, it allows only the commands that an admin needs
 * to inspect the fleet, stop work, and redo changes that the backup lacks. Sessions, tickets and commands from before
 * the restore stay invalid permanently.
 */
public final class RestoreGuard {

    private final Standby standby;
    private final Instant startedAt = Instant.now();
    private final CountDownLatch loaded = new CountDownLatch(1);
    private volatile @Nullable Instant confirmedAt;

    public RestoreGuard(Standby standby) {
        this.standby = standby;
    }

    /** Applies records from the topic of API tokens, which also stores the confirmed restores. */
    public void apply(List<DecodedRecord> entries) {
        for (DecodedRecord entry : entries) {
            if (entry instanceof DecodedRecord.Value(ConfirmedRestore restore)) {
                confirmedAt = restore.at();
            }
        }
    }

    /** Signals that {@link #apply} has received every record that the topic held at startup. */
    public void markLoaded() {
        loaded.countDown();
    }

    public void awaitLoaded() throws InterruptedException {
        loaded.await();
    }

    public boolean isUnconfirmed() {
        return standby.isRestoreUnconfirmed();
    }

    /**
     * Returns whether something issued at this time may have been revoked or used after the backup was taken. The time
     * is absent if an earlier release issued it. Call this only once the topic is loaded.
     */
    public boolean invalidates(@Nullable Instant issuedAt) {
        Instant confirmed = confirmedAt;
        Instant issued = issuedAt == null ? Instant.MIN : issuedAt;
        return (isUnconfirmed() && issued.isBefore(startedAt)) || (confirmed != null && issued.isBefore(confirmed));
    }

    /** Like {@link #invalidates}, but throws an {@link ApiRefusal} until the topic is loaded. */
    public boolean invalidatesTicket(@Nullable Instant issuedAt) {
        if (loaded.getCount() > 0) {
            throw new ApiRefusal(Reason.of(ReasonCode.SERVICE_UNAVAILABLE, "the gateway is still starting")
                    .withRemedy("ask again in a moment"));
        }
        return invalidates(issuedAt);
    }

    /** Throws an {@link ApiRefusal} if the command is not allowed until the restore is confirmed. */
    public void check(Command command) {
        if (isUnconfirmed() && !isSafeBeforeConfirmation(command)) {
            throw new ApiRefusal(RestoreReview.UNCONFIRMED);
        }
    }

    /**
     * Checks a command from the public topic. It may come from the backup, and its sender is not known to be an admin.
     */
    public void checkTopicCommand(Instant sentAt) {
        if (isUnconfirmed()) {
            throw new ApiRefusal(RestoreReview.UNCONFIRMED);
        }
        if (invalidates(sentAt)) {
            throw new ApiRefusal(
                    Reason.of(ReasonCode.RESTORE_DETECTED, "the command dates from before a restore was confirmed")
                            .withRemedy("if it is still wanted, send it under a new id and time"));
        }
    }

    private boolean isSafeBeforeConfirmation(Command command) {
        return switch (command) {
            case InventoryCommand inventory -> true;
            case PlannerCommand.StartRollout start -> start.dryRun();
            case PlannerCommand.ControlRollout control ->
                control.dryRun()
                        || control.control() instanceof RolloutControl.Pause
                        || control.control() instanceof RolloutControl.Abort;
            case PlannerCommand.HaltAfterRestore halt -> true;
            case CampaignPlannerCommand.StartCampaign start -> start.dryRun();
            case CampaignPlannerCommand.ControlCampaign control ->
                control.control() instanceof CampaignControl.Pause
                        || control.control() instanceof CampaignControl.Abort;
            case CampaignPlannerCommand.HaltAfterRestore halt -> true;
            case PlannerCommand.AmendRollout amend -> amend.dryRun();
            case CampaignPlannerCommand.AmendCampaign amend -> amend.dryRun();
            case RulePlannerCommand rule ->
                RuleCommandService.isDryRun(rule.request())
                        || rule.request() instanceof RuleCommand.AddFreeze
                        || rule.request() instanceof RuleCommand.DenyVersion;
            case PolicyPlannerCommand.ChangePolicy policy ->
                PolicyCommandService.isDryRun(policy.request())
                        || policy.request() instanceof PolicyCommand.Pin
                        || policy.request() instanceof PolicyCommand.RemovePolicy;
            case PolicyPlannerCommand.HaltAfterRestore halt -> true;
            case RegistryCommand.Refresh refresh -> true;
            // Revoking writes the node's Secret, which a permanent standby must not do.
            case RegistryCommand.Revoke revoke -> !standby.isPermanent();
            default -> false;
        };
    }
}
