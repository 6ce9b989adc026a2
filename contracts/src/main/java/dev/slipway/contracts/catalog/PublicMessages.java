package dev.slipway.contracts.catalog;

import dev.slipway.contracts.DeadLetter;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageCatalog;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.command.PublicCommand;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.HeldLease;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Roster;
import dev.slipway.contracts.policy.ChannelHistory;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.rollout.NodeBudgetUsage;
import dev.slipway.contracts.rollout.PlanWatch;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rules.DeniedVersion;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.Slot;
import dev.slipway.contracts.rules.SlotClaim;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import java.util.List;

/** The message types on the public topics. */
public final class PublicMessages implements MessageCatalog {
    @Override
    public List<Class<? extends Message>> types() {
        return List.of(
                Cluster.class,
                Node.class,
                Identity.class,
                Roster.class,
                Rollout.class,
                RolloutNode.class,
                HostCheck.class,
                PlanWatch.class,
                NodeBudgetUsage.class,
                Token.class,
                Hold.class,
                Campaign.class,
                CampaignMember.class,
                HeldLease.class,
                FleetFreeze.class,
                DeniedVersion.class,
                FleetSettings.class,
                SlotClaim.class,
                Slot.class,
                UpgradePolicy.class,
                PolicyCluster.class,
                ChannelHistory.class,
                PublicCommand.class,
                Event.class,
                DeadLetter.class);
    }
}
