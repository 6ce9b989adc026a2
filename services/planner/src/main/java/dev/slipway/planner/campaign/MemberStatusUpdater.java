package dev.slipway.planner.campaign;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignMember.State;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.rollout.Disruption;
import dev.slipway.contracts.rollout.Rollout;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Derives the state of each started member from the current state of its rollout and its cluster's health. */
record MemberStatusUpdater(MutableCampaign campaign, ClusterCommandTracker commands, CampaignMember member) {
    /**
     * Waits of a rollout that are copied to the member because they can be long. Waits that have a remedy are copied
     * too.
     */
    private static final Set<ReasonCode> LONG_WAITS =
            EnumSet.of(ReasonCode.QUEUED, ReasonCode.WINDOW_CLOSED, ReasonCode.FROZEN, ReasonCode.CLUSTER_LIMIT);

    /** While clusters soak, the campaign records at this interval that it is still watching them. */
    private static final Duration WATCH_RECORD_INTERVAL = Duration.ofMinutes(1);

    static void updateAll(MutableCampaign campaign, ClusterCommandTracker commands) {
        discountUnwatchedTime(campaign);
        copyDisruption(campaign);
        for (CampaignMember member : campaign.members()) {
            if (!commands.awaitsEffect(member) && (member.rolloutId() != null || member.state() == State.SOAKING)) {
                new MemberStatusUpdater(campaign, commands, member).update();
            }
        }
        recordWatching(campaign);
    }

    /** A running rollout's figures change every second, so they are copied only when it pauses or ends. */
    private static void copyDisruption(MutableCampaign campaign) {
        for (CampaignMember member : campaign.members()) {
            campaign.fleet()
                    .rolloutOf(member)
                    .filter(rollout -> rollout.state() != Rollout.State.RUNNING)
                    .ifPresent(rollout -> Optional.ofNullable(rollout.disruption())
                            .map(Disruption::totals)
                            .filter(totals -> !totals.equals(member.disruption().get(rollout.id())))
                            .ifPresent(totals -> campaign.put(
                                    member.withDisruption(rollout.id(), totals),
                                    campaign.stored().requester())));
        }
    }

    /** Time during which no replica watched the cluster's health does not count towards a soak. */
    private static void discountUnwatchedTime(MutableCampaign campaign) {
        Instant back = campaign.fleet().watchingSince();
        campaign.watchedUntil().filter(back::isAfter).ifPresent(left -> {
            for (CampaignMember member : campaign.members(State.SOAKING)) {
                Wait note = requireNonNull(member.note());
                Instant since = note.since().isBefore(left) ? note.since().plus(Duration.between(left, back)) : back;
                campaign.put(
                        member.withState(State.SOAKING, null, since).withState(State.SOAKING, note.reason(), since),
                        campaign.stored().requester());
            }
            campaign.setWatchedUntil(campaign.now());
        });
    }

    private static void recordWatching(MutableCampaign campaign) {
        if (campaign.members(State.SOAKING).isEmpty()) {
            campaign.setWatchedUntil(null);
        } else if (campaign.watchedUntil()
                .map(last -> campaign.hasReached(last.plus(WATCH_RECORD_INTERVAL)))
                .orElse(true)) {
            campaign.setWatchedUntil(campaign.now());
            campaign.hasReached(campaign.now().plus(WATCH_RECORD_INTERVAL));
        }
    }

    private void update() {
        Optional<Rollout> rollout = campaign.fleet().rolloutOf(member);
        switch (member.state()) {
            case ACTIVE ->
                rollout.ifPresentOrElse(
                        this::applyRolloutState,
                        () -> move(
                                State.FAILED,
                                Reason.of(
                                                ReasonCode.OUTCOME_UNKNOWN,
                                                "the record of " + member.rolloutId()
                                                        + " is gone, and the campaign did not see its end")
                                        .withRemedy("see `slipway history --rollout " + member.rolloutId() + "`")));
            case SOAKING -> soak();
            // An operator may repair a cluster through its rollout, without using the campaign.
            case FAILED, PENDING, STRAGGLING ->
                rollout.filter(this::wasRepaired).ifPresent(this::applyRolloutState);
            case SUCCEEDED, UP_TO_DATE, SKIPPED, MISSED -> {}
        }
    }

    private boolean wasRepaired(Rollout rollout) {
        return switch (rollout.state()) {
            case RUNNING -> campaign.fleet().unavailability(member).isEmpty();
            case SUCCEEDED -> member.state() != State.FAILED || !hasCode(ReasonCode.SOAK_FAILED);
            case QUEUED, PAUSED, ABORTING, ABORTED -> false;
        };
    }

    private void applyRolloutState(Rollout rollout) {
        Reason cause = rollout.cause();
        boolean abortedByCampaign = campaign.state() == Campaign.State.ABORTING
                && cause != null
                && cause.code() == ReasonCode.OPERATOR_REQUEST;
        switch (rollout.state()) {
            case QUEUED, RUNNING ->
                markActive(Optional.ofNullable(rollout.waiting())
                        .map(Wait::reason)
                        .filter(wait -> wait.remedy() != null || LONG_WAITS.contains(wait.code()))
                        .orElse(null));
            case PAUSED -> applyPause(rollout);
            case ABORTING -> {
                if (abortedByCampaign) {
                    markActive(cause);
                } else {
                    move(State.FAILED, cause);
                }
            }
            case ABORTED -> move(abortedByCampaign ? State.MISSED : State.FAILED, cause);
            case SUCCEEDED -> soak();
        }
    }

    /** A requested pause replaces the rollout's cause, so a failure behind it is read from the failed node. */
    private void applyPause(Rollout rollout) {
        Reason cause = rollout.cause();
        if (cause == null || cause.code() != ReasonCode.OPERATOR_REQUEST) {
            move(State.FAILED, cause);
        } else if (rollout.progress().failed() > 0) {
            move(
                    State.FAILED,
                    campaign.fleet().firstNodeFailure().apply(rollout).orElse(cause));
        } else if (campaign.state() == Campaign.State.HALTED && commands.hasPaused(member)) {
            // The pause was sent in the name of whoever started the campaign, who did not ask for it.
            move(State.ACTIVE, Reason.of(cause.code(), "paused because the campaign has halted"));
        } else {
            move(State.ACTIVE, cause);
        }
    }

    /**
     * A single server's API is unavailable while it restarts, so an outage is tolerated for a while. One that lasts is
     * the worst outcome of a rollout, and fails the member.
     */
    private void markActive(@Nullable Reason wait) {
        Optional<Reason> outage = campaign.fleet().unavailability(member);
        CampaignMember next = member.withState(State.ACTIVE, outage.orElse(wait), campaign.now());
        if (outage.isPresent() && hasLasted(next, campaign.spec().patience())) {
            move(State.FAILED, outage.get());
        } else {
            campaign.put(next, campaign.stored().requester());
        }
    }

    /**
     * Advances the member's soak. The timestamp of its note tells how long the cluster has been healthy or unhealthy. A
     * cluster that had nothing to do soaks too, because it may be a canary.
     */
    void soak() {
        Duration time = campaign.waveOf(member).soak();
        Optional<Reason> healthProblem = time.isZero() ? Optional.empty() : healthProblem();
        CampaignMember next = member.withState(
                State.SOAKING,
                healthProblem.orElseGet(() ->
                        Reason.of(ReasonCode.SOAKING, "it has to stay healthy for " + MessageText.duration(time))),
                campaign.now());
        Duration timeout = campaign.spec().patience();
        boolean flaps = healthProblem.isPresent()
                && campaign.hasReached(next.since().plus(time).plus(timeout));
        if (healthProblem.isPresent()
                ? !flaps && !hasLasted(next, timeout)
                : !hasLasted(next, time) || mayBeStale(next)) {
            campaign.put(next, campaign.stored().requester());
        } else if (healthProblem.isEmpty()) {
            move(
                    member.rolloutId() == null ? State.UP_TO_DATE : State.SUCCEEDED,
                    nodesLeftOut().orElse(null));
        } else {
            move(
                    State.FAILED,
                    Reason.of(
                                    ReasonCode.SOAK_FAILED,
                                    "it did not stay healthy after its rollout: "
                                            + healthProblem.get().message())
                            .withRemedy("see `slipway status --cluster " + member.clusterName() + "`"));
        }
    }

    /** After an outage of Slipway itself, a cluster's record is stale until the inventory has reconnected. */
    private boolean mayBeStale(CampaignMember soaking) {
        Instant since = campaign.fleet().watchingSince();
        return soaking.since().isBefore(since) && !campaign.hasReached(since.plus(FleetSnapshot.RECONNECT_TIME));
    }

    private Optional<Reason> nodesLeftOut() {
        return campaign.fleet()
                .rolloutOf(member)
                .map(rollout -> rollout.progress().skipped())
                .filter(skipped -> skipped > 0)
                .map(skipped -> Reason.of(
                        ReasonCode.NODES_LEFT_BEHIND, "its rollout skipped " + MessageText.count(skipped, "node")));
    }

    private Optional<Reason> healthProblem() {
        return campaign.fleet()
                .unavailability(member)
                .or(() -> campaign.fleet()
                        .clusterOf(member)
                        .map(Cluster::nodes)
                        .filter(nodes -> nodes.total() - nodes.ready() > member.unready())
                        .map(nodes -> Reason.of(
                                ReasonCode.NODE_UNHEALTHY,
                                nodes.ready() + " of its " + MessageText.count(nodes.total(), "node") + " are Ready")));
    }

    private boolean hasLasted(CampaignMember noted, Duration time) {
        return campaign.hasReached(requireNonNull(noted.note()).since().plus(time));
    }

    private boolean hasCode(ReasonCode code) {
        return member.note() != null && member.note().reason().code() == code;
    }

    private void move(State next, @Nullable Reason reason) {
        campaign.move(member, next, reason);
    }
}
