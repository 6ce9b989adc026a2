package dev.slipway.planner.campaign;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.Campaign.WaveState;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignMember.State;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.planner.rollout.ScheduleBlock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Moves a running campaign from wave to wave, starts the clusters that have room, and reports what the campaign waits
 * for.
 */
final class WaveScheduler {

    private final MutableCampaign campaign;
    private final ClusterCommandTracker commands;
    private final ClusterWindows windows;
    private final ConcurrencyLimits limits;
    private final FleetRestrictions restrictions;
    private final List<Reason> waitReasons = new ArrayList<>();
    private final Map<CampaignMember, ScheduleBlock> closed = new LinkedHashMap<>();

    WaveScheduler(MutableCampaign campaign, ClusterCommandTracker commands) {
        this.commands = commands;
        this.campaign = campaign;
        this.windows = new ClusterWindows(campaign.spec().rollout(), campaign.now());
        this.limits = new ConcurrencyLimits(campaign);
        this.restrictions = new FleetRestrictions(campaign);
    }

    void advance() {
        boolean earlierWavesSettled = true;
        for (WaveState wave : campaign.waves()) {
            if (campaign.hasExpired() || (wave.startedAt() == null && !begin(wave))) {
                break;
            }
            membersOf(wave).stream()
                    .filter(member -> member.state().isWaiting())
                    .forEach(this::classify);
            // Stragglers start in the order of their waves. A retry is exempt, because it may hold the slot that an
            // earlier straggler waits for.
            boolean inOrder = wave.finishedAt() == null || earlierWavesSettled;
            membersOf(wave).stream()
                    .filter(member -> member.state() == State.PENDING && (inOrder || member.rolloutId() != null))
                    // A cluster whose start keeps timing out goes last, so that it cannot starve the others.
                    .sorted(Comparator.comparing(member -> member.startedAt() != null && member.rolloutId() == null))
                    .forEach(this::startIfPossible);
            boolean settled = membersOf(wave).stream().noneMatch(member -> blocksWave(wave, member));
            earlierWavesSettled &= settled;
            if (wave.finishedAt() == null) {
                if (!settled || waitsForReachableCluster(wave)) {
                    break;
                }
                finish(wave);
            }
        }
        if (campaign.spec().rollout().stagesImages()) {
            Map<CampaignMember, Instant> openings = new LinkedHashMap<>();
            closed.entrySet().stream()
                    .filter(each -> each.getValue().reason().code() == ReasonCode.WINDOW_CLOSED)
                    .forEach(each -> openings.put(each.getKey(), each.getValue().recheckAt()));
            commands.stageImages(openings);
        }
        campaign.waitFor(waitReasons.stream()
                .findFirst()
                .or(this::scheduleWait)
                .or(this::idleReason)
                .orElse(null));
    }

    private boolean begin(WaveState wave) {
        if (wave.awaitsApproval()) {
            waitReasons.addFirst(Reason.of(ReasonCode.APPROVAL_NEEDED, CampaignText.of(wave) + " waits for approval")
                    .about(new ObjectRef("Wave", null, wave.name()))
                    .withRemedy("give it with `slipway campaign approve " + campaign.id() + "`"));
            return false;
        }
        campaign.put(
                wave.started(campaign.now()),
                new Event.WaveStarted(
                        campaign.about(),
                        CampaignText.of(wave) + " starts with " + MessageText.count(wave.size(), "cluster"),
                        wave.name()));
        return true;
    }

    /**
     * A wave of only stragglers has proved nothing, and in an outage of the whole fleet every wave would pass that way.
     * So it is passed over only once a later cluster has been reachable for longer than clusters take to reconnect.
     */
    private boolean waitsForReachableCluster(WaveState wave) {
        List<CampaignMember> members = membersOf(wave);
        if (members.stream().noneMatch(member -> member.state() == State.STRAGGLING)
                || members.stream().anyMatch(member -> member.state() == State.SUCCEEDED)) {
            return false;
        }
        if (campaign.members(State.PENDING).stream()
                .noneMatch(member -> campaign.waveOf(member).startedAt() == null
                        && campaign.fleet().unavailability(member).isEmpty())) {
            return true;
        }
        Instant since = campaign.waiting()
                .filter(wait -> wait.reason().code() == ReasonCode.WAVE_EMPTY)
                .map(Wait::since)
                .orElse(campaign.now());
        if (!campaign.hasReached(since.plus(FleetSnapshot.RECONNECT_TIME))) {
            waitReasons.addFirst(Reason.of(
                    ReasonCode.WAVE_EMPTY,
                    "no cluster of " + CampaignText.of(wave) + " can start; the next wave waits "
                            + MessageText.duration(FleetSnapshot.RECONNECT_TIME) + " for one to return"));
            return true;
        }
        return false;
    }

    private void finish(WaveState wave) {
        List<CampaignMember> members = membersOf(wave);
        campaign.put(
                campaign.waveOf(members.getFirst()).finished(campaign.now()),
                new Event.WaveFinished(
                        campaign.about(),
                        CampaignText.of(wave) + " has finished with "
                                + Campaign.Progress.of(members).summary(),
                        wave.name()));
    }

    /** Marks a waiting member as pending if it can start, or as straggling if its wave should not wait for it. */
    private void classify(CampaignMember member) {
        if (commands.isBackingOff(member)) {
            Optional.ofNullable(member.note())
                    .filter(note -> member.state() == State.PENDING)
                    .ifPresent(note -> waitReasons.add(CampaignText.of(member, note.reason())));
            return;
        }
        Optional<Reason> obstacle = campaign.fleet()
                .unavailability(member)
                .or(() -> scheduleBlockOf(member)
                        .filter(block -> !block.endsBefore(campaign.stored().expiresAt()))
                        .map(block -> Reason.of(
                                        block.reason().code(),
                                        "it cannot start before the campaign expires: "
                                                + block.reason().message())
                                .withRemedy("change its maintenance windows or freezes with `slipway cluster set "
                                        + member.clusterName() + "`")));
        campaign.move(
                member,
                obstacle.isPresent() ? State.STRAGGLING : State.PENDING,
                obstacle.or(() -> restrictions.ruleAgainst(member))
                        .or(() -> scheduleBlockOf(member).map(ScheduleBlock::reason))
                        .orElse(null));
    }

    /** A cluster outside its maintenance window takes no slot, so that the open ones go first. */
    private void startIfPossible(CampaignMember member) {
        Optional<Reason> rule = restrictions.ruleAgainst(member);
        if (rule.isPresent()) {
            waitReasons.add(CampaignText.of(member, rule.get()));
            return;
        }
        Optional<ScheduleBlock> block = scheduleBlockOf(member);
        if (block.isPresent()) {
            campaign.hasReached(block.get().recheckAt());
            closed.put(member, block.get());
            return;
        }
        Optional<Cluster> cluster = campaign.fleet().clusterOf(member);
        if (cluster.isEmpty() || limits.isFull() || !commands.canSendTo(member)) {
            return;
        }
        List<CampaignMember> blockers = limits.blockersOf(member);
        Optional<Reason> noSlot = restrictions.limitAgainst(cluster.get());
        if (blockers.isEmpty() && noSlot.isPresent()) {
            waitReasons.add(CampaignText.of(member, noSlot.get()));
        } else if (blockers.isEmpty()) {
            restrictions.take(cluster.get());
            CampaignMember begun = member.started(
                    cluster.get().nodes().total() - cluster.get().nodes().ready(), campaign.now());
            campaign.put(begun, campaign.stored().requester());
            commands.begin(begun);
            limits.take(begun);
        } else if (waitReasons.isEmpty() && blockers.stream().noneMatch(other -> other.state() == State.ACTIVE)) {
            waitReasons.add(CampaignText.aboutMembers(
                            ReasonCode.CLUSTER_LIMIT,
                            blockers,
                            names -> member.clusterName() + " shares a concurrency limit with " + names
                                    + ", where a failed rollout has not finished")
                    .withRemedy("retry it with `slipway campaign retry " + campaign.id() + "`, or abort that rollout"));
        }
    }

    private static boolean blocksWave(WaveState wave, CampaignMember member) {
        return switch (member.state()) {
            case PENDING, ACTIVE, SOAKING -> true;
            case STRAGGLING -> wave.canary();
            case SUCCEEDED, UP_TO_DATE, FAILED, SKIPPED, MISSED -> false;
        };
    }

    private Optional<Reason> scheduleWait() {
        return closed.entrySet().stream()
                .min(Comparator.comparing(each -> each.getValue().recheckAt()))
                .filter(unused -> !limits.isFull())
                .map(first -> CampaignText.of(first.getKey(), first.getValue().reason()));
    }

    /** Explains why the campaign waits when its canary cannot start or no cluster is active. */
    private Optional<Reason> idleReason() {
        List<CampaignMember> stragglers = campaign.members(State.STRAGGLING);
        String skip = "`slipway campaign skip " + campaign.id() + " --cluster ";
        Optional<CampaignMember> canary = stragglers.stream()
                .filter(member -> campaign.waveOf(member).canary())
                .findFirst();
        if (canary.isPresent()) {
            Reason obstacle = requireNonNull(canary.get().note()).reason();
            return Optional.of(Reason.of(
                            ReasonCode.STRAGGLERS,
                            "the canary " + canary.get().clusterName() + " cannot start: " + obstacle.message())
                    .about(ObjectRef.cluster(canary.get().clusterName()))
                    .withRemedy("bring it back, or go on without it: " + skip
                            + canary.get().clusterName() + "`"));
        }
        if (!campaign.members(State.ACTIVE).isEmpty()) {
            return Optional.empty();
        }
        List<CampaignMember> soaking = campaign.members(State.SOAKING);
        if (!soaking.isEmpty()) {
            return Optional.of(soaking.stream()
                    .filter(member -> requireNonNull(member.note()).reason().code() != ReasonCode.SOAKING)
                    .findFirst()
                    .map(unhealthy -> CampaignText.of(
                            unhealthy, requireNonNull(unhealthy.note()).reason()))
                    .orElseGet(() -> CampaignText.aboutMembers(
                            ReasonCode.SOAKING, soaking, names -> "the soak time of " + names + " is not over")));
        }
        return Optional.of(stragglers)
                .filter(some -> !some.isEmpty())
                .map(some -> CampaignText.aboutMembers(
                                ReasonCode.STRAGGLERS,
                                some,
                                names -> names + " could not start; the campaign keeps trying until "
                                        + campaign.stored().expiresAt().truncatedTo(ChronoUnit.SECONDS))
                        .withRemedy("bring each back, or leave it out, as with " + skip
                                + some.getFirst().clusterName() + "`"));
    }

    private Optional<ScheduleBlock> scheduleBlockOf(CampaignMember member) {
        return campaign.fleet().clusterOf(member).flatMap(windows::scheduleBlockOf);
    }

    private List<CampaignMember> membersOf(WaveState wave) {
        return campaign.members().stream()
                .filter(member -> wave.name().equals(member.wave()))
                .toList();
    }
}
