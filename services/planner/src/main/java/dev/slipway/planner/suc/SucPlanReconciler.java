package dev.slipway.planner.suc;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to request the rollouts that the Plans describe, and remembers the planner's answers. Requests are
 * idempotent, so losing that memory only costs a repeated request.
 */
final class SucPlanReconciler {
    static final Requester REQUESTER = new Requester("plan-controller", null);

    private static final Duration COMMAND_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration REFUSAL_BACKOFF = Duration.ofMinutes(1);
    private static final Duration SECRET_POLL = Duration.ofMinutes(5);

    /** The interval at which system-upgrade-controller polls a channel. */
    private static final Duration CHANNEL_POLL = Duration.ofMinutes(15);

    /** The latest request for a spec. Until it is answered, {@code answer} is that of the request before. */
    private record Request(
            String id, String fingerprint, Instant askedAt, boolean open, Event.@Nullable Answer answer) {}

    private final Map<RolloutSpec, Request> asked = new HashMap<>();

    List<PlannerCommand> commands(TranslatedPlans translated, ClusterProgress progress, Instant now) {
        List<RolloutSpec> specs = translated.specs();
        asked.keySet().retainAll(specs);
        Cluster cluster = progress.cluster();
        List<PlannerCommand> commands = new ArrayList<>();
        for (Rollout rollout : progress.rollouts()) {
            if (manages(rollout) && specs.stream().noneMatch(spec -> spec.isRevisionOf(rollout.spec()))) {
                commands.add(new PlannerCommand.ControlRollout(
                        header(now),
                        cluster.id(),
                        rollout.id(),
                        new RolloutControl.Withdraw(),
                        "its Plans are gone, invalid, or no longer Slipway's to run",
                        false));
            }
        }
        for (RolloutSpec spec : specs) {
            Request last = asked.get(spec);
            if (awaitedBy(spec, translated, progress).isEmpty() && (last == null || isDue(spec, last, progress, now))) {
                Command.Header header = header(now);
                asked.put(
                        spec,
                        new Request(
                                header.id(),
                                progress.fingerprintFor(spec),
                                now,
                                true,
                                last == null ? null : last.answer));
                commands.add(new PlannerCommand.StartRollout(
                        header, cluster.id(), cluster.revision(), spec, null, false, List.of(), false));
            }
        }
        return commands;
    }

    /** Whether the Plans requested this rollout and it is still in progress. */
    static boolean manages(Rollout rollout) {
        // A rollout that an operator has paused is left for them to end.
        boolean goesOn = rollout.state() == Rollout.State.RUNNING
                || rollout.state() == Rollout.State.QUEUED
                || rollout.state() == Rollout.State.PAUSED;
        return rollout.requester().equals(REQUESTER)
                && goesOn
                && (rollout.cause() == null || !MutableRollout.appliesToNewRevision(rollout.cause()));
    }

    /** Returns a spec that this one waits for, and that has not been accepted or has not succeeded yet. */
    Optional<RolloutSpec> awaitedBy(RolloutSpec spec, TranslatedPlans translated, ClusterProgress progress) {
        return translated.before(spec).stream()
                .filter(earlier -> !(answerFor(earlier).orElse(null) instanceof Event.CommandAccepted)
                        || progress.latestOf(earlier)
                                .filter(rollout -> rollout.state() != Rollout.State.SUCCEEDED && !isSuperseded(rollout))
                                .isPresent())
                .findFirst();
    }

    void recordAnswer(Event.Answer answer) {
        asked.replaceAll((spec, request) -> request.id.equals(answer.commandId())
                ? new Request(request.id, request.fingerprint, request.askedAt, false, answer)
                : request);
    }

    Optional<Event.Answer> answerFor(RolloutSpec spec) {
        return Optional.ofNullable(asked.get(spec)).map(Request::answer);
    }

    private static boolean isSuperseded(Rollout rollout) {
        return rollout.state() == Rollout.State.ABORTED
                && rollout.cause() != null
                && rollout.cause().code() == ReasonCode.SUPERSEDED;
    }

    private static boolean isDue(RolloutSpec spec, Request last, ClusterProgress progress, Instant now) {
        Optional<Duration> poll = Optional.empty();
        if (last.answer instanceof Event.CommandRefused) {
            poll = Optional.of(REFUSAL_BACKOFF);
        } else if (spec.action().unresolvedChannel().isPresent()) {
            poll = Optional.of(CHANNEL_POLL);
        } else if (spec.effectiveGroups().stream()
                .anyMatch(terms -> !terms.pod().hashedSecrets().isEmpty())) {
            poll = Optional.of(SECRET_POLL);
        }
        // A running rollout picks up new nodes by itself.
        boolean idle = progress.latestOf(spec)
                .filter(rollout -> !rollout.state().isFinished())
                .isEmpty();
        return !last.open
                && (poll.filter(interval -> !now.isBefore(last.askedAt.plus(interval)))
                                .isPresent()
                        || (idle && !progress.fingerprintFor(spec).equals(last.fingerprint)));
    }

    private static Command.Header header(Instant now) {
        return new Command.Header(UUID.randomUUID().toString(), REQUESTER, now.plus(COMMAND_TIMEOUT));
    }
}
