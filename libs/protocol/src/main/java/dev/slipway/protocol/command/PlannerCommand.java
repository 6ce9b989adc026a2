package dev.slipway.protocol.command;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.api.HoldRequest;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.protocol.Ciphertext;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A command for the planner's reconciler of one cluster. */
public sealed interface PlannerCommand extends Command {

    String clusterId();

    @Override
    default String partitionKey() {
        return clusterId();
    }

    /**
     * Checks the spec against the cluster and, unless it is a dry run, starts or queues a rollout. A dry run is
     * accepted with its plan even if that has blockers, unless the cluster could not be examined. A spec that equals an
     * unfinished rollout's is answered with that rollout.
     *
     * @param clusterRevision the revision that the caller saw. The planner does not decide on an older one
     * @param secrets the Secrets that came with the request, as a JSON list encrypted for the cluster's id
     * @param releases the latest release of each minor, for the upgrade path. If there are none, the channels are asked
     */
    @MessageType(value = "internal.rollout.start.v1", on = Topic.PLANNER_COMMANDS)
    record StartRollout(
            Header header,
            String clusterId,
            long clusterRevision,
            RolloutSpec spec,
            @Nullable Ciphertext secrets,
            boolean again,
            List<Version> releases,
            boolean dryRun)
            implements PlannerCommand {
        public StartRollout withSpec(RolloutSpec changed) {
            return new StartRollout(header, clusterId, clusterRevision, changed, secrets, again, releases, dryRun);
        }

        public StartRollout withSecrets(Ciphertext encrypted) {
            return new StartRollout(header, clusterId, clusterRevision, spec, encrypted, again, releases, dryRun);
        }

        /** Returns the spec's size in bytes, which counts against the size limit of a Kafka record. */
        public int specSize() {
            return Json.MAPPER.writeValueAsBytes(spec).length;
        }
    }

    /**
     * Controls an unfinished rollout. In JSON, the control's verb and arguments are fields of the command itself.
     *
     * @param reason the operator's reason, for the history
     * @param dryRun whether to change nothing, and answer with the plan of what would remain
     */
    @MessageType(value = "internal.rollout.control.v1", on = Topic.PLANNER_COMMANDS)
    record ControlRollout(
            Header header,
            String clusterId,
            String rolloutId,
            RolloutControl control,
            @Nullable String reason,
            boolean dryRun)
            implements PlannerCommand {
        private record Stored(
                Header header,
                String clusterId,
                String rolloutId,
                String verb,
                @Nullable String reason,
                boolean dryRun) {}

        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        static ControlRollout fromJson(ObjectNode json) {
            Stored stored = Json.MAPPER.treeToValue(json, Stored.class);
            return new ControlRollout(
                    stored.header,
                    stored.clusterId,
                    stored.rolloutId,
                    RolloutControl.parser().read(stored.verb, json),
                    stored.reason,
                    stored.dryRun);
        }

        @JsonValue
        ObjectNode toJson() {
            ObjectNode json =
                    Json.MAPPER.valueToTree(new Stored(header, clusterId, rolloutId, control.verb(), reason, dryRun));
            control.arguments().forEach(json::put);
            return json;
        }
    }

    /** Amends a paused rollout. A campaign may also amend those of its rollouts that it has yet to pause. */
    @MessageType(value = "internal.rollout.amend.v1", on = Topic.PLANNER_COMMANDS)
    record AmendRollout(Header header, String clusterId, String rolloutId, Amendment amendment, boolean dryRun)
            implements PlannerCommand {}

    /** Has the nodes pull the images of a rollout that a campaign will start once the cluster's window opens. */
    @MessageType(value = "internal.images.stage.v1", on = Topic.PLANNER_COMMANDS)
    record StageImages(Header header, String clusterId, RolloutSpec spec, Instant until) implements PlannerCommand {}

    /**
     * A command about one node's holds. It waits in the planner's checkpoint until the planner has reached the caller's
     * cluster revision.
     */
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "verb")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = HoldNode.class, name = "hold"),
        @JsonSubTypes.Type(value = ReleaseNode.class, name = "release")
    })
    sealed interface NodeCommand extends PlannerCommand {
        /** The revision that the caller saw. */
        long clusterRevision();

        String node();

        /** Returns the command's size in bytes, which counts against the size limit of a Kafka record. */
        default int size() {
            return Json.MAPPER.writeValueAsBytes(this).length;
        }
    }

    /**
     * Queues a hold on a node. If the holder already has one there, the answer names that hold.
     *
     * @param patience present if a machine asks. It is the timeout after which the hold leaves the queue unless the
     *     command is repeated
     */
    @MessageType(value = "internal.hold.request.v1", on = Topic.PLANNER_COMMANDS)
    record HoldNode(
            Header header,
            String clusterId,
            long clusterRevision,
            String node,
            HoldRequest request,
            @Nullable Duration patience)
            implements NodeCommand {}

    /**
     * Ends a hold in any state.
     *
     * @param holder whose hold to end, if not the requester's own
     */
    @MessageType(value = "internal.hold.release.v1", on = Topic.PLANNER_COMMANDS)
    record ReleaseNode(
            Header header,
            String clusterId,
            long clusterRevision,
            String node,
            @Nullable String holder,
            @Nullable String reason)
            implements NodeCommand {}

    /**
     * Has a Job renew the facts of nodes' hosts. It is accepted once those checks are pending.
     *
     * @param clusterRevision the revision that the caller saw. The planner does not decide on an older one
     */
    @MessageType(value = "internal.host.check.v1", on = Topic.PLANNER_COMMANDS)
    record CheckHosts(Header header, String clusterId, long clusterRevision, CheckRequest request)
            implements PlannerCommand {}

    /**
     * Closes a node's drain tokens without waiting for their Jobs or for the node's health, and pauses the running
     * rollout.
     */
    @MessageType(value = "internal.token.override.v1", on = Topic.PLANNER_COMMANDS)
    record OverrideToken(Header header, String clusterId, String node, String reason) implements PlannerCommand {}

    /**
     * Pauses the cluster's rollouts and fails the holds that are not handed over, because they may have been aborted
     * after the backup.
     */
    @MessageType(value = "internal.cluster.halt-after-restore.v1", on = Topic.PLANNER_COMMANDS)
    record HaltAfterRestore(Header header, String clusterId) implements PlannerCommand {}
}
