package dev.slipway.simulation;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.rollout.NodeBudgetUsage;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.SlotClaim;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.state.PlannerState;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.state.PlannerCheckpoint;
import dev.slipway.protocol.task.Task;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** One Kafka, and the replica of each service that owns the cluster's partition. */
final class ModelInstallation {
    static final List<Topic> PLANNER_TOPICS =
            List.of(Topic.ROLLOUTS, Topic.TOKENS, Topic.FLEET, Topic.TASKS, Topic.CHECKPOINTS);

    final ModelWorld world;
    final String id;
    final ModelKafka log = new ModelKafka();
    final List<Replica> owners = new ArrayList<>();
    boolean listsCluster = true;
    int restores;

    /** The cluster's labels, and the fleet's rules as far as this planner's cache has read them. */
    Map<String, String> labels = Map.of();

    FleetRules rules = FleetRules.NONE;

    ModelInstallation(ModelWorld world, String id) {
        this.world = world;
        this.id = id;
        owners.addAll(List.of(new InventoryReplica(this), new PlannerReplica(this), new ExecutorReplica(this)));
    }

    void send(PlannerCommand command) {
        log.append(command);
        wakePlanner();
    }

    void wakePlanner() {
        owners.stream().filter(PlannerReplica.class::isInstance).forEach(Replica::wake);
    }

    void record(Message event) {
        log.append(event);
        world.happened(this, (Event) event);
    }

    void onLogAppend() {
        owners.forEach(Replica::onLogAppend);
    }

    /** Fences the replica and starts its successor, unless it has been replaced already. */
    void replace(Replica replica) {
        int place = owners.indexOf(replica);
        if (place >= 0) {
            replica.fence();
            owners.set(place, replica.successor());
            world.note(owners.get(place).name + " takes over");
        }
    }

    void restore(ModelKafka.Backup backup) {
        log.restore(backup);
        restores++;
        List.copyOf(owners).forEach(this::replace);
    }

    /** Returns the planner's committed state. */
    PlannerState plannerState() {
        TopicCursor rollouts = new TopicCursor(log, Topic.ROLLOUTS);
        return new PlannerState(
                new TopicCursor(log, Topic.CHECKPOINTS)
                        .all(PlannerCheckpoint.class).stream()
                                .findFirst()
                                .orElseGet(() -> PlannerCheckpoint.blank(ModelCluster.ID)),
                rollouts.all(Rollout.class),
                rollouts.all(RolloutNode.class),
                new TopicCursor(log, Topic.TOKENS).all(Hold.class),
                new TopicCursor(log, Topic.TOKENS).all(Token.class),
                new TopicCursor(log, Topic.TASKS).all(Task.class),
                List.of(),
                rollouts.all(HostCheck.class),
                rollouts.all(NodeBudgetUsage.class).stream().findFirst().orElse(null),
                new TopicCursor(log, Topic.FLEET)
                        .all(SlotClaim.class).stream().findFirst().orElse(null));
    }

    /** Returns the unfinished rollouts, with the running one first. */
    List<Rollout> unfinished() {
        return plannerState().rollouts().stream()
                .filter(rollout -> !rollout.state().isFinished())
                .sorted(Comparator.comparing(Rollout::createdAt).thenComparing(Rollout::id))
                .toList();
    }
}
