package dev.slipway.protocol.command;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.command.RuleCommand;
import dev.slipway.contracts.rules.FleetRules;

/** A command for the planner's reconciler of the fleet's rules. */
@MessageType(value = "internal.rules.change.v1", on = Topic.PLANNER_COMMANDS)
public record RulePlannerCommand(
        Header header,

        @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "verb")
        @JsonSubTypes({
            @JsonSubTypes.Type(value = RuleCommand.AddFreeze.class, name = "add-freeze"),
            @JsonSubTypes.Type(value = RuleCommand.LiftFreeze.class, name = "lift-freeze"),
            @JsonSubTypes.Type(value = RuleCommand.ExemptRollout.class, name = "exempt-rollout"),
            @JsonSubTypes.Type(value = RuleCommand.DenyVersion.class, name = "deny-version"),
            @JsonSubTypes.Type(value = RuleCommand.AllowVersion.class, name = "allow-version"),
            @JsonSubTypes.Type(value = RuleCommand.SetSettings.class, name = "set-settings")
        })
        RuleCommand request)
        implements Command {
    @Override
    public String partitionKey() {
        return FleetRules.OWNER;
    }
}
