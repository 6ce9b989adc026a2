package dev.slipway.planner.campaign;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.state.CampaignCheckpoint;
import dev.slipway.protocol.state.CampaignCheckpoint.ClusterCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Sends a campaign's commands to its clusters and tracks them. Each cluster has at most one command in flight, until
 * its effect is observed.
 */
final class ClusterCommandTracker {
    /** Each start runs a preflight, so this spreads the start of a large wave over several seconds. */
    private static final int MAX_IN_FLIGHT = 50;

    private static final int MAX_TRIES = 3;
    private static final Duration COMMAND_TIMEOUT = Duration.ofMinutes(2);

    /** An amendment is sent only once, so it must outlast an outage of the cluster's planner. */
    private static final Duration AMENDMENT_TIMEOUT = Duration.ofDays(7);

    /** This many clusters begin to stage their images in each minute, which spreads the load on the registry. */
    private static final int STAGED_PER_MINUTE = 50;

    /** The key of the next such time among the backoffs. */
    private static final String STAGING = "staging";

    private static final Duration MIN_BACKOFF = Duration.ofSeconds(30);

    private static final Duration MAX_BACKOFF = Duration.ofMinutes(10);

    /** Refusals which mean that the cluster is unreachable, and not that the rollout is wrong. */
    private static final Set<ReasonCode> UNREACHABLE = EnumSet.of(
            ReasonCode.CLUSTER_UNREACHABLE,
            ReasonCode.CLUSTER_NOT_FOUND,
            ReasonCode.CLUSTER_REPLACED,
            ReasonCode.CREDENTIALS_REFUSED,
            ReasonCode.API_ERROR);

    /** Refusals which mean that Slipway itself is busy. The cluster is not at fault, so its wave waits for it. */
    private static final Set<ReasonCode> BUSY =
            EnumSet.of(ReasonCode.COMMAND_EXPIRED, ReasonCode.QUEUE_FULL, ReasonCode.SERVICE_UNAVAILABLE);

    private final MutableCampaign campaign;
    private final Map<String, ClusterCommand> inFlight;
    private final Map<String, Instant> notBefore;
    private final Set<String> toPause;
    private final Set<String> paused;
    private final Set<String> staged;
    private long sent;
    private CampaignCheckpoint.@Nullable Operator operator;

    ClusterCommandTracker(MutableCampaign campaign, CampaignCheckpoint checkpoint) {
        this.campaign = campaign;
        this.inFlight = new TreeMap<>(checkpoint.orders());
        this.notBefore = new TreeMap<>(checkpoint.notBefore());
        this.toPause = new TreeSet<>(checkpoint.toPause());
        this.paused = new TreeSet<>(checkpoint.paused());
        this.staged = new TreeSet<>(checkpoint.staged());
        this.sent = checkpoint.sent();
        this.operator = checkpoint.operator();
    }

    /** Whether the cluster can be sent another command now. */
    boolean canSendTo(CampaignMember member) {
        return inFlight.size() < MAX_IN_FLIGHT && !inFlight.containsKey(member.clusterId()) && !isBackingOff(member);
    }

    boolean isEmpty() {
        return inFlight.isEmpty();
    }

    /** Whether the cluster refused its last command for a temporary reason, and the backoff has not ended. */
    boolean isBackingOff(CampaignMember member) {
        Instant until = notBefore.get(member.clusterId());
        if (until != null && campaign.hasReached(until)) {
            notBefore.remove(member.clusterId());
        }
        return notBefore.containsKey(member.clusterId());
    }

    /** Starts the member's rollout, or continues the one that it already has. */
    void begin(CampaignMember member) {
        Optional<Rollout> earlier = campaign.fleet().rolloutOf(member).filter(ClusterCommandTracker::isInProgress);
        if (earlier.isEmpty()) {
            send(member, null);
        } else if (earlier.get().state() == Rollout.State.PAUSED
                && earlier.get().progress().failed() > 0) {
            send(member, new RolloutControl.Retry(null));
        } else if (earlier.get().state() == Rollout.State.PAUSED && !isPausedByHand(member, earlier.get())) {
            send(member, new RolloutControl.Resume());
        }
    }

    private boolean isPausedByHand(CampaignMember member, Rollout rollout) {
        return rollout.cause() != null && rollout.cause().code() == ReasonCode.OPERATOR_REQUEST && !hasPaused(member);
    }

    /** Whether the campaign itself paused the member's rollout. */
    boolean hasPaused(CampaignMember member) {
        return paused.contains(member.clusterId());
    }

    /** Sends later controls in this operator's name, or in the campaign's own if null. */
    void sendAs(CampaignCheckpoint.@Nullable Operator acting) {
        operator = acting;
    }

    /** Pauses the campaign. {@link #forwardControls()} then pauses its rollouts. */
    void pauseCampaign(Reason reason, Requester by) {
        campaign.pause(reason, by);
        markRolloutsToPause();
    }

    /** Halts the campaign. {@link #forwardControls()} then pauses its rollouts, in the campaign's own name. */
    void haltCampaign(Reason reason) {
        sendAs(null);
        campaign.halt(reason);
        markRolloutsToPause();
    }

    private void markRolloutsToPause() {
        // A member that failed by becoming unreachable still has a rollout, which would continue once it is back.
        campaign.members().stream()
                .filter(member -> member.state() == CampaignMember.State.ACTIVE
                        || ownRollout(member)
                                .filter(rollout -> isInProgress(rollout) && rollout.state() != Rollout.State.PAUSED)
                                .isPresent())
                .forEach(member -> toPause.add(member.clusterId()));
    }

    /** Forwards the campaign's pause, resume or abort to the rollouts that it started. */
    void forwardControls() {
        if (campaign.state() == Campaign.State.RUNNING) {
            toPause.clear();
        }
        for (CampaignMember member : campaign.members()) {
            String id = member.clusterId();
            boolean affected =
                    campaign.state() == Campaign.State.ABORTING || toPause.contains(id) || paused.contains(id);
            if (affected && canSendTo(member)) {
                ownRollout(member)
                        .filter(ClusterCommandTracker::isInProgress)
                        .ifPresentOrElse(rollout -> forwardControls(member, rollout), () -> {
                            toPause.remove(id);
                            paused.remove(id);
                        });
            }
        }
    }

    /** Sends the amendment to each unfinished rollout of the campaign, including one whose start has not been answered yet. */
    void amendRollouts(Amendment change, Requester by) {
        for (CampaignMember member : campaign.members()) {
            Optional.ofNullable(inFlight.get(member.clusterId()))
                    .filter(command -> command.verb() == null)
                    .map(start -> Rollout.idOf(member.clusterId(), start.commandId()))
                    .or(() -> ownRollout(member)
                            .filter(ClusterCommandTracker::isInProgress)
                            .map(Rollout::id))
                    .ifPresent(id -> campaign.emit(new PlannerCommand.AmendRollout(
                            untracked(by, AMENDMENT_TIMEOUT), member.clusterId(), id, change, false)));
        }
    }

    /** Asks each cluster once to pull its images before the given opening of its window. */
    void stageImages(Map<CampaignMember, Instant> openings) {
        List<CampaignMember> due = openings.keySet().stream()
                .filter(member -> !staged.contains(member.clusterId()))
                .limit(STAGED_PER_MINUTE)
                .toList();
        if (due.isEmpty() || !campaign.hasReached(notBefore.getOrDefault(STAGING, campaign.now()))) {
            return;
        }
        if (due.size() == STAGED_PER_MINUTE) {
            notBefore.put(STAGING, campaign.now().plus(Duration.ofMinutes(1)));
            campaign.hasReached(campaign.now().plus(Duration.ofMinutes(1)));
        }
        for (CampaignMember member : due) {
            Instant opening = requireNonNull(openings.get(member));
            staged.add(member.clusterId());
            campaign.emit(new PlannerCommand.StageImages(
                    untracked(campaign.stored().requester(), Duration.between(campaign.now(), opening)),
                    member.clusterId(),
                    campaign.spec().rolloutTo(member.version()),
                    opening));
        }
    }

    /** Returns the header of a command whose reply changes nothing. */
    private Command.Header untracked(Requester by, Duration timeout) {
        return new Command.Header(
                campaign.id() + "#" + ++sent,
                by.withCampaign(campaign.id()),
                campaign.now().plus(timeout));
    }

    /**
     * Returns the member's rollout if this campaign started it. A rollout that was already doing the same work is
     * followed, but not controlled.
     */
    Optional<Rollout> ownRollout(CampaignMember member) {
        return campaign.fleet()
                .rolloutOf(member)
                .filter(rollout -> campaign.id().equals(rollout.requester().campaignId()));
    }

    /** Records the reply. Returns the member if its cluster had nothing to do, so that its soak can begin. */
    Optional<CampaignMember> handleReply(CampaignPlannerCommand.Reply reply) {
        String id = reply.clusterId();
        ClusterCommand command = inFlight.get(id);
        if (command == null || !command.commandId().equals(reply.header().id())) {
            return Optional.empty();
        }
        CampaignMember member = campaign.member(id).orElseThrow();
        inFlight.remove(id);
        Reason refusal = reply.refusal();
        if (refusal != null) {
            handleRefusal(member, command, refusal);
        } else if (reply.rolloutId() == null) {
            return Optional.of(member.withRollout(null));
        } else {
            inFlight.put(id, command.acceptedAt(reply.revision()));
            campaign.move(
                    member.withRollout(reply.rolloutId()),
                    member.state(),
                    member.note() == null ? null : member.note().reason());
            if (command.control() instanceof RolloutControl.Pause) {
                toPause.remove(id);
                paused.add(id);
            }
        }
        return Optional.empty();
    }

    /** Whether the cached rollout may predate the last command. It also resends that command if it has timed out. */
    boolean awaitsEffect(CampaignMember member) {
        ClusterCommand command = inFlight.get(member.clusterId());
        if (command == null) {
            return false;
        }
        Long revision = command.revision();
        boolean overdue = campaign.hasReached(command.expiresAt().plus(MIN_BACKOFF));
        if (revision != null
                && campaign.fleet()
                        .rolloutOf(member)
                        .map(rollout -> rollout.revision() >= revision)
                        .orElse(overdue)) {
            inFlight.remove(member.clusterId());
            return false;
        }
        if (revision == null && overdue) {
            resend(member, command);
        }
        return true;
    }

    CampaignCheckpoint checkpoint(List<CampaignPlannerCommand.StartCampaign> undecided, List<String> answered) {
        return new CampaignCheckpoint(
                campaign.id(),
                undecided,
                inFlight,
                notBefore,
                List.copyOf(toPause),
                List.copyOf(paused),
                List.copyOf(campaign.accepted()),
                sent,
                answered,
                operator,
                campaign.watchedUntil().orElse(null),
                List.copyOf(staged));
    }

    private void forwardControls(CampaignMember member, Rollout rollout) {
        boolean isPaused = rollout.state() == Rollout.State.PAUSED;
        if (campaign.state() == Campaign.State.ABORTING) {
            send(member, new RolloutControl.Abort());
        } else if (campaign.state() != Campaign.State.RUNNING) {
            // A queued rollout cannot be paused yet, and one that someone else paused is not the campaign's to resume.
            if (isPaused) {
                toPause.remove(member.clusterId());
            } else if (rollout.state() == Rollout.State.RUNNING && toPause.contains(member.clusterId())) {
                send(member, new RolloutControl.Pause());
            } else if (rollout.state() == Rollout.State.RUNNING) {
                // Someone resumed it by hand, so the campaign must not resume it from a later pause.
                paused.remove(member.clusterId());
            }
        } else if (!isPaused) {
            paused.remove(member.clusterId());
        } else if (member.state() == CampaignMember.State.ACTIVE
                && rollout.progress().failed() == 0) {
            // A rollout with a failed node stays in the paused set, because its retry will not lift this pause.
            send(member, new RolloutControl.Resume());
        }
    }

    /**
     * Only a refused start or retry changes the member. The outcome of any other control shows in the rollout's state.
     */
    private void handleRefusal(CampaignMember member, ClusterCommand command, Reason refusal) {
        boolean unreachable = UNREACHABLE.contains(refusal.code());
        boolean temporary = unreachable || BUSY.contains(refusal.code());
        if (temporary) {
            // The backoff equals the time since the member started, so it doubles with each attempt.
            long seconds = command.verb() != null
                    ? 0
                    : Duration.between(requireNonNull(member.startedAt()), campaign.now())
                            .toSeconds();
            notBefore.put(
                    member.clusterId(),
                    campaign.now().plusSeconds(Math.clamp(seconds, MIN_BACKOFF.toSeconds(), MAX_BACKOFF.toSeconds())));
        }
        if (command.verb() == null || command.control() instanceof RolloutControl.Retry) {
            campaign.move(
                    member,
                    unreachable
                            ? CampaignMember.State.STRAGGLING
                            : temporary ? CampaignMember.State.PENDING : CampaignMember.State.FAILED,
                    refusal);
        } else if (command.control() instanceof RolloutControl.Resume && !temporary) {
            paused.remove(member.clusterId());
        }
    }

    /**
     * Resends a command under the same id, because the first may have been accepted and its reply be on the way. A
     * planner that cannot decide for the cluster at all publishes a refusal but sends no reply.
     */
    private void resend(CampaignMember member, ClusterCommand command) {
        if (command.tries() < MAX_TRIES) {
            send(member, command.control(), command.commandId(), command.tries() + 1);
            return;
        }
        inFlight.remove(member.clusterId());
        if (command.verb() == null) {
            campaign.move(
                    member,
                    CampaignMember.State.FAILED,
                    Reason.of(
                                    ReasonCode.COMMAND_EXPIRED,
                                    "the planner has not accepted the cluster's rollout after " + MAX_TRIES + " tries")
                            .withRemedy("see `slipway history --cluster " + member.clusterName() + "`"));
        }
    }

    private void send(CampaignMember member, @Nullable RolloutControl control) {
        send(member, control, campaign.id() + "#" + ++sent, 1);
    }

    private void send(CampaignMember member, @Nullable RolloutControl control, String commandId, int tries) {
        Campaign stored = campaign.stored();
        CampaignCheckpoint.Operator acting = control != null && operator != null
                ? operator
                : new CampaignCheckpoint.Operator(stored.requester(), null);
        Command.Header header = new Command.Header(
                commandId,
                acting.requester().withCampaign(campaign.id()),
                campaign.now().plus(COMMAND_TIMEOUT));
        inFlight.put(
                member.clusterId(),
                new ClusterCommand(
                        control == null ? null : control.verb(), commandId, header.expiresAt(), tries, null));
        campaign.hasReached(header.expiresAt().plus(MIN_BACKOFF));
        // A start sets "again". Otherwise a rollout that an operator had aborted would be answered with "nothing to
        // do".
        campaign.emit(
                control == null
                        ? new PlannerCommand.StartRollout(
                                header,
                                member.clusterId(),
                                campaign.fleet()
                                        .clusterOf(member)
                                        .map(Cluster::revision)
                                        .orElse(0L),
                                campaign.spec().rolloutTo(member.version()),
                                null,
                                true,
                                stored.releases(),
                                false)
                        : new PlannerCommand.ControlRollout(
                                header,
                                member.clusterId(),
                                requireNonNull(member.rolloutId()),
                                control,
                                MessageText.excerpt(
                                        campaign.title() + " is "
                                                + campaign.state().wireName()
                                                + MessageText.reasonSuffix(acting.reason()),
                                        1000),
                                false));
    }

    /** Whether the rollout is neither finished nor aborting. */
    static boolean isInProgress(Rollout rollout) {
        return !rollout.state().isFinished() && rollout.state() != Rollout.State.ABORTING;
    }
}
