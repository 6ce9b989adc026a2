package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.PlanWatch;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Separates what is stuck in a cluster from what is only waiting. Each blocker shows the first of the next actions that
 * the planner published for it.
 */
record Blockers(
        Cluster cluster,
        List<Rollout> rollouts,
        List<RolloutNode> failed,
        List<Hold> holds,
        List<Token> tokens,
        @Nullable PlanWatch plans,
        @Nullable Reason outdated) {
    /** How long a wait that should end by itself may last before it counts as stuck. */
    private static final Duration STUCK_AFTER = Duration.ofMinutes(5);

    private static final Set<ReasonCode> NEVER_STUCK = Set.of(
            ReasonCode.QUEUED,
            ReasonCode.AWAITING_TURN,
            ReasonCode.WINDOW_CLOSED,
            ReasonCode.FROZEN,
            ReasonCode.CLUSTER_LIMIT,
            ReasonCode.SOAKING,
            ReasonCode.DRAIN_CONFLICT,
            ReasonCode.SETTLING);
    /** Every healthy rollout waits for these for a while, although they have a remedy. */
    private static final Set<ReasonCode> NORMAL_AT_FIRST = Set.of(
            ReasonCode.DISRUPTION_BUDGET,
            ReasonCode.REPLACEMENT_PENDING,
            ReasonCode.WORKLOADS_UNREADY,
            ReasonCode.VOLUMES_DEGRADED,
            ReasonCode.CEPH_RECOVERING,
            ReasonCode.HELM_JOB_FAILED,
            ReasonCode.CHARTS_INSTALLING);

    /** Returns the blockers, with the root causes first. */
    List<Blocker> at(Instant now) {
        List<Blocker> stuck = new ArrayList<>();
        Wait problem = cluster.problem();
        if (problem != null) {
            stuck.add(new Blocker(null, null, null, problem.since(), problem.reason(), null));
        }
        Stream.of(
                        Stream.ofNullable(outdated),
                        Stream.ofNullable(plans)
                                .flatMap(watch ->
                                        Stream.concat(Stream.ofNullable(watch.problem()), watch.refused().stream())))
                .flatMap(Function.identity())
                .forEach(reason -> stuck.add(new Blocker(null, null, null, null, reason, null)));
        for (RolloutNode node : failed) {
            Optional.ofNullable(node.cause())
                    .ifPresent(cause -> stuck.add(new Blocker(
                            node.rolloutId(),
                            node.name(),
                            stepOf(cause),
                            node.finishedAt(),
                            cause,
                            commandOf(node.nextActions()))));
        }
        holds.forEach(hold -> ofHold(hold, now).ifPresent(stuck::add));
        for (Token token :
                tokens.stream().filter(token -> !belongsToAHold(token)).toList()) {
            overdue(token.waiting(), now)
                    .filter(wait -> token.step() != TokenStep.VERIFY
                            || wait.since().plus(STUCK_AFTER).isBefore(now))
                    .ifPresent(wait -> stuck.add(ofToken(token, wait)));
        }
        rollouts.forEach(rollout -> ofRollout(rollout, now)
                .filter(blocker ->
                        stuck.stream().noneMatch(listed -> listed.reason().equals(blocker.reason())))
                .ifPresent(stuck::add));
        return stuck;
    }

    /** Returns the drains that a PodDisruptionBudget holds, from their first refusal until they count as stuck. */
    List<Blocker> blockedDrainsAt(Instant now) {
        return tokens.stream()
                .flatMap(token -> Stream.ofNullable(token.waiting())
                        .filter(wait -> wait.reason().code() == ReasonCode.DISRUPTION_BUDGET
                                && overdue(wait, now).isEmpty())
                        .map(wait -> ofToken(token, wait)))
                .toList();
    }

    private static Blocker ofToken(Token token, Wait wait) {
        return new Blocker(
                token.loan() == null ? token.holder() : null,
                token.node(),
                token.step(),
                wait.since(),
                wait.reason(),
                commandOf(token.nextActions()));
    }

    private boolean belongsToAHold(Token token) {
        return holds.stream()
                .anyMatch(hold ->
                        token.id().equals(hold.tokenId()) && !hold.state().isFinished());
    }

    /** Uses the gateway's clock, so that a hold shows as overdue even while no planner runs. */
    private Optional<Blocker> ofHold(Hold hold, Instant now) {
        Function<Wait, Blocker> waiting = wait -> new Blocker(
                null, hold.node(), stepOf(hold), wait.since(), wait.reason(), commandOf(hold.nextActions()));
        return switch (hold.state()) {
            case QUEUED, DRAINING, RETURNING -> overdue(hold.waiting(), now).map(waiting);
            case HELD ->
                hold.dueAt()
                        .filter(due -> !now.isBefore(due))
                        .map(due -> new Wait(hold.overdueReason(), due))
                        .or(() -> overdue(hold.waiting(), now))
                        .map(waiting);
            // Show a recent failure, because nobody may have been watching the hold.
            case FAILED ->
                hold.backoffReasonAt(now)
                        .map(cause -> new Blocker(null, hold.node(), stepOf(cause), hold.finishedAt(), cause, null));
            case RELEASED, CANCELLED -> Optional.empty();
        };
    }

    private static @Nullable TokenStep stepOf(Hold hold) {
        return switch (hold.state()) {
            case DRAINING -> TokenStep.DRAIN;
            case HELD -> TokenStep.HELD;
            case RETURNING -> TokenStep.CLOSING;
            case QUEUED, RELEASED, CANCELLED, FAILED -> null;
        };
    }

    /**
     * A wait that is caused only by held nodes is expected. If one of those holds is overdue, it becomes a blocker
     * itself.
     */
    private boolean isCausedOnlyByHolds(Reason reason) {
        return (reason.code() == ReasonCode.BUDGET_FULL || reason.code() == ReasonCode.NODE_HELD)
                && reason.objects().stream()
                        .allMatch(out -> holds.stream()
                                .anyMatch(hold -> hold.tokenId() != null
                                        && !hold.state().isFinished()
                                        && hold.node().equals(out.name())));
    }

    private static @Nullable String commandOf(List<NextAction> actions) {
        return actions.isEmpty() ? null : actions.getFirst().commandLine();
    }

    private Optional<Blocker> ofRollout(Rollout rollout, Instant now) {
        String id = rollout.id();
        Reason cause = rollout.cause();
        if (rollout.state() == Rollout.State.PAUSED && cause != null) {
            return Optional.of(new Blocker(
                    id,
                    first(cause, "Node").map(ObjectRef::name).orElse(null),
                    null,
                    rollout.pausedAt(),
                    cause,
                    commandOf(actionsForPause(rollout, cause))));
        }
        return overdue(rollout.waiting(), now)
                .map(wait -> new Blocker(
                        id,
                        first(wait.reason(), "Node").map(ObjectRef::name).orElse(null),
                        null,
                        wait.since(),
                        wait.reason(),
                        commandOf(NextAction.resolving(wait.reason(), rollout.nextActions()))));
    }

    /** A failed node has its own blocker, which shows the retry. */
    private static List<NextAction> actionsForPause(Rollout rollout, Reason cause) {
        return rollout.nextActions().stream()
                .filter(action -> action.resolves() == cause.code()
                        || action.control().orElse(null) instanceof RolloutControl.Resume)
                .toList();
    }

    private Optional<Wait> overdue(@Nullable Wait waiting, Instant now) {
        return Optional.ofNullable(waiting).filter(wait -> {
            Reason reason = wait.reason();
            boolean needsOperator = reason.remedy() != null && !NORMAL_AT_FIRST.contains(reason.code());
            return !NEVER_STUCK.contains(reason.code())
                    && !isCausedOnlyByHolds(reason)
                    && (needsOperator || wait.since().plus(STUCK_AFTER).isBefore(now));
        });
    }

    /** Returns the step that failed, if the reason code implies one. */
    private static @Nullable TokenStep stepOf(Reason failure) {
        return switch (failure.code()) {
            case DRAIN_TIMEOUT, EVICTION_REFUSED -> TokenStep.DRAIN;
            case JOB_FAILED -> TokenStep.ACT;
            default -> null;
        };
    }

    private static Optional<ObjectRef> first(Reason reason, String kind) {
        return reason.objects().stream()
                .filter(object -> object.kind().equals(kind))
                .findFirst();
    }
}
