package dev.slipway.contracts.rollout;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.fleet.Version;
import org.jspecify.annotations.Nullable;

/**
 * What undoes one stage of a rollout.
 *
 * @param from the oldest version that the stage's nodes run before it; absent for a job
 * @param to the version of the stage's hop; absent for a job
 * @param nodes how many nodes the stage has
 * @param firstNode the node that would start the stage
 * @param why why the nodes do not revert themselves; absent if they do
 * @param pointOfNoReturn whether this is the first stage of its hop that the old binary alone cannot undo
 */
public record WayBack(
        @Nullable Version from,
        @Nullable Version to,
        Stage.Tier tier,
        int nodes,
        String firstNode,
        Method method,
        @Nullable String why,
        boolean pointOfNoReturn) {

    public enum Method implements WireName {
        /** The node keeps its old binary, and puts it back by itself or on request. */
        REVERT,
        /** The old binary is enough, but the node keeps no copy of it. */
        REINSTALL,
        /** The whole cluster must be restored from the snapshot that the rollout takes. */
        RESTORE,
        /** Nothing that Slipway keeps can undo it. */
        NONE;

        public boolean isIrreversible() {
            return this == RESTORE || this == NONE;
        }
    }

    /** Names the stage, such as {@code 3 etcd members to v1.34.3+rke2r1}. */
    public String stageText() {
        String noun = switch (tier) {
            case ETCD_MEMBERS -> "etcd member";
            case OTHER_SERVERS -> "server";
            case WORKERS -> "worker";
        };
        return MessageText.count(nodes, noun) + (to == null ? "" : " to " + to);
    }

    /** Says what undoes the stage, such as {@code a revert of each node to v1.33.5+rke2r1}. */
    public String methodText() {
        String how = switch (method) {
            case REVERT -> "a revert of each node to " + from;
            case REINSTALL -> "installing " + from + " again by hand";
            case RESTORE -> "a restore of the whole cluster from the snapshot";
            case NONE -> "nothing but a backup of your own";
        };
        return how + (why == null ? "" : " (" + why + ")");
    }
}
