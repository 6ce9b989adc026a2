package dev.slipway.planner.hold;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.remedy.RemedyCommands;
import dev.slipway.contracts.token.Hold;
import dev.slipway.planner.rollout.EventBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A working copy of a {@link Hold} for one decision. Each change of state emits its own event. */
public final class MutableHold {
    /** With these causes, a hold that was never handed over counts as cancelled and not as failed. */
    private static final Set<ReasonCode> CANCELLATIONS =
            Set.of(ReasonCode.OPERATOR_REQUEST, ReasonCode.HOLD_LAPSED, ReasonCode.TOKEN_OVERRIDDEN);

    private final Hold stored;
    private final EventBuffer events;
    private final RemedyCommands remedies;
    private Hold.@Nullable Unattended unattended;
    private Hold.State state;
    private @Nullable String tokenId;
    private long sequence;
    private @Nullable Instant heldAt;
    private boolean overdue;
    private @Nullable Wait waiting;
    private @Nullable Reason cause;
    private @Nullable Instant finishedAt;
    private List<NextAction> nextActions;

    MutableHold(Hold stored, EventBuffer events, RemedyCommands remedies) {
        this.stored = stored;
        this.events = events;
        this.remedies = remedies.forHold(stored.node(), stored.holder());
        this.unattended = stored.unattended();
        this.state = stored.state();
        this.tokenId = stored.tokenId();
        this.sequence = stored.sequence();
        this.heldAt = stored.heldAt();
        this.overdue = stored.overdue();
        this.waiting = stored.waiting();
        this.cause = stored.cause();
        this.finishedAt = stored.finishedAt();
        this.nextActions = stored.nextActions();
    }

    public String id() {
        return stored.id();
    }

    /** Returns the stored record, for the fields that never change: the node, the holder and the options. */
    public Hold request() {
        return stored;
    }

    public Hold.State state() {
        return state;
    }

    public boolean isUnattended() {
        return unattended != null;
    }

    public Optional<String> tokenId() {
        return Optional.ofNullable(tokenId);
    }

    public boolean hasToken(String token) {
        return token.equals(tokenId);
    }

    public EventContext about() {
        return EventContext.hold(events.now(), stored);
    }

    /**
     * Returns the context for an action by someone else. The hold's external reference stays unless they give their
     * own.
     */
    public EventContext about(Requester by) {
        return about().by(by.actingOnWorkOf(stored.requester()));
    }

    public void renewUntil(Instant lapse) {
        if (unattended != null && state == Hold.State.QUEUED) {
            unattended = new Hold.Unattended(lapse);
        }
    }

    /**
     * Assigns a token. The cluster is the source of truth, so this also revives a hold that restored records show as
     * queued or finished.
     */
    public void assignToken(String token, long inLedger) {
        enter(Hold.State.DRAINING, null);
        tokenId = token;
        sequence = inLedger;
        heldAt = null;
        overdue = false;
    }

    /** Marks a draining hold as failing. It will not be handed over, unless another executor has just done so. */
    public void markFailing(Reason reason) {
        if (state == Hold.State.DRAINING && cause == null) {
            cause = remedies.complete(reason);
        }
    }

    public boolean isFailing() {
        return state == Hold.State.DRAINING && cause != null;
    }

    public void handOver() {
        enter(Hold.State.HELD, null);
        heldAt = events.now();
        events.add(new Event.HoldHandedOver(
                about(),
                stored.node() + " is handed over to " + stored.holder(),
                stored.holder(),
                heldAt.plus(stored.expected())));
    }

    /** Emits the overdue event once, and changes nothing else. */
    public void markOverdue() {
        if (!overdue) {
            overdue = true;
            Reason reason = stored.overdueReason();
            events.add(new Event.HoldOverdue(about(), reason.message(), stored.holder(), reason));
        }
    }

    /** Returns the hold to its place in the queue, because its token closed before the hand-over without a failure. */
    public void requeue() {
        enter(Hold.State.QUEUED, null);
        tokenId = null;
        sequence = 0;
    }

    public void release(Requester by, @Nullable String words) {
        String said = " by " + by.title() + (words == null ? "" : ": " + MessageText.excerpt(words, 1024));
        if (state == Hold.State.HELD) {
            enter(Hold.State.RETURNING, null);
            events.add(
                    new Event.HoldReturning(about(by), stored.node() + " is released" + said, stored.holder(), null));
        } else {
            end(Reason.of(ReasonCode.OPERATOR_REQUEST, "cancelled" + said), by);
        }
    }

    /**
     * Ends the hold for any reason but its holder's release. A hold with a token finishes only once the token has
     * closed.
     */
    public void end(Reason why, Requester by) {
        Reason reason = remedies.complete(why);
        if (state == Hold.State.QUEUED) {
            cause = reason;
            finish(by);
        } else if (state.isWanted()) {
            enter(Hold.State.RETURNING, requireNonNullElse(cause, reason));
            events.add(new Event.HoldReturning(
                    about(by),
                    "the hold on " + stored.node() + " is ending: "
                            + requireNonNull(cause).message(),
                    stored.holder(),
                    cause));
        }
    }

    public void finish(Requester by) {
        Hold.State last = heldAt != null
                ? Hold.State.RELEASED
                : cause == null || CANCELLATIONS.contains(cause.code()) ? Hold.State.CANCELLED : Hold.State.FAILED;
        enter(last, cause);
        events.add(new Event.HoldFinished(
                about(by),
                "the hold of " + stored.holder() + " on " + stored.node()
                        + (last == Hold.State.FAILED ? " failed" : " is over")
                        + (cause == null ? "" : ": " + cause.message()),
                stored.holder(),
                last,
                cause));
    }

    /** Sets a wait that the planner has determined. */
    public void waitFor(@Nullable Reason reason) {
        Wait next = Wait.after(waiting, reason == null ? null : remedies.complete(reason), events.now());
        if (state == Hold.State.QUEUED) {
            List<NextAction> actions = state.isWanted()
                    ? List.of(remedies.complete(NextAction.release(stored.node(), stored.holder())))
                    : List.of();
            Event.ofWaitChange(about(), waiting, next)
                    .forEach(event -> events.add(
                            event instanceof Event.WaitStarted wait
                                    ? new Event.WaitStarted(wait.about(), wait.message(), wait.reason(), actions)
                                    : event));
        }
        waiting = next;
    }

    /** Copies the wait that the executor reported for the hold's token. */
    public void copyTokenWait(@Nullable Wait ofItsToken) {
        waiting = ofItsToken;
    }

    /** The record as it is now, with a new revision if it differs from the stored one. */
    public Hold toRecord() {
        return atRevision(stored.revision()).equals(stored) ? stored : atRevision(stored.revision() + 1);
    }

    public void setNextActions(List<NextAction> actions) {
        nextActions = actions;
    }

    private Hold atRevision(long revision) {
        return new Hold(
                stored.id(),
                stored.clusterId(),
                stored.clusterName(),
                stored.node(),
                stored.nodeUid(),
                stored.holder(),
                stored.reason(),
                stored.requester(),
                stored.requestedAt(),
                stored.expected(),
                stored.drain(),
                stored.settle(),
                unattended,
                state,
                tokenId,
                sequence,
                heldAt,
                overdue,
                waiting,
                cause,
                finishedAt,
                revision,
                state.isFinished() ? List.of() : nextActions);
    }

    private void enter(Hold.State next, @Nullable Reason why) {
        waitFor(null);
        state = next;
        cause = why;
        finishedAt = next.isFinished() ? events.now() : null;
    }
}
