package dev.slipway.planner.campaign;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.Campaign.WaveState;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.rollout.DisruptionTotals;
import dev.slipway.protocol.state.CampaignCheckpoint;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The working copy of a campaign during one decision. Each change of state emits its event. */
final class MutableCampaign {
    private final Campaign stored;
    private final FleetSnapshot fleet;
    private final Map<String, CampaignMember> members = new LinkedHashMap<>();
    private final List<WaveState> waves;
    private final Set<String> accepted;

    private final List<Message> messages = new ArrayList<>();
    private Campaign.State state;
    private @Nullable Reason cause;
    private @Nullable Wait waiting;
    private @Nullable Instant finishedAt;
    private List<NextAction> nextActions;
    private @Nullable Instant requeueAt;
    private @Nullable Instant watchedUntil;
    private @Nullable CampaignAmendment amendment;
    private CampaignSpec spec;

    MutableCampaign(Campaign stored, List<CampaignMember> all, CampaignCheckpoint checkpoint, FleetSnapshot fleet) {
        this.stored = stored;
        this.fleet = fleet;
        all.stream()
                .sorted(Comparator.comparingInt(CampaignMember::turn))
                .forEach(member -> members.put(member.clusterId(), member));
        this.waves = new ArrayList<>(stored.waves());
        this.accepted = new TreeSet<>(checkpoint.accepted());
        this.state = stored.state();
        this.cause = stored.cause();
        this.waiting = stored.waiting();
        this.finishedAt = stored.finishedAt();
        this.nextActions = stored.nextActions();
        this.watchedUntil = checkpoint.watchedUntil();
        this.amendment = stored.amendment();
        this.spec = amendment == null ? stored.spec() : amendment.appliedTo(stored.spec());
    }

    String id() {
        return stored.id();
    }

    /** Returns the spec with its amendments. */
    CampaignSpec spec() {
        return spec;
    }

    void amend(CampaignAmendment change, String message, Requester by) {
        spec = change.appliedTo(spec);
        amendment = amendment == null ? change : amendment.then(change);
        emit(new Event.CampaignAmended(about(by), message, change));
    }

    Campaign.State state() {
        return state;
    }

    FleetSnapshot fleet() {
        return fleet;
    }

    Instant now() {
        return fleet.now();
    }

    /** Returns the members in the order in which they start. */
    List<CampaignMember> members() {
        return List.copyOf(members.values());
    }

    List<CampaignMember> members(CampaignMember.State wanted) {
        return members.values().stream()
                .filter(member -> member.state() == wanted)
                .toList();
    }

    Optional<CampaignMember> member(String clusterId) {
        return Optional.ofNullable(members.get(clusterId));
    }

    List<WaveState> waves() {
        return List.copyOf(waves);
    }

    WaveState waveOf(CampaignMember member) {
        return waves.stream()
                .filter(wave -> wave.name().equals(member.wave()))
                .findFirst()
                .orElseThrow();
    }

    /** The ids of the failed clusters whose failure an operator has accepted. */
    Set<String> accepted() {
        return accepted;
    }

    /** Moves a member to a state, or only changes its note. */
    void move(CampaignMember member, CampaignMember.State next, @Nullable Reason reason) {
        put(member.withState(next, reason, now()), stored.requester());
    }

    void put(CampaignMember member, Requester by) {
        CampaignMember before = requireNonNull(members.put(member.clusterId(), member));
        if (before.state() != member.state()) {
            accepted.remove(member.clusterId());
            Reason reason = member.note() == null ? null : member.note().reason();
            emit(new Event.MemberChanged(
                    EventContext.member(now(), member, by), CampaignText.ofChange(member), member.state(), reason));
        }
    }

    void put(WaveState wave, Event event) {
        waves.replaceAll(each -> each.name().equals(wave.name()) ? wave : each);
        emit(event);
    }

    void pause(Reason reason, Requester by) {
        enter(Campaign.State.PAUSED, reason);
        emit(new Event.CampaignPaused(about(by), title() + " is " + reason.message(), reason));
    }

    void halt(Reason reason) {

        enter(Campaign.State.HALTED, reason);
        emit(new Event.CampaignHalted(about(), title() + " has halted: " + reason.message(), reason, List.of()));
    }

    /** Replaces the cause without an event, because the state has not changed. */
    void restateCause(Reason reason) {
        cause = reason;
    }

    void resume(Requester by, @Nullable String reason) {
        enter(Campaign.State.RUNNING, null);
        emit(new Event.CampaignResumed(
                about(by), title() + " was resumed by " + by.title() + MessageText.reasonSuffix(reason)));
    }

    void abort(Reason reason, Requester by) {
        enter(Campaign.State.ABORTING, reason);
        emit(new Event.CampaignAborting(about(by), title() + " is being " + reason.message(), reason));
    }

    void finish(Campaign.State end, @Nullable Reason reason) {
        enter(end, reason);
        finishedAt = now();
        emit(new Event.CampaignFinished(
                about(),
                title() + (end == Campaign.State.ABORTED ? " was " : " has ") + end.wireName() + " with "
                        + progress().summary()
                        + disruption().map(totals -> "; " + totals.summary()).orElse(""),
                end,
                progress(),
                reason));
    }

    Optional<Instant> watchedUntil() {
        return Optional.ofNullable(watchedUntil);
    }

    void setWatchedUntil(@Nullable Instant moment) {
        watchedUntil = moment;
    }

    Optional<Wait> waiting() {
        return Optional.ofNullable(waiting);
    }

    Optional<Reason> cause() {
        return Optional.ofNullable(cause);
    }

    void waitFor(@Nullable Reason reason) {
        Wait next = Wait.after(waiting, reason, now());
        messages.addAll(Event.ofWaitChange(about(), waiting, next));
        waiting = next;
    }

    /**
     * Deletes the members after their retention. The campaign's own record stays, because it decides whether the same
     * input runs again.
     */
    void deleteMembersAfter(Duration kept) {
        if (hasReached(requireNonNull(finishedAt).plus(kept))) {
            members.clear();
        }
    }

    /** Whether the moment has been reached. If not, this requeues the campaign for that moment. */
    boolean hasReached(Instant moment) {
        if (moment.isAfter(now()) && (requeueAt == null || moment.isBefore(requeueAt))) {
            requeueAt = moment;
        }
        return !moment.isAfter(now());
    }

    boolean hasExpired() {
        return hasReached(stored.expiresAt());
    }

    Optional<Instant> requeueAt() {
        return Optional.ofNullable(requeueAt);
    }

    void emit(Message message) {
        messages.add(message);
    }

    List<Message> messages() {
        return messages;
    }

    EventContext about() {
        return about(stored.requester());
    }

    /** The event keeps the campaign's external reference unless the requester gives one. */
    EventContext about(Requester by) {
        String reference = by.externalRef() == null ? stored.requester().externalRef() : by.externalRef();
        return EventContext.campaign(
                now(), id(), new Requester(by.name(), reference, null, by.unverified(), by.reason()));
    }

    String title() {
        return "campaign " + requireNonNullElse(spec().name(), id());
    }

    Campaign.Progress progress() {
        return members.isEmpty() ? stored.progress() : Campaign.Progress.of(members.values());
    }

    /** Returns the stored record, for the fields that never change: the requester, the releases and the times. */
    Campaign stored() {
        return stored;
    }

    void offer(List<NextAction> actions) {
        nextActions = actions;
    }

    /** Returns the current record, with a new revision if it differs from the stored one. */
    Campaign toRecord() {
        return atRevision(stored.revision()).equals(stored) ? stored : atRevision(stored.revision() + 1);
    }

    private Campaign atRevision(long revision) {
        return new Campaign(
                id(),
                stored.spec(),
                stored.requester(),
                state,
                cause,
                waiting,
                waves,
                progress(),
                stored.targets(),
                stored.releases(),
                stored.createdAt(),
                stored.expiresAt(),
                finishedAt,
                revision,
                nextActions,
                disruption().orElse(null),
                amendment);
    }

    /** The members are deleted some time after the end, and the sum stays. */
    private Optional<DisruptionTotals> disruption() {
        return members.values().stream()
                .flatMap(member -> member.totalDisruption().stream())
                .reduce(DisruptionTotals::plus)
                .or(() -> Optional.ofNullable(stored.disruption()));
    }

    private void enter(Campaign.State next, @Nullable Reason why) {
        if (state.isFinished()) {
            throw new IllegalStateException(id() + " cannot go from " + state + " to " + next);
        }
        waitFor(null);
        state = next;
        cause = why;
    }
}
