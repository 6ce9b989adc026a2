package dev.slipway.contracts.token;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.rollout.DrainOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Permission to take one node out of service, and the executor's order to do so. The record exists from the grant to
 * the release, and never expires.
 *
 * @param installation the one whose executor attends to it
 * @param holder the id of the rollout that has it
 * @param settle how long the node must stay healthy after a Job before it returns
 * @param work what to do; absent once the token is to be closed with no more done
 * @param override present once an operator has had it closed without any more waiting
 */
@MessageType(value = "token.v1", on = Topic.TOKENS)
public record Token(
        String id,
        String clusterId,
        String clusterName,
        String installation,
        long sequence,
        String node,
        String nodeUid,
        Kind kind,
        String holder,
        Requester requester,
        Instant grantedAt,
        Duration settle,
        @Nullable Work work,
        @Nullable OperatorOverride override,
        Step step,
        @Nullable Wait waiting)
        implements Document {

    public enum Kind implements WireName {
        ROLLOUT
    }

    /**
     * What a rollout wants done to the node.
     *
     * @param timeout for the Job, and again for the node to come back
     * @param toleratedCordons servers whose cordons are older than the rollout, and so do not count as out
     */
    public record Work(
            Action action, int attempt, DrainOptions drain, Duration timeout, List<String> toleratedCordons) {

        public Work {
            toleratedCordons = List.copyOf(toleratedCordons);
        }
    }

    @Override
    public String key() {
        return clusterId + "/" + id;
    }

    public Ledger.Entry entry() {
        return new Ledger.Entry(id, sequence, node, nodeUid, kind, holder);
    }

    public boolean isRestart() {
        return work != null && work.action() instanceof Action.Restart;
    }

    /** Whether the two ask the same of an executor, and differ only in how far it has come. */
    public boolean hasSameOrdersAs(Token other) {
        return Objects.equals(work, other.work) && Objects.equals(override, other.override);
    }

    public Token withoutWork() {
        return with(null, override, step, waiting);
    }

    public Token overridden(OperatorOverride decision) {
        return with(null, decision, step, waiting);
    }

    public Token at(Step reached, @Nullable Wait wait) {
        return with(work, override, reached, wait);
    }

    private Token with(@Nullable Work toDo, @Nullable OperatorOverride decision, Step reached, @Nullable Wait wait) {
        return new Token(
                id,
                clusterId,
                clusterName,
                installation,
                sequence,
                node,
                nodeUid,
                kind,
                holder,
                requester,
                grantedAt,
                settle,
                toDo,
                decision,
                reached,
                wait);
    }
}
