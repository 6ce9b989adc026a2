package dev.slipway.contracts.command;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import org.jspecify.annotations.Nullable;

/** Changes an upgrade policy, or whether it may upgrade a cluster. */
public sealed interface PolicyCommand extends PublicCommand {
    @Nullable
    String reason();

    @Override
    default String partitionKey() {
        return UpgradePolicy.OWNER;
    }

    /** Adds a policy, or replaces the one with this name. */
    @MessageType(value = "policy.set.v1", on = Topic.COMMANDS)
    record SetPolicy(
            UpgradePolicySpec spec,
            boolean dryRun,
            @Nullable String reason,
            @Nullable String externalRef) implements PolicyCommand {
        public SetPolicy {
            MessageText.checkOptionalReason(reason);
        }
    }

    /** A campaign that the policy has started goes on. */
    @MessageType(value = "policy.remove.v1", on = Topic.COMMANDS)
    record RemovePolicy(
            String policy,
            @Nullable String reason,
            @Nullable String externalRef) implements PolicyCommand {
        public RemovePolicy {
            Validation.name("a policy's name", policy);
            MessageText.checkOptionalReason(reason);
        }
    }

    /** Keeps every policy from upgrading a cluster. */
    @MessageType(value = "policy.pin.v1", on = Topic.COMMANDS)
    record Pin(String cluster, String reason, @Nullable String externalRef)
            implements PolicyCommand, PublicCommand.ForCluster {
        public Pin {
            MessageText.checkReason("a pin", reason);
        }
    }

    /** Unpins one cluster, or every cluster of a policy. Exactly one of the two is required. */
    @MessageType(value = "policy.unpin.v1", on = Topic.COMMANDS)
    record Unpin(
            @Nullable String cluster,
            @Nullable String policy,
            @Nullable String reason,
            @Nullable String externalRef) implements PolicyCommand {
        public Unpin {
            if ((cluster == null) == (policy == null)) {
                throw new IllegalArgumentException("give either a cluster or a policy");
            }
            Validation.name("a policy's name", policy);
            MessageText.checkOptionalReason(reason);
        }
    }
}
