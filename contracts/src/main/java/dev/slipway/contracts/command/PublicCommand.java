package dev.slipway.contracts.command;

import dev.slipway.contracts.Message;
import org.jspecify.annotations.Nullable;

/**
 * A command that an integration sends as the data of a CloudEvent on the public commands topic. Each type has the
 * fields of one HTTP request, including its path parameters. With {@code dryRun}, the answer says what would happen and
 * nothing changes.
 */
public sealed interface PublicCommand extends Message
        permits ClusterCommand,
                RolloutCommand,
                NodeCommand,
                IdentityCommand,
                CampaignCommand,
                RuleCommand,
                PolicyCommand {

    /** The sender's own reference, such as a ticket number. The events that follow repeat it. */
    @Nullable
    String externalRef();

    /** The command's target, as the sender named it. It is empty for the start of a campaign. */
    @Override
    default String partitionKey() {
        return switch (this) {
            case ForCluster command -> command.cluster();
            case ForRollout command -> command.rollout();
            case ForCampaign command -> command.campaign();
            default -> "";
        };
    }

    interface ForCluster {
        /** A name or an id. */
        String cluster();
    }

    interface ForRollout {
        String rollout();
    }

    interface ForCampaign {
        /** An id, or a name, which selects the latest campaign with that name. */
        String campaign();
    }
}
