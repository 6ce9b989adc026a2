package dev.slipway.contracts.event;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.access.ApiToken;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rollout.Disruption;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.Snapshot;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.Waiver;
import dev.slipway.contracts.token.Hold;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that has happened. Programs act on its type and fields, while its message is for people and may be
 * reworded.
 *
 * <p>The events in docs/reference/topics.md are generated from the records' comments, so each record needs one.
 */
public sealed interface Event extends Message {

    EventContext about();

    /** One line of text that can be understood without the other fields. */
    String message();

    @Override
    default String partitionKey() {
        return requireNonNullElse(about().clusterId(), about().subject());
    }

    /** The answer to a command. Each command gets exactly one. */
    sealed interface Answer extends Event {
        String commandId();
    }

    /**
     * A command took effect.
     *
     * @param revision the resulting revision of the rollout that {@code about} names, or else of its cluster or
     *     campaign
     * @param plan the plan of a preview or a start. A start with nothing to do is accepted, and names no rollout
     */
    @MessageType(value = "command.accepted.v1", on = Topic.EVENTS)
    record CommandAccepted(
            EventContext about,
            String message,
            String commandId,
            long revision,
            @Nullable Plan plan,
            @Nullable CampaignPlan campaignPlan)
            implements Answer {
        public CommandAccepted(
                EventContext about, String message, String commandId, long revision, @Nullable Plan plan) {
            this(about, message, commandId, revision, plan, null);
        }
    }

    /**
     * A command was refused, and changed nothing.
     *
     * @param plan all the findings, if a preflight check refused a start
     */
    @MessageType(value = "command.refused.v1", on = Topic.EVENTS)
    record CommandRefused(
            EventContext about,
            String message,
            String commandId,
            Reason reason,
            @Nullable Plan plan) implements Answer {}

    /** A cluster was added to the inventory. */
    @MessageType(value = "cluster.added.v1", on = Topic.EVENTS)
    record ClusterAdded(EventContext about, String message) implements Event {}

    /** A cluster's name, labels, policy or credentials were changed. */
    @MessageType(value = "cluster.updated.v1", on = Topic.EVENTS)
    record ClusterUpdated(EventContext about, String message) implements Event {}

    /** A cluster was removed from the inventory. */
    @MessageType(value = "cluster.removed.v1", on = Topic.EVENTS)
    record ClusterRemoved(EventContext about, String message) implements Event {}

    /** The inventory can watch the cluster's Nodes. */
    @MessageType(value = "cluster.connected.v1", on = Topic.EVENTS)
    record ClusterConnected(EventContext about, String message) implements Event {}

    /** The inventory can no longer watch the cluster's Nodes. */
    @MessageType(value = "cluster.disconnected.v1", on = Topic.EVENTS)
    record ClusterDisconnected(EventContext about, String message, Reason reason) implements Event {}

    /** Slipway's short-lived ServiceAccount token for the cluster could not be renewed, and will expire. */
    @MessageType(value = "cluster.credentials-expiring.v1", on = Topic.EVENTS)
    record ClusterCredentialsExpiring(EventContext about, String message, Reason reason) implements Event {}

    /**
     * The facts on which the node budget depends have changed, and hold until the next event of this type.
     *
     * @param edition the revision of the cluster's record
     * @param census the budget snapshot: the policy, the number of workers, and the conditions of every server and of
     *     each worker that is not simply in service
     * @param changed the nodes that joined, left or changed, up to 1,000 of them
     */
    @MessageType(value = "cluster.observed.v1", on = Topic.EVENTS)
    record ClusterObserved(
            EventContext about, String message, ClusterRevision edition, BudgetSnapshot census, List<String> changed)
            implements Event {}

    /** A node reports another version than before.
     *
     * @param outside whether that happened without a rollout's drain token
     */
    @MessageType(value = "node.version-changed.v1", on = Topic.EVENTS)
    record NodeVersionChanged(EventContext about, String message, String from, String to, boolean outside)
            implements Event {}

    /** A rollout was accepted into the cluster's queue. */
    @MessageType(value = "rollout.queued.v1", on = Topic.EVENTS)
    record RolloutQueued(EventContext about, String message, RolloutSpec spec) implements Event {}

    /**
     * A rollout left the queue and started.
     *
     * @param baseline the nodes that do not count as out
     * @param decidedOn the revision of the cluster that the planner saw
     */
    @MessageType(value = "rollout.started.v1", on = Topic.EVENTS)
    record RolloutStarted(
            EventContext about, String message, RolloutSpec spec, Rollout.Baseline baseline, ClusterRevision decidedOn)
            implements Event {}

    /** A rollout was paused, by an operator or by a failure, and starts no further node. */
    @MessageType(value = "rollout.paused.v1", on = Topic.EVENTS)
    record RolloutPaused(EventContext about, String message, Reason reason, List<NextAction> nextActions)
            implements Event {}

    /** A paused rollout continues. */
    @MessageType(value = "rollout.resumed.v1", on = Topic.EVENTS)
    record RolloutResumed(EventContext about, String message) implements Event {}

    /** A rollout is being aborted, and is returning its nodes in progress to service. */
    @MessageType(value = "rollout.aborting.v1", on = Topic.EVENTS)
    record RolloutAborting(EventContext about, String message, Reason reason) implements Event {}

    /** A rollout is ending, and this is what it did to the workloads. */
    @MessageType(value = "rollout.disruption.v1", on = Topic.EVENTS)
    record DisruptionReported(EventContext about, String message, Disruption disruption) implements Event {}

    /** A rollout has ended as aborted. */
    @MessageType(value = "rollout.aborted.v1", on = Topic.EVENTS)
    record RolloutAborted(EventContext about, String message, Rollout.Progress progress) implements Event {}

    /** A rollout has finished all its nodes, apart from any that were skipped. */
    @MessageType(value = "rollout.succeeded.v1", on = Topic.EVENTS)
    record RolloutSucceeded(EventContext about, String message, Rollout.Progress progress) implements Event {}

    /**
     * A rollout has finished one hop of its upgrade path.
     *
     * @param stop the version of the next hop
     */
    @MessageType(value = "rollout.advanced.v1", on = Topic.EVENTS)
    record RolloutAdvanced(EventContext about, String message, Version stop) implements Event {}

    /** An operator waived a check or a gate for an unfinished rollout, in addition to the waivers in its spec. */
    @MessageType(value = "check.waived.v1", on = Topic.EVENTS)
    record CheckWaived(EventContext about, String message, Waiver waiver) implements Event {}

    /** A second person approved a queued rollout, as the installation requires. */
    @MessageType(value = "rollout.approved.v1", on = Topic.EVENTS)
    record RolloutApproved(EventContext about, String message) implements Event {}

    /** An operator changed the drains, timeouts or concurrency of a rollout. */
    @MessageType(value = "rollout.amended.v1", on = Topic.EVENTS)
    record RolloutAmended(EventContext about, String message, Amendment amendment) implements Event {}

    /** A snapshot of etcd or SQLite was saved. */
    @MessageType(value = "snapshot.taken.v1", on = Topic.EVENTS)
    record SnapshotTaken(EventContext about, String message, Snapshot snapshot) implements Event {}

    /** A node's drain would block, so the other nodes of its stage go first. */
    @MessageType(value = "node.deferred.v1", on = Topic.EVENTS)
    record NodeDeferred(EventContext about, String message, Reason reason) implements Event {}

    /**
     * An operator allowed a drain to delete a pod in spite of its PodDisruptionBudget.
     *
     * @param reason the operator's own words
     */
    @MessageType(value = "eviction.forced.v1", on = Topic.EVENTS)
    record EvictionForced(EventContext about, String message, ObjectRef pod, String reason) implements Event {}

    /** A node joined the cluster after the rollout started, and takes part in it. */
    @MessageType(value = "node.joined.v1", on = Topic.EVENTS)
    record NodeJoined(EventContext about, String message) implements Event {}

    /** A node of the rollout was deleted from the cluster. */
    @MessageType(value = "node.gone.v1", on = Topic.EVENTS)
    record NodeGone(EventContext about, String message) implements Event {}

    /**
     * The rollout has finished a node.
     *
     * @param version the version that the node runs now
     */
    @MessageType(value = "node.done.v1", on = Topic.EVENTS)
    record NodeDone(EventContext about, String message, String version) implements Event {}

    /**
     * An attempt on a node has failed.
     *
     * @param log the last lines of a failed Job's output
     * @param pausesRollout whether a {@code rollout.paused} event with the same reason follows
     */
    @MessageType(value = "node.failed.v1", on = Topic.EVENTS)
    record NodeFailed(EventContext about, String message, Reason reason, List<String> log, boolean pausesRollout)
            implements Event {}

    /** A node was left out of the rollout. */
    @MessageType(value = "node.skipped.v1", on = Topic.EVENTS)
    record NodeSkipped(EventContext about, String message, Reason reason) implements Event {}

    /** A failed or skipped node gets another attempt. */
    @MessageType(value = "node.retried.v1", on = Topic.EVENTS)
    record NodeRetried(EventContext about, String message, int attempt) implements Event {}

    /** An operator approved a node, so that it may start. */
    @MessageType(value = "node.approved.v1", on = Topic.EVENTS)
    record NodeApproved(EventContext about, String message) implements Event {}

    /** A hook was answered by a command; an answer in an annotation shows only as the end of the wait. */
    @MessageType(value = "hook.answered.v1", on = Topic.EVENTS)
    record HookAnswered(EventContext about, String message, String hook, boolean passed) implements Event {}

    /** A node has pulled its image, ahead of its cordon. */
    @MessageType(value = "image.pulled.v1", on = Topic.EVENTS)
    record ImagePulled(EventContext about, String message, String image) implements Event {}

    /** The check of a node's host before its cordon found something that does not stop the upgrade. */
    @MessageType(value = "host.warning.v1", on = Topic.EVENTS)
    record HostWarning(EventContext about, String message, Reason reason) implements Event {}

    /**
     * A node's password was compared with its Secret.
     *
     * @param verdict {@code match}, {@code mismatch} or {@code unknown}
     * @param reason absent for a match
     */
    @MessageType(value = "password.checked.v1", on = Topic.EVENTS)
    record PasswordChecked(
            EventContext about,
            String message,
            PasswordCheck.Verdict verdict,
            @Nullable Reason reason) implements Event {}

    /**
     * An entry was added to an identity's history.
     *
     * @param change {@code rebooted}, {@code reinstalled}, {@code replaced}, {@code rejoined}, {@code contested},
     *     {@code retired}, {@code secret-changed}, {@code readmission-started}, {@code readmitted},
     *     {@code readmission-failed}, {@code enrolled}, {@code rotated} or {@code revoked}
     */
    @MessageType(value = "identity.changed.v1", on = Topic.EVENTS)
    record IdentityChanged(EventContext about, String message, Identity.Change change) implements Event {}

    /**
     * The registry found something that needs an operator, on a node or on the whole cluster.
     *
     * @param reason a new mismatch, clone, contested name or expiring certificate
     */
    @MessageType(value = "identity.flagged.v1", on = Topic.EVENTS)
    record IdentityFlagged(EventContext about, String message, Reason reason) implements Event {}

    /**
     * A hold was accepted, and waits for room in the node budget.
     *
     * @param reason the holder's own words
     * @param expected how long the holder expects to need the node
     */
    @MessageType(value = "hold.queued.v1", on = Topic.EVENTS)
    record HoldQueued(EventContext about, String message, String holder, String reason, Duration expected)
            implements Event {}

    /**
     * A node is drained, and its holder may work on it.
     *
     * @param dueAt when the hold becomes overdue
     */
    @MessageType(value = "hold.handed-over.v1", on = Topic.EVENTS)
    record HoldHandedOver(EventContext about, String message, String holder, Instant dueAt) implements Event {}

    /** A node has been held for longer than expected, and stays with its holder. */
    @MessageType(value = "hold.overdue.v1", on = Topic.EVENTS)
    record HoldOverdue(EventContext about, String message, String holder, Reason reason) implements Event {}

    /**
     * A hold was ended by the requester in {@code about}, and its node is returning to service.
     *
     * @param reason absent if the hold was simply released
     */
    @MessageType(value = "hold.returning.v1", on = Topic.EVENTS)
    record HoldReturning(
            EventContext about,
            String message,
            String holder,
            @Nullable Reason reason) implements Event {}

    /**
     * A hold has ended in any way, and no longer has a drain token.
     *
     * @param reason absent if the hold was simply released
     */
    @MessageType(value = "hold.finished.v1", on = Topic.EVENTS)
    record HoldFinished(
            EventContext about,
            String message,
            String holder,
            Hold.State state,
            @Nullable Reason reason) implements Event {}

    /**
     * A drain token was granted, so its node may be taken out of service.
     *
     * @param sequence the token's number in the ledger
     * @param limit how many nodes of its class, servers or workers, were allowed out
     * @param out the nodes that were out, including this one
     * @param decidedOn the revision of the cluster that the planner saw
     */
    @MessageType(value = "token.granted.v1", on = Topic.EVENTS)
    record TokenGranted(
            EventContext about,
            String message,
            String tokenId,
            long sequence,
            int limit,
            List<String> out,
            @Nullable ClusterRevision decidedOn)
            implements Event {}

    /**
     * The ledger lists a drain token that this installation has no record of, and that it will close unless the node is
     * held.
     */
    @MessageType(value = "token.inherited.v1", on = Topic.EVENTS)
    record TokenInherited(EventContext about, String message, String tokenId, long sequence) implements Event {}

    /**
     * An operator had a drain token closed without waiting for its node.
     *
     * @param reason the operator's own words
     */
    @MessageType(value = "token.overridden.v1", on = Topic.EVENTS)
    record TokenOverridden(EventContext about, String message, String tokenId, String reason) implements Event {}

    /**
     * A drain token was closed.
     *
     * @param outcome {@code verified}, {@code untouched}, {@code unverified}, {@code node-deleted} or
     *     {@code overridden}
     */
    @MessageType(value = "token.released.v1", on = Topic.EVENTS)
    record TokenReleased(EventContext about, String message, String tokenId, TokenOutcome outcome) implements Event {}

    /** A node that has a drain token entered its next step. */
    @MessageType(value = "step.started.v1", on = Topic.EVENTS)
    record StepStarted(EventContext about, String message, String tokenId, TokenStep step) implements Event {}

    /**
     * A wait began, or other objects became responsible for it, in which case no {@code wait.ended} comes in between.
     *
     * @param reason the cause. {@code pods-terminating}, {@code job-pending} and {@code job-running} are published only
     *     once they have lasted 2 seconds
     * @param nextActions for a wait of a whole rollout or campaign. The actions for a node's wait are on its drain token
     */
    @MessageType(value = "wait.started.v1", on = Topic.EVENTS)
    record WaitStarted(EventContext about, String message, Reason reason, List<NextAction> nextActions)
            implements Event {}

    /**
     * A wait has ended.
     *
     * @param since when the wait began
     */
    @MessageType(value = "wait.ended.v1", on = Topic.EVENTS)
    record WaitEnded(EventContext about, String message, ReasonCode code, Instant since) implements Event {}

    /** A planner of this installation acquired the cluster's Lease. */
    @MessageType(value = "lease.acquired.v1", on = Topic.EVENTS)
    record LeaseAcquired(EventContext about, String message, String holder) implements Event {}

    /** The ledger and Kafka disagreed by more than a crash explains, and Slipway adopted the ledger. */
    @MessageType(value = "restore.detected.v1", on = Topic.EVENTS)
    record RestoreDetected(EventContext about, String message, long ledgerSequence, long recordedSequence)
            implements Event {}

    /** A campaign was accepted, and its clusters, waves and versions are fixed. */
    @MessageType(value = "campaign.started.v1", on = Topic.EVENTS)
    record CampaignStarted(EventContext about, String message, CampaignSpec spec, Campaign.Progress progress)
            implements Event {}

    /** A campaign was paused, along with its running rollouts. */
    @MessageType(value = "campaign.paused.v1", on = Topic.EVENTS)
    record CampaignPaused(EventContext about, String message, Reason reason) implements Event {}

    /** A campaign stopped by itself, because clusters failed or a restore was detected. */
    @MessageType(value = "campaign.halted.v1", on = Topic.EVENTS)
    record CampaignHalted(EventContext about, String message, Reason reason, List<NextAction> nextActions)
            implements Event {}

    /** A paused or halted campaign continues. */
    @MessageType(value = "campaign.resumed.v1", on = Topic.EVENTS)
    record CampaignResumed(EventContext about, String message) implements Event {}

    /** A campaign is being aborted, along with the rollouts that it started. */
    @MessageType(value = "campaign.aborting.v1", on = Topic.EVENTS)
    record CampaignAborting(EventContext about, String message, Reason reason) implements Event {}

    /**
     * A campaign has ended in any way.
     *
     * @param reason absent if the campaign succeeded
     */
    @MessageType(value = "campaign.finished.v1", on = Topic.EVENTS)
    record CampaignFinished(
            EventContext about,
            String message,
            Campaign.State state,
            Campaign.Progress progress,
            @Nullable Reason reason)
            implements Event {}

    /** An operator changed the limits of a campaign, or the options of its rollouts. */
    @MessageType(value = "campaign.amended.v1", on = Topic.EVENTS)
    record CampaignAmended(EventContext about, String message, CampaignAmendment amendment) implements Event {}

    /** An operator approved a campaign's wave. */
    @MessageType(value = "wave.approved.v1", on = Topic.EVENTS)
    record WaveApproved(EventContext about, String message, String wave) implements Event {}

    /** A campaign's wave started. */
    @MessageType(value = "wave.started.v1", on = Topic.EVENTS)
    record WaveStarted(EventContext about, String message, String wave) implements Event {}

    /** Each cluster of a wave has soaked, has failed or is a straggler. */
    @MessageType(value = "wave.finished.v1", on = Topic.EVENTS)
    record WaveFinished(EventContext about, String message, String wave) implements Event {}

    /** One of a campaign's clusters entered another state. */
    @MessageType(value = "member.changed.v1", on = Topic.EVENTS)
    record MemberChanged(
            EventContext about,
            String message,
            CampaignMember.State state,
            @Nullable Reason reason) implements Event {}

    /** A fleet freeze was set, or a named one was replaced. */
    @MessageType(value = "freeze.added.v1", on = Topic.EVENTS)
    record FreezeAdded(EventContext about, String message, FleetFreeze freeze) implements Event {}

    /** A fleet freeze was ended early. */
    @MessageType(value = "freeze.lifted.v1", on = Topic.EVENTS)
    record FreezeLifted(EventContext about, String message, FleetFreeze freeze) implements Event {}

    /** An admin let one rollout through a fleet freeze. */
    @MessageType(value = "freeze.exempted.v1", on = Topic.EVENTS)
    record FreezeExempted(EventContext about, String message, FleetFreeze freeze) implements Event {}

    /** A version was denied for all work. */
    @MessageType(value = "version.denied.v1", on = Topic.EVENTS)
    record VersionDenied(EventContext about, String message, Version version) implements Event {}

    /** A version's denial was taken back. */
    @MessageType(value = "version.allowed.v1", on = Topic.EVENTS)
    record VersionAllowed(EventContext about, String message, Version version) implements Event {}

    /** The installation's limits or requirements were changed. */
    @MessageType(value = "fleet.changed.v1", on = Topic.EVENTS)
    record FleetSettingsChanged(EventContext about, String message, FleetSettings settings) implements Event {}

    /** An upgrade policy was added or changed. */
    @MessageType(value = "policy.changed.v1", on = Topic.EVENTS)
    record PolicyChanged(EventContext about, String message, UpgradePolicySpec spec) implements Event {}

    /** An upgrade policy was removed. */
    @MessageType(value = "policy.removed.v1", on = Topic.EVENTS)
    record PolicyRemoved(EventContext about, String message, String policy) implements Event {}

    /** No policy upgrades this cluster until an operator unpins it. */
    @MessageType(value = "policy.pinned.v1", on = Topic.EVENTS)
    record ClusterPinned(EventContext about, String message, Reason reason) implements Event {}

    /** An operator let the policies upgrade this cluster again. */
    @MessageType(value = "policy.unpinned.v1", on = Topic.EVENTS)
    record ClusterUnpinned(EventContext about, String message) implements Event {}

    /** A channel that a policy follows names another release than before, which may be an older one. */
    @MessageType(value = "channel.moved.v1", on = Topic.EVENTS)
    record ChannelMoved(EventContext about, String message, String channel, Version version) implements Event {}

    /** An API token was created; the event names no cluster and has no secret. */
    @MessageType(value = "api-token.created.v1", on = Topic.EVENTS)
    record ApiTokenCreated(EventContext about, String message, ApiToken apiToken) implements Event {}

    /** An API token was revoked; the event names no cluster. */
    @MessageType(value = "api-token.revoked.v1", on = Topic.EVENTS)
    record ApiTokenRevoked(EventContext about, String message, ApiToken apiToken) implements Event {}

    /** Returns the events for a change from one wait to another. Either wait may be absent. */
    static List<Event> ofWaitChange(EventContext about, @Nullable Wait before, @Nullable Wait after) {
        List<Event> events = new ArrayList<>();
        if (before != null
                && (after == null || after.reason().code() != before.reason().code())) {
            ReasonCode code = before.reason().code();
            events.add(new WaitEnded(about, "the wait is over: " + code.wireName(), code, before.since()));
        }
        if (after != null && (before == null || !after.reason().hasSameCause(before.reason()))) {
            events.add(new WaitStarted(about, after.reason().message(), after.reason(), List.of()));
        }
        return events;
    }
}
