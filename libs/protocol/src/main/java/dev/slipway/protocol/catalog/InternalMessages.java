package dev.slipway.protocol.catalog;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageCatalog;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.InventoryCommand;
import dev.slipway.protocol.command.PasswordReply;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.command.PolicyPlannerCommand;
import dev.slipway.protocol.command.RegistryCommand;
import dev.slipway.protocol.command.RulePlannerCommand;
import dev.slipway.protocol.state.CampaignCheckpoint;
import dev.slipway.protocol.state.ClusterCredentials;
import dev.slipway.protocol.state.CommandReceipt;
import dev.slipway.protocol.state.ConfirmedRestore;
import dev.slipway.protocol.state.EndedSession;
import dev.slipway.protocol.state.FleetCheckpoint;
import dev.slipway.protocol.state.IdempotencyClaim;
import dev.slipway.protocol.state.PlannerCheckpoint;
import dev.slipway.protocol.state.RolloutSecrets;
import dev.slipway.protocol.state.StoredApiToken;
import dev.slipway.protocol.state.StoredPassword;
import dev.slipway.protocol.state.WebhookOffset;
import dev.slipway.protocol.task.ChannelQuery;
import dev.slipway.protocol.task.PasswordCheckRequest;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.util.List;

/** The message types on the internal topics. */
public final class InternalMessages implements MessageCatalog {
    @Override
    public List<Class<? extends Message>> types() {
        return List.of(
                InventoryCommand.class,
                PlannerCommand.class,
                CampaignPlannerCommand.class,
                RulePlannerCommand.class,
                PolicyPlannerCommand.class,
                FleetCheckpoint.class,
                RegistryCommand.class,
                PasswordReply.class,
                Task.class,
                Report.class,
                ChannelQuery.class,
                ChannelQuery.Answer.class,
                PasswordCheckRequest.class,
                PlannerCheckpoint.class,
                CampaignCheckpoint.class,
                RolloutSecrets.class,
                ClusterCredentials.class,
                StoredPassword.class,
                StoredApiToken.class,
                EndedSession.class,
                IdempotencyClaim.class,
                CommandReceipt.class,
                CommandReceipt.Horizon.class,
                WebhookOffset.class,
                ConfirmedRestore.class);
    }
}
