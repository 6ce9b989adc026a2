package dev.slipway.contracts.rollout;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Plan.Estimate;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.Waiver;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One action over one cluster's nodes. Each node's progress is a separate {@link RolloutNode} record, so that a step
 * costs the same in a cluster of any size. They share a partition, and a transaction writes this record after them.
 *
 * @param cause why the rollout is paused or was aborted
 * @param waiting what keeps the next node from starting, other than this rollout's own nodes in progress
 * @param route the upgrade path, as the versions that every node gets in order; empty if the upgrade goes straight to
 *     its target
 * @param stop the version of the current hop of the upgrade path. {@code progress} and the nodes' records describe this
 *     hop
 * @param waivers the waivers that an operator has added since the rollout was accepted
 * @param revision grows with each change to this record
 * @param nextActions what an operator can do about the rollout as a whole, its pause and its wait
 * @param timeLeft how long the unfinished nodes should take, at the pace of those that are done
 * @param disruption what it has done to the workloads so far; absent until a node has started
 * @param amendment what operators have changed since it was accepted. It applies on top of {@code spec}
 * @param approval present if the installation required a second person's approval when it was accepted
 */
@MessageType(value = "rollout.v1", on = Topic.ROLLOUTS)
public record Rollout(
        String id,
        String clusterId,
        String clusterName,
        RolloutSpec spec,
        Requester requester,
        State state,
        @Nullable Reason cause,
        @Nullable Wait waiting,
        Progress progress,
        Baseline baseline,
        List<Version> route,
        @Nullable Version stop,
        List<Snapshot> snapshots,
        List<Waiver> waivers,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant pausedAt,
        @Nullable Instant finishedAt,
        long revision,
        List<NextAction> nextActions,
        @Nullable Estimate timeLeft,
        @Nullable Disruption disruption,
        @Nullable Amendment amendment,
        @Nullable Approval approval)
        implements StateRecord {

    public enum State implements WireName {
        QUEUED,
        RUNNING,
        /** No further node starts. Nodes in progress carry on. */
        PAUSED,
        /** Its nodes in progress are being brought back into service. */
        ABORTING,
        ABORTED,
        SUCCEEDED;

        public boolean isFinished() {
            return this == ABORTED || this == SUCCEEDED;
        }
    }

    /** The approval that a rollout needs before it starts. {@code by} is absent until it is given. */
    public record Approval(@Nullable String by) {}

    /** How many of the rollout's nodes are in each state. Deleted nodes are not counted. */
    public record Progress(int total, int done, int active, int failed, int skipped) {}

    /**
     * The nodes that do not count against the rollout's node budget.
     *
     * @param cordoned the nodes that others had cordoned before the rollout started
     * @param excused the workers that were already out of service when an operator left them out
     */
    public record Baseline(List<String> cordoned, List<String> excused) {

        public static final Baseline NONE = new Baseline(List.of(), List.of());

        public Baseline {
            cordoned = List.copyOf(cordoned);
            excused = List.copyOf(excused);
        }
    }

    public Rollout {
        nextActions = List.copyOf(nextActions);
        route = List.copyOf(route);
        snapshots = List.copyOf(snapshots);
        waivers = List.copyOf(waivers);
    }

    /** Derives the id of the rollout that this command would start. */
    public static String idOf(String clusterId, String commandId) {
        return "r-" + ShortId.of(clusterId, commandId);
    }

    /** Says what a rollout that has succeeded left out, such as {@code 2 nodes}. */
    public Optional<String> succeededWithout() {
        return state == State.SUCCEEDED && progress.skipped() > 0
                ? Optional.of(MessageText.count(progress.skipped(), "node"))
                : Optional.empty();
    }

    @Override
    public String key() {
        return clusterId + "/" + id;
    }
}
