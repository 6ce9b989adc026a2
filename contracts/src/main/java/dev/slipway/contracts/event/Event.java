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
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutSpec;
import dev.slipway.contracts.rollout.Snapshot;
import dev.slipway.contracts.rollout.Waiver;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Outcome;
import dev.slipway.contracts.token.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that happened. Programs act on its type and fields; its message is for people, and may be reworded. */
public sealed interface Event extends Message {

    About about();

    /** One line that makes sense by itself. */
    String message();

    @Override
    default String partitionKey() {
        return requireNonNullElse(about().clusterId(), about().subject());
    }

    /** Each command gets one. */
    sealed interface Answer extends Event {
        String commandId();
    }

    /**
     * The command took effect.
     *
     * @param revision of the rollout that {@code about} names, or else of its cluster or campaign, once the command took effect
     * @param plan for a preview or a start. A start with nothing to do is accepted, and names no rollout
     */
    @MessageType(value = "command.accepted.v1", on = Topic.EVENTS)
    record CommandAccepted(
            About about,
            String message,
            String commandId,
            long revision,
            @Nullable Plan plan,
            @Nullable CampaignPlan campaignPlan)
            implements Answer {
        public CommandAccepted(About about, String message, String commandId, long revision, @Nullable Plan plan) {
            this(about, message, commandId, revision, plan, null);
        }
    }

    /** The command changed nothing. When a check refused a start, the plan has all the findings. */
    @MessageType(value = "command.refused.v1", on = Topic.EVENTS)
    record CommandRefused(
            About about,
            String message,
            String commandId,
            Reason reason,
            @Nullable Plan plan) implements Answer {}

    @MessageType(value = "cluster.added.v1", on = Topic.EVENTS)
    record ClusterAdded(About about, String message) implements Event {}

    @MessageType(value = "cluster.updated.v1", on = Topic.EVENTS)
    record ClusterUpdated(About about, String message) implements Event {}

    @MessageType(value = "cluster.removed.v1", on = Topic.EVENTS)
    record ClusterRemoved(About about, String message) implements Event {}

    @MessageType(value = "cluster.connected.v1", on = Topic.EVENTS)
    record ClusterConnected(About about, String message) implements Event {}

    @MessageType(value = "cluster.disconnected.v1", on = Topic.EVENTS)
    record ClusterDisconnected(About about, String message, Reason reason) implements Event {}

    /**
     * The census differs from the last one. It holds from this edition until that of the next such event.
     *
     * @param changed the nodes that came, went or changed, up to {@value Census#MAX_NODES}
     */
    @MessageType(value = "cluster.observed.v1", on = Topic.EVENTS)
    record ClusterObserved(About about, String message, Edition edition, Census census, List<String> changed)
            implements Event {}

    @MessageType(value = "rollout.queued.v1", on = Topic.EVENTS)
    record RolloutQueued(About about, String message, RolloutSpec spec) implements Event {}

    @MessageType(value = "rollout.started.v1", on = Topic.EVENTS)
    record RolloutStarted(About about, String message, RolloutSpec spec, Rollout.Baseline baseline, Edition decidedOn)
            implements Event {}

    @MessageType(value = "rollout.paused.v1", on = Topic.EVENTS)
    record RolloutPaused(About about, String message, Reason reason) implements Event {}

    @MessageType(value = "rollout.resumed.v1", on = Topic.EVENTS)
    record RolloutResumed(About about, String message) implements Event {}

    @MessageType(value = "rollout.aborting.v1", on = Topic.EVENTS)
    record RolloutAborting(About about, String message, Reason reason) implements Event {}

    @MessageType(value = "rollout.aborted.v1", on = Topic.EVENTS)
    record RolloutAborted(About about, String message, Rollout.Progress progress) implements Event {}

    @MessageType(value = "rollout.succeeded.v1", on = Topic.EVENTS)
    record RolloutSucceeded(About about, String message, Rollout.Progress progress) implements Event {}

    /** Every node has reached one stop of the route, and this version is next. */
    @MessageType(value = "rollout.advanced.v1", on = Topic.EVENTS)
    record RolloutAdvanced(About about, String message, Version stop) implements Event {}

    /** For a rollout that is under way. The waivers that it was accepted with are in its spec. */
    @MessageType(value = "check.waived.v1", on = Topic.EVENTS)
    record CheckWaived(About about, String message, Waiver waiver) implements Event {}

    @MessageType(value = "snapshot.taken.v1", on = Topic.EVENTS)
    record SnapshotTaken(About about, String message, Snapshot snapshot) implements Event {}

    /** Its drain would block, so the others of its stage go first. */
    @MessageType(value = "node.deferred.v1", on = Topic.EVENTS)
    record NodeDeferred(About about, String message, Reason reason) implements Event {}

    /** An operator lets a drain remove the pod past its budget. {@code about} says who, and {@code reason} is their words. */
    @MessageType(value = "eviction.forced.v1", on = Topic.EVENTS)
    record EvictionForced(About about, String message, ObjectRef pod, String reason) implements Event {}

    /** A node appeared in the cluster after the rollout started, and takes part in it. */
    @MessageType(value = "node.joined.v1", on = Topic.EVENTS)
    record NodeJoined(About about, String message) implements Event {}

    @MessageType(value = "node.gone.v1", on = Topic.EVENTS)
    record NodeGone(About about, String message) implements Event {}

    @MessageType(value = "node.done.v1", on = Topic.EVENTS)
    record NodeDone(About about, String message, String version) implements Event {}

    @MessageType(value = "node.failed.v1", on = Topic.EVENTS)
    record NodeFailed(About about, String message, Reason reason, List<String> log) implements Event {}

    @MessageType(value = "node.skipped.v1", on = Topic.EVENTS)
    record NodeSkipped(About about, String message, Reason reason) implements Event {}

    @MessageType(value = "node.retried.v1", on = Topic.EVENTS)
    record NodeRetried(About about, String message, int attempt) implements Event {}

    @MessageType(value = "node.approved.v1", on = Topic.EVENTS)
    record NodeApproved(About about, String message) implements Event {}

    /** By a command. An answer in an annotation shows as the end of the wait. */
    @MessageType(value = "hook.answered.v1", on = Topic.EVENTS)
    record HookAnswered(About about, String message, String hook, boolean passed) implements Event {}

    @MessageType(value = "image.pulled.v1", on = Topic.EVENTS)
    record ImagePulled(About about, String message, String image) implements Event {}

    /** A rollout goes on after a check that could not tell. The reason is absent for a match. */
    @MessageType(value = "password.checked.v1", on = Topic.EVENTS)
    record PasswordChecked(
            About about,
            String message,
            PasswordCheck.Verdict verdict,
            @Nullable Reason reason) implements Event {}

    /** An entry was added to an identity's history. */
    @MessageType(value = "identity.changed.v1", on = Topic.EVENTS)
    record IdentityChanged(About about, String message, Identity.Change change) implements Event {}

    /** The registry has found something that needs an operator, about a node or the whole cluster. */
    @MessageType(value = "identity.flagged.v1", on = Topic.EVENTS)
    record IdentityFlagged(About about, String message, Reason reason) implements Event {}

    @MessageType(value = "hold.queued.v1", on = Topic.EVENTS)
    record HoldQueued(About about, String message, String holder, String reason, Duration expected) implements Event {}

    /** The node is drained, and its holder may do as they like with it. */
    @MessageType(value = "hold.handed-over.v1", on = Topic.EVENTS)
    record HoldHandedOver(About about, String message, String holder, Instant dueAt) implements Event {}

    /** The node has been kept for longer than expected. It stays its holder's. */
    @MessageType(value = "hold.overdue.v1", on = Topic.EVENTS)
    record HoldOverdue(About about, String message, String holder, Reason reason) implements Event {}

    /** The hold is over, and its node is on its way back. {@code about} says who ended it. */
    @MessageType(value = "hold.returning.v1", on = Topic.EVENTS)
    record HoldReturning(
            About about,
            String message,
            String holder,
            @Nullable Reason reason) implements Event {}

    /** However it ended; it has no token any more. The reason is absent if it was simply released. */
    @MessageType(value = "hold.finished.v1", on = Topic.EVENTS)
    record HoldFinished(
            About about,
            String message,
            String holder,
            Hold.State state,
            @Nullable Reason reason) implements Event {}

    /**
     * A node may go out of service.
     *
     * @param limit how many nodes of its class could be out
     * @param out those that were, this one included
     * @param decidedOn the state of the cluster that the planner judged by
     */
    @MessageType(value = "token.granted.v1", on = Topic.EVENTS)
    record TokenGranted(
            About about,
            String message,
            String tokenId,
            long sequence,
            int limit,
            List<String> out,
            @Nullable Edition decidedOn)
            implements Event {}

    /** The ledger lists a token that this installation has no record of. It will be closed, unless its node is with a holder. */
    @MessageType(value = "token.inherited.v1", on = Topic.EVENTS)
    record TokenInherited(About about, String message, String tokenId, long sequence) implements Event {}

    /** An operator had the token closed without waiting. {@code about} says who, and {@code reason} is their words. */
    @MessageType(value = "token.overridden.v1", on = Topic.EVENTS)
    record TokenOverridden(About about, String message, String tokenId, String reason) implements Event {}

    @MessageType(value = "token.released.v1", on = Topic.EVENTS)
    record TokenReleased(About about, String message, String tokenId, Outcome outcome) implements Event {}

    @MessageType(value = "step.started.v1", on = Topic.EVENTS)
    record StepStarted(About about, String message, String tokenId, Step step) implements Event {}

    /** Sent again, with no end in between, when other objects become responsible for the same wait. */
    @MessageType(value = "wait.started.v1", on = Topic.EVENTS)
    record WaitStarted(About about, String message, Reason reason) implements Event {}

    @MessageType(value = "wait.ended.v1", on = Topic.EVENTS)
    record WaitEnded(About about, String message, ReasonCode code, Instant since) implements Event {}

    @MessageType(value = "lease.acquired.v1", on = Topic.EVENTS)
    record LeaseAcquired(About about, String message, String holder) implements Event {}

    /** The ledger and Kafka disagreed by more than a crash explains, and the cluster's view was adopted. */
    @MessageType(value = "restore.detected.v1", on = Topic.EVENTS)
    record RestoreDetected(About about, String message, long ledgerSequence, long recordedSequence) implements Event {}

    @MessageType(value = "campaign.started.v1", on = Topic.EVENTS)
    record CampaignStarted(About about, String message, CampaignSpec spec, Campaign.Progress progress)
            implements Event {}

    @MessageType(value = "campaign.paused.v1", on = Topic.EVENTS)
    record CampaignPaused(About about, String message, Reason reason) implements Event {}

    @MessageType(value = "campaign.halted.v1", on = Topic.EVENTS)
    record CampaignHalted(About about, String message, Reason reason) implements Event {}

    @MessageType(value = "campaign.resumed.v1", on = Topic.EVENTS)
    record CampaignResumed(About about, String message) implements Event {}

    @MessageType(value = "campaign.aborting.v1", on = Topic.EVENTS)
    record CampaignAborting(About about, String message, Reason reason) implements Event {}

    /** However it ended. The reason is absent if it succeeded. */
    @MessageType(value = "campaign.finished.v1", on = Topic.EVENTS)
    record CampaignFinished(
            About about,
            String message,
            Campaign.State state,
            Campaign.Progress progress,
            @Nullable Reason reason) implements Event {}

    @MessageType(value = "wave.approved.v1", on = Topic.EVENTS)
    record WaveApproved(About about, String message, String wave) implements Event {}

    @MessageType(value = "wave.started.v1", on = Topic.EVENTS)
    record WaveStarted(About about, String message, String wave) implements Event {}

    @MessageType(value = "wave.finished.v1", on = Topic.EVENTS)
    record WaveFinished(About about, String message, String wave) implements Event {}

    /** One of a campaign's clusters is in another state. */
    @MessageType(value = "member.changed.v1", on = Topic.EVENTS)
    record MemberChanged(
            About about,
            String message,
            CampaignMember.State state,
            @Nullable Reason reason) implements Event {}

    @MessageType(value = "api-token.created.v1", on = Topic.EVENTS)
    record ApiTokenCreated(About about, String message, ApiToken apiToken) implements Event {}

    @MessageType(value = "api-token.revoked.v1", on = Topic.EVENTS)
    record ApiTokenRevoked(About about, String message, ApiToken apiToken) implements Event {}

    /** The events that tell of one wait giving way to another; either may be absent. */
    static List<Event> ofWaitChange(About about, @Nullable Wait before, @Nullable Wait after) {
        List<Event> events = new ArrayList<>();
        if (before != null
                && (after == null || after.reason().code() != before.reason().code())) {
            ReasonCode code = before.reason().code();
            events.add(new WaitEnded(about, "the wait is over: " + code.wireName(), code, before.since()));
        }
        if (after != null && (before == null || !after.reason().hasSameCause(before.reason()))) {
            events.add(new WaitStarted(about, after.reason().message(), after.reason()));
        }
        return events;
    }
}
