package dev.slipway.contracts.rollout;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.token.Token;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node's part in a rollout. While the node is out of service, its {@link Token} gives the step and any wait.
 *
 * @param rank the index of the node's group among the rollout's groups
 * @param attempt starts at 1, and grows with each retry
 * @param cause why the node failed or was skipped
 * @param log the last lines of a failed Job's output
 * @param deferral why the node's drain would block or conflict with another, while the other nodes of its stage go first
 * @param awaited the workloads that must become ready again after this node, until they have
 * @param removals the pods that an operator allows this attempt to delete despite their PodDisruptionBudgets
 * @param nextActions what an operator can do about the node's failure
 */
@MessageType(value = "rollout.node.v1", on = Topic.ROLLOUTS)
@GenerateBuilder
public record RolloutNode(
        String clusterId,
        String rolloutId,
        String name,
        String uid,
        List<NodeRole> roles,
        @Nullable String zone,
        @Nullable String group,
        int rank,
        String fromVersion,
        State state,
        int attempt,
        @Nullable String approvedBy,
        @Nullable Reason cause,
        List<String> log,
        @Nullable Reason deferral,
        List<Workload> awaited,
        List<ObjectRef> removals,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        List<NextAction> nextActions)
        implements StateRecord {

    /** The order in which nodes start. */
    public static final Comparator<RolloutNode> ORDER = Comparator.comparing(RolloutNode::stage)
            .thenComparing(RolloutNode::goesLast)
            .thenComparing(RolloutNode::name);

    public enum State implements WireName {
        PENDING,
        ACTIVE,
        DONE,
        FAILED,
        SKIPPED,
        /** The Node was deleted before the rollout had finished it. */
        GONE
    }

    public RolloutNode {
        nextActions = List.copyOf(nextActions);
        roles = List.copyOf(roles);
        log = List.copyOf(log);
        awaited = List.copyOf(awaited);
        removals = List.copyOf(removals);
    }

    @Override
    public String key() {
        return clusterId + "/" + rolloutId + "/" + name;
    }

    public Stage stage() {
        return Stage.of(roles, rank, zone);
    }

    public RolloutNode withNextActions(List<NextAction> actions) {
        return RolloutNodeBuilder.builder(this).nextActions(actions).build();
    }

    /** Whether its drain would block. A conflict with another drain is brief, so that node keeps its place. */
    public boolean goesLast() {
        return deferral != null && deferral.code() != ReasonCode.DRAIN_CONFLICT;
    }
}
