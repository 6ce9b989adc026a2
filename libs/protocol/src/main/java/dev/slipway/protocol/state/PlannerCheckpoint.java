package dev.slipway.protocol.state;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.event.ClusterRevision;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.rollout.Workload;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.OperatorOverride;
import dev.slipway.protocol.Ciphertext;
import dev.slipway.protocol.EncryptedRecord;
import dev.slipway.protocol.command.PlannerCommand;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The planner's private state for a cluster.
 *
 * @param sequence the ledger's sequence number, as last seen
 * @param stopsOwed how many pauses and aborts have yet to advance that sequence, each with its own ledger write
 * @param highestSequence the highest sequence ever seen. A mark from this installation with a higher one proves a
 *     restore
 * @param halt the latest restore or override. A rollout that was queued before it starts paused
 * @param leaseHolder the replica that was last announced as holding the lease
 * @param writeDecidedOn the cluster revision on which a grant was decided, until its ledger write is seen
 * @param writeGrants the ids of the tokens that this write grants. After a restore, the ledger may show another write
 * @param overrides by token id, until that token has been inherited
 * @param pulled the image pulls and restart checks that succeeded, until their nodes start
 * @param undecided start commands that wait for their preflight
 * @param deferred hold and release commands that wait for the cluster's latest state, in arrival order
 * @param hostChecks requests to check hosts that wait for the cluster's latest state
 * @param answered the ids of the latest answered commands, to recognise duplicates
 * @param disturbedByHolds by node, the workloads that must be ready again before the next unattended hold
 * @param evictions forced evictions that wait until the API server has said whether Slipway may delete the pod
 * @param staging the images that are being pulled ahead of a maintenance window
 */
@MessageType(value = "internal.checkpoint.v1", on = Topic.CHECKPOINTS)
@GenerateBuilder
public record PlannerCheckpoint(
        String clusterId,
        long sequence,
        int stopsOwed,
        long highestSequence,
        @Nullable Wait halt,
        @Nullable String leaseHolder,
        @Nullable ClusterRevision writeDecidedOn,
        List<String> writeGrants,
        Map<String, OperatorOverride> overrides,
        List<String> pulled,
        List<PlannerCommand.StartRollout> undecided,
        List<PlannerCommand.NodeCommand> deferred,
        List<PlannerCommand.CheckHosts> hostChecks,
        List<String> answered,
        Map<String, List<Workload>> disturbedByHolds,
        List<PlannerCommand.ControlRollout> evictions,
        @Nullable Staging staging)
        implements EncryptedRecord {
    /**
     * The progress of pulling one spec's images.
     *
     * @param about names the rollout or the campaign that asked for it
     * @param until when a campaign's request lapses; absent for a rollout, whose staging lasts as long as its wait
     * @param finished the UIDs of the Nodes whose pull has succeeded or failed
     */
    public record Staging(
            RolloutSpec spec, EventContext about, @Nullable Instant until, List<String> finished) {
        public Staging {
            finished = List.copyOf(finished);
        }
    }

    public PlannerCheckpoint {
        writeGrants = List.copyOf(writeGrants);
        overrides = Map.copyOf(overrides);
        pulled = List.copyOf(pulled);
        undecided = List.copyOf(undecided);
        deferred = List.copyOf(deferred);
        hostChecks = List.copyOf(hostChecks);
        answered = List.copyOf(answered);
        disturbedByHolds = Map.copyOf(disturbedByHolds);
        evictions = List.copyOf(evictions);
    }

    /** For a cluster that the planner has not worked on yet. */
    public static PlannerCheckpoint blank(String clusterId) {

        return new PlannerCheckpoint(
                clusterId, 0, 0, 0, null, null, null, List.of(), Map.of(), List.of(), List.of(), List.of(), List.of(),
                List.of(), Map.of(), List.of(), null);
    }

    public PlannerCheckpoint withUndecided(List<PlannerCommand.StartRollout> requests) {
        return PlannerCheckpointBuilder.builder(this).undecided(requests).build();
    }

    @Override
    public String key() {
        return clusterId;
    }

    @Override
    public PlannerCheckpoint mapCiphertexts(BiFunction<Ciphertext, String, Ciphertext> change) {
        return withUndecided(undecided.stream()
                .map(start -> start.secrets() == null
                        ? start
                        : start.withSecrets(change.apply(start.secrets(), start.clusterId())))
                .toList());
    }
}
