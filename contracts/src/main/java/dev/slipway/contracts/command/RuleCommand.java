package dev.slipway.contracts.command;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import org.jspecify.annotations.Nullable;

/** Changes the rules that bind all work in the installation. */
public sealed interface RuleCommand extends PublicCommand {

    @Override
    default String partitionKey() {
        return FleetRules.OWNER;
    }

    @MessageType(value = "freeze.add.v1", on = Topic.COMMANDS)
    record AddFreeze(
            FreezeSpec spec, boolean dryRun, @Nullable String externalRef) implements RuleCommand {}

    @MessageType(value = "freeze.lift.v1", on = Topic.COMMANDS)
    record LiftFreeze(
            String freeze,
            @Nullable String reason,
            @Nullable String externalRef) implements RuleCommand {
        public LiftFreeze {
            Validation.name("a freeze's id", freeze);
            MessageText.checkOptionalReason(reason);
        }
    }

    /** Lets one rollout through a freeze that stays in force for all other work. */
    @MessageType(value = "freeze.exempt.v1", on = Topic.COMMANDS)
    record ExemptRollout(
            String freeze,
            String rollout,
            String reason,
            @Nullable String externalRef) implements RuleCommand {
        public ExemptRollout {
            Validation.name("a freeze's id", freeze);
            Validation.name("a rollout's id", rollout);
            MessageText.checkReason("an exemption", reason);
        }
    }

    @MessageType(value = "version.deny.v1", on = Topic.COMMANDS)
    record DenyVersion(
            Version version, String reason, @Nullable String externalRef) implements RuleCommand {
        public DenyVersion {
            MessageText.checkReason("denying a version", reason);
        }
    }

    @MessageType(value = "version.allow.v1", on = Topic.COMMANDS)
    record AllowVersion(
            Version version,
            @Nullable String reason,
            @Nullable String externalRef) implements RuleCommand {
        public AllowVersion {
            MessageText.checkOptionalReason(reason);
        }
    }

    /** Replaces all of the installation's settings. */
    @MessageType(value = "fleet.set.v1", on = Topic.COMMANDS)
    record SetSettings(
            FleetSettings settings,
            boolean dryRun,
            @Nullable String reason,
            @Nullable String externalRef) implements RuleCommand {
        public SetSettings {
            MessageText.checkOptionalReason(reason);
        }
    }
}
