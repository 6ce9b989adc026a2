package dev.slipway.protocol.command;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.command.PolicyCommand;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.policy.UpgradePolicySpec;

/** A command for the planner's reconciler of the upgrade policies. */
public sealed interface PolicyPlannerCommand extends Command {
    @Override
    default String partitionKey() {
        return UpgradePolicy.OWNER;
    }

    /** Returns the spec's size in bytes, which counts against the size limit of a Kafka record. */
    static int sizeOf(UpgradePolicySpec spec) {
        return Json.MAPPER.writeValueAsBytes(spec).length;
    }

    /** An operator's request. It gives a cluster by its id. */
    @MessageType(value = "internal.policy.change.v1", on = Topic.PLANNER_COMMANDS)
    record ChangePolicy(
            Header header,

            @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "verb")
            @JsonSubTypes({
                @JsonSubTypes.Type(value = PolicyCommand.SetPolicy.class, name = "set"),
                @JsonSubTypes.Type(value = PolicyCommand.RemovePolicy.class, name = "remove"),
                @JsonSubTypes.Type(value = PolicyCommand.Pin.class, name = "pin"),
                @JsonSubTypes.Type(value = PolicyCommand.Unpin.class, name = "unpin")
            })
            PolicyCommand request)
            implements PolicyPlannerCommand {}

    /** Says why a policy's request started no campaign. It is committed with the answer event, and is not answered itself. */
    @MessageType(value = "internal.policy.campaign-refused.v1", on = Topic.PLANNER_COMMANDS)
    record CampaignRefused(Header header, String campaignId, Reason reason) implements PolicyPlannerCommand {}

    /** Pins every cluster that a policy selects, because a pin or the policy's removal may have come after the backup. */
    @MessageType(value = "internal.policy.halt-after-restore.v1", on = Topic.PLANNER_COMMANDS)
    record HaltAfterRestore(Header header) implements PolicyPlannerCommand {}
}
