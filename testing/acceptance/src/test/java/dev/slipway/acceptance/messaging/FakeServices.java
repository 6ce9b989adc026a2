package dev.slipway.acceptance.messaging;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.api.NodePassword;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Roster;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Hold;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.InventoryCommand;
import dev.slipway.protocol.command.PasswordReply;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.command.RegistryCommand;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.DecodedRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Fakes the inventory, the planner and the registry for one cluster, and accepts every command that has not expired.
 */
final class FakeServices {
    final Node node = Samples.node("id-of-played", "w1");
    final Cluster cluster = Samples.cluster(node.clusterId(), "played", 1, node);
    final Rollout rollout = Samples.rollout(cluster, Rollout.State.RUNNING, 1);
    final Hold hold = new Hold(
            "h-1",
            cluster.id(),
            cluster.name(),
            "w1",
            node.uid(),
            "admin",
            "a disk",
            Requester.SLIPWAY,
            Instant.EPOCH,
            Duration.ofHours(1),
            DrainOptions.DEFAULT,
            null,
            null,
            Hold.State.QUEUED,
            null,
            1,
            null,
            false,
            null,
            null,
            null,
            1,
            List.of());
    final Campaign campaign = Samples.campaign("played");
    final UpgradePolicy policy = new UpgradePolicy(
            "played",
            UpgradePolicySpec.withDefaults(
                    "played",
                    campaign.spec().withNameAndRollout(null, RolloutSpec.of(new Action.Upgrade(null, "stable", null))),
                    null,
                    null,
                    null),
            Requester.SLIPWAY,
            Instant.EPOCH,
            null,
            0,
            List.of());

    private final TestTopics topics;
    private final List<Command> commands = new CopyOnWriteArrayList<>();
    private volatile boolean silent;

    FakeServices(TestTopics topics) {
        this.topics = topics;
        topics.publish(
                node,
                cluster,
                rollout,
                hold,
                Samples.member(campaign, cluster),
                campaign,
                new Identity(
                        cluster.id(),
                        "w1",
                        Identity.State.ACTIVE,
                        node.uid(),
                        null,
                        null,
                        null,
                        false,
                        null,
                        null,
                        List.of(),
                        List.of(),
                        null),
                new Roster(cluster.id(), List.of(), null, 1),
                policy,
                new FleetFreeze(
                        "played",
                        FreezeSpec.withDefaults("played", Selector.parse("!team"), Instant.EPOCH, "a launch"),
                        Requester.SLIPWAY,
                        Instant.EPOCH,
                        List.of(),
                        null));
        topics.kafka()
                .follow(
                        Set.of(Topic.INVENTORY_COMMANDS, Topic.PLANNER_COMMANDS, Topic.REGISTRY_COMMANDS),
                        entries -> entries.forEach(this::handle));
    }

    /** Returns the commands that carry this {@code externalRef}. */
    List<Command> commands(String reference) {
        return commands.stream()
                .filter(command -> reference.equals(command.header().requester().externalRef()))
                .toList();
    }

    void setSilent(boolean silent) {
        this.silent = silent;
    }

    void accept(Command command) {
        String id = command.header().id();
        if (command instanceof RegistryCommand.Enroll
                || command instanceof RegistryCommand.Recall
                || command instanceof RegistryCommand.Redeem) {
            String password = Json.MAPPER.writeValueAsString(new NodePassword("w1", "a-password", null, null));
            topics.publish(new PasswordReply(cluster.id(), id, new Cipher(TestGateway.KEY).encrypt(password, id)));
        }
        if (command instanceof PlannerCommand.CheckHosts) {
            topics.publish(new HostCheck(
                    cluster.id(), "w1", node.uid(), node.kubeletVersion(), null, true, null, null, List.of()));
        }
        if (command instanceof InventoryCommand.RemoveCluster remove) {
            topics.delete(Samples.cluster(remove.clusterId(), "gone", 1));
        }
        var about = new EventContext(
                Instant.now(),
                cluster.id(),
                cluster.name(),
                campaign.id(),
                rollout.id(),
                hold.id(),
                "w1",
                command.header().requester());
        topics.publish(new Event.CommandAccepted(
                about,
                "accepted " + id,
                id,
                1,
                Samples.plan(),
                new CampaignPlan(List.of(), List.of(), List.of(), List.of(), "f")));
    }

    private void handle(DecodedRecord entry) {
        if (entry instanceof DecodedRecord.Value(Command command)) {
            boolean answers = !silent;
            commands.add(command);
            if (answers && command.header().expiresAt().isAfter(Instant.now())) {
                accept(command);
            } else if (answers) {
                Reason expired = Reason.of(ReasonCode.COMMAND_EXPIRED, "read too late");
                EventContext about = EventContext.cluster(
                        Instant.now(),
                        cluster.id(),
                        cluster.name(),
                        command.header().requester());
                topics.publish(new Event.CommandRefused(
                        about, expired.message(), command.header().id(), expired, null));
            }
        }
    }
}
