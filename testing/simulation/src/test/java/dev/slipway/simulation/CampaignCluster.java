package dev.slipway.simulation;

import dev.slipway.contracts.Topic;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.Slot;
import dev.slipway.contracts.rules.SlotClaim;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.PlannerCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One cluster of a campaign simulation: a whole {@link ModelWorld} with its own partition and replicas. Every world
 * uses the same cluster id, so this class translates to the name and labels that the campaign uses.
 */
final class CampaignCluster {
    static final String LABEL = "site";
    static final String RING = "ring";

    final String name;
    final String place;
    final ModelWorld world;
    final ModelInstallation installation;

    /** The ids of the campaign's starts that this cluster has yet to answer. */
    final Set<String> unanswered = new TreeSet<>();

    private final Set<String> answered = new TreeSet<>();
    private final TopicCursor rollouts;
    private int eventsRead;

    CampaignCluster(Scheduler scheduler, String name, Consumer<String> trace) {
        this.name = name;
        this.place = scheduler.oneOf("north", "south");
        this.world = new ModelWorld(
                scheduler, PlantedBug.NONE, trace == null ? null : line -> trace.accept(line + "  [" + name + "]"));
        world.kubelets.add("server", List.of(NodeRole.ETCD, NodeRole.CONTROL_PLANE), ModelWorld.OLD);
        if (scheduler.chance(0.5)) {
            world.kubelets.add("worker", List.of(), ModelWorld.OLD);
        }
        world.kubelets.tick();
        this.installation = new ModelInstallation(world, "A");
        world.installations.add(installation);
        installation.labels = Map.of(LABEL, place, RING, name.endsWith("1") ? "staging" : "prod");
        this.rollouts = new TopicCursor(installation.log, Topic.ROLLOUTS);
    }

    SlotClaim asListed(SlotClaim claim) {
        return new SlotClaim(name, name, claim.sequence(), claim.labels(), claim.since(), claim.started());
    }

    /** Gives the cluster's planner these rules, in which its slot has the id that its own world uses. */
    void deliver(FleetRules rules) {
        installation.rules = new FleetRules(
                rules.freezes(),
                rules.deniedVersions(),
                rules.settings(),
                rules.slots().stream()
                        .map(slot -> slot.clusterId().equals(name)
                                ? new Slot(ModelCluster.ID, name, slot.sequence(), slot.labels(), slot.grantedAt())
                                : slot)
                        .toList());
        installation.wakePlanner();
    }

    /** Returns the ids of the tokens in the cluster's own ledger. */
    List<String> openTokens() {
        return Stream.ofNullable(world.cluster.lease)
                .flatMap(lease -> lease.ledger().tokens().stream())
                .map(Ledger.Entry::id)
                .toList();
    }

    Cluster asListed(Cluster cluster) {
        return new Cluster(
                name,
                name,
                cluster.server(),
                installation.labels,
                cluster.policy(),
                cluster.nodes(),
                cluster.problem(),
                cluster.addedAt(),
                cluster.revision(),
                null);
    }

    void setFaultsEnabled(boolean faultsEnabled) {
        world.faultsEnabled = faultsEnabled;
        Stream.of(Fault.CRASH_AT_SIDE_EFFECT, Fault.LOST_REPLY, Fault.SLOW_DELIVERY)
                .filter(fault -> faultsEnabled && world.scheduler.chance(0.3))
                .forEach(world.faults::add);
    }

    void send(PlannerCommand command) {
        if (command instanceof PlannerCommand.StartRollout start) {
            // A duplicate of an answered start starts nothing.
            if (!answered.contains(start.header().id())) {
                unanswered.add(start.header().id());
            }
            installation.send(new PlannerCommand.StartRollout(
                    start.header(),
                    ModelCluster.ID,
                    start.clusterRevision(),
                    start.spec(),
                    null,
                    start.again(),
                    start.releases(),
                    false));
        } else if (command instanceof PlannerCommand.ControlRollout control) {
            installation.send(new PlannerCommand.ControlRollout(
                    control.header(),
                    ModelCluster.ID,
                    control.rolloutId(),
                    control.control(),
                    control.reason(),
                    false));
        }
    }

    /** Returns the replies that were committed since the last call. */
    List<CampaignPlannerCommand.Reply> replies() {
        List<ModelKafka.Entry> events = installation.log.entries(Topic.EVENTS);
        List<CampaignPlannerCommand.Reply> replies = new ArrayList<>();
        while (eventsRead < events.size()) {
            CampaignPlannerCommand.Reply.of((Event) events.get(eventsRead++).message())
                    .ifPresent(reply -> {
                        unanswered.remove(reply.header().id());
                        answered.add(reply.header().id());
                        replies.add(new CampaignPlannerCommand.Reply(
                                reply.header(),
                                reply.campaignId(),
                                name,
                                reply.rolloutId(),
                                reply.revision(),
                                reply.refusal()));
                    });
        }
        return replies;
    }

    /** Returns the committed rollouts. */
    List<Rollout> rollouts() {
        rollouts.read(Integer.MAX_VALUE);
        return rollouts.all(Rollout.class);
    }

    boolean isUpgraded() {
        return world.kubelets.hosts.values().stream().allMatch(host -> host.version.equals(ModelWorld.NEW));
    }
}
