package dev.slipway.executor.node;

import dev.slipway.contracts.Wait;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.remedy.RemedyCommands;
import dev.slipway.contracts.remedy.TokenActions;
import dev.slipway.contracts.token.Token;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds the events for a token's progress between two reports, and for the result of a password check. */
public final class ProgressEvents {
    private ProgressEvents() {}

    public static List<Event> of(
            Token token, Report.@Nullable TokenProgress before, Report.TokenProgress after, Instant now) {
        return changes(token, before, after, EventContext.token(now, token)).stream()
                .map(event ->
                        event instanceof Event.WaitStarted wait ? withItsWayOut(wait, token, after.step()) : event)
                .toList();
    }

    /** A reader of events alone, such as a chat channel, needs commands that run as they are. */
    private static Event withItsWayOut(Event.WaitStarted wait, Token token, TokenStep step) {
        RemedyCommands remedies = RemedyCommands.inCluster(token.clusterName()).forToken(token);
        return new Event.WaitStarted(
                wait.about(),
                wait.message(),
                remedies.complete(wait.reason()),
                TokenActions.of(token, step, wait.reason(), remedies));
    }

    private static List<Event> changes(
            Token token, Report.@Nullable TokenProgress before, Report.TokenProgress after, EventContext about) {
        Wait waited = before == null ? null : before.waiting();
        if (before != null && before.step() == after.step()) {
            return Event.ofWaitChange(about, waited, after.waiting());
        }
        List<Event> events = new ArrayList<>(Event.ofWaitChange(about, waited, null));
        describeStep(after.step(), token)
                .ifPresent(what ->
                        events.add(new Event.StepStarted(about, token.node() + " " + what, token.id(), after.step())));
        events.addAll(Event.ofWaitChange(about, null, after.waiting()));
        return events;
    }

    public static Optional<Event> of(Task.CheckPassword task, Report.PasswordCheckResult report) {
        EventContext asked = task.about();
        return Optional.ofNullable(report.result())
                .filter(check -> check.verdict() != PasswordCheck.Verdict.NOT_APPLICABLE)
                .map(check -> new Event.PasswordChecked(
                        new EventContext(
                                check.at(),
                                asked.clusterId(),
                                asked.clusterName(),
                                asked.campaignId(),
                                asked.rolloutId(),
                                task.node(),
                                asked.requester()),
                        check.reason() == null
                                ? "the password of " + task.node() + " matches its Secret"
                                : check.reason().message(),
                        check.verdict(),
                        check.reason() == null
                                ? null
                                : RemedyCommands.inCluster(asked.clusterName()).complete(check.reason())));
    }

    /** The planner publishes the events for the grant, the hand-over and the release. */
    private static Optional<String> describeStep(TokenStep step, Token token) {
        return switch (step) {
            case PRE_HOOKS ->
                Optional.of(
                        token.work() == null || token.work().cordons()
                                ? "is cordoned, and waits for its hooks"
                                : "waits for its hooks");
            case POST_HOOKS -> Optional.of("is verified, and waits for its hooks");
            case DRAIN -> Optional.of("is cordoned and draining");
            case ACT -> Optional.of("is " + token.jobActivity());
            case VERIFY -> Optional.of("is being verified");
            case CLOSING -> Optional.of("is returning to service");
            case CORDON, HELD, CLOSED, UNKNOWN -> Optional.empty();
        };
    }
}
