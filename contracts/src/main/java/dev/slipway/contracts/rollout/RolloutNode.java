package dev.slipway.contracts.rollout;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.fleet.Role;
import dev.slipway.contracts.token.Token;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node's part in a rollout. While the node is out, its {@link Token} tells the step and any wait.
 *
 * @param attempt 1 at first, and one more with each retry
 * @param cause why it failed or was skipped
 * @param log the last lines of a failed Job's output
 */
@MessageType(value = "rollout.node.v1", on = Topic.ROLLOUTS)
public record RolloutNode(
        String clusterId,
        String rolloutId,
        String name,
        String uid,
        List<Role> roles,
        @Nullable String zone,
        String fromVersion,
        State state,
        int attempt,
        @Nullable Reason cause,
        List<String> log,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt)
        implements Document {

    /** The order in which nodes go: etcd members, other servers, then workers zone by zone. */
    public static final Comparator<RolloutNode> ORDER = Comparator.comparingInt(RolloutNode::rank)
            .thenComparing(RolloutNode::workerZone)
            .thenComparing(RolloutNode::name);

    public enum State implements WireName {
        PENDING,
        ACTIVE,
        DONE,
        FAILED,
        SKIPPED,
        /** Its Node was deleted before its turn was over. */
        GONE
    }

    public RolloutNode {
        roles = List.copyOf(roles);
        log = List.copyOf(log);
    }

    @Override
    public String key() {
        return clusterId + "/" + rolloutId + "/" + name;
    }

    /** Whether the two belong to one stage. A stage starts only when the one before it is over. */
    public boolean sharesStageWith(RolloutNode other) {
        return rank() == other.rank() && workerZone().equals(other.workerZone());
    }

    private int rank() {
        if (roles.isEmpty()) {
            return 2;
        }
        return roles.contains(Role.ETCD) ? 0 : 1;
    }

    private String workerZone() {
        return roles.isEmpty() && zone != null ? zone : "";
    }
}
