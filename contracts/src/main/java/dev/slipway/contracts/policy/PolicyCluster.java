package dev.slipway.contracts.policy;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where one cluster stands under its upgrade policy.
 *
 * @param policy absent if no policy selects it any more, in which case only its pin is kept
 * @param target the newest release that the policy allows it now. A cluster that is ahead of it is left alone
 * @param note what it waits for, or why it is pinned
 * @param newest the newest version seen on its nodes. A fall from it is a rollback
 * @param pin why no policy may upgrade it
 * @param unpinnedAt what happened before this time does not pin it again
 * @param backoff why its last campaign did not upgrade it, and when the policy tries again
 */
@MessageType(value = "policy.cluster.v1", on = Topic.FLEET)
@GenerateBuilder
public record PolicyCluster(
        String clusterId,
        String clusterName,
        @Nullable String policy,
        State state,
        @Nullable Version target,
        @Nullable Reason note,
        @Nullable Version newest,
        @Nullable Wait pin,
        @Nullable Instant unpinnedAt,
        @Nullable Backoff backoff)
        implements StateRecord {
    public enum State implements WireName {
        /** It runs the newest release that the policy allows. A newer one may be waiting for its age or its ring. */
        CURRENT,
        /** It needs an upgrade that cannot start yet. */
        BEHIND,
        /** It is in the policy's campaign. */
        UPGRADING,
        PINNED,
        /** The policy cannot tell what it should run, because a channel is unresolved or a second policy selects it. */
        UNKNOWN
    }

    public record Backoff(Reason reason, Instant until) {}

    public static PolicyCluster blank(Cluster cluster) {
        return new PolicyCluster(cluster.id(), cluster.name(), null, State.UNKNOWN, null, null, null, null, null, null);
    }

    @Override
    public String key() {
        return UpgradePolicy.OWNER + "/clusters/" + clusterId;
    }
}
