package dev.slipway.executor.node;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.RevertGuard;
import dev.slipway.contracts.token.RevertOrder;
import dev.slipway.contracts.token.Token;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Disarms the node's revert guard with a Job of its own, and records the outcome in the mark. An armed guard may restart
 * the node, so no token closes before this. It is part of the steps ACT, VERIFY and CLOSING.
 */
public record RevertGuardStep(StepContext context) {

    private static final Duration SHORTEST_STABLE_TIME = Duration.ofMinutes(1);

    /** By this long after its stable time, the guard of a healthy node has disarmed itself. */
    private static final Duration SELF_DISARM_MARGIN = Duration.ofMinutes(2);

    private static final int JOURNAL_LINES = 20;
    private static final int LINE_LENGTH = 300;

    /** How long the new version must stay up before the guard disarms itself. */
    public static Duration stableTimeOf(Token token) {
        return Collections.max(List.of(token.settle(), SHORTEST_STABLE_TIME));
    }

    /** Returns the mark with the guard counted as armed, if the token's Job arms it. */
    Mark armed(Mark mark) {
        RevertOrder order = context.token().revert();
        return order == null ? mark : mark.withGuard(order.armedBy(mark.token()));
    }

    static boolean isArmed(Mark mark) {
        return ownGuard(mark).filter(RevertGuard::isArmed).isPresent();
    }

    /** Returns the failure if the guard has reverted the node under this token. */
    static Optional<NodeAction> failure(Node node, Mark mark) {
        return ownGuard(mark)
                .filter(guard -> guard.state() == RevertGuard.State.REVERTED)
                .map(guard -> new NodeAction.Fail(guard.revertReason(node.name()), guard.log()));
    }

    /**
     * Returns the next action towards disarming the guard, or empty if it is disarmed or the node is not ready for that.
     * The node's health must have been observed, and the token's Job must have done all that it will do.
     */
    Optional<NodeAction> disarm(Node node, Mark mark) {
        SettleTracker health = context.memory().settleTracker();
        return ownGuard(mark)
                .filter(guard -> guard.isArmed() && health.problem() == null)
                // The new version is guarded through its settle time. On the old one, Ready may be stale.
                .filter(guard -> runsNewVersion(node, guard)
                        ? hasBeenHealthyFor(context.token().settle())
                        : health.hasRenewedSinceHealthy())
                .map(guard -> nextAction(node, mark, guard));
    }

    /** Returns the deletion of the Job that disarmed the guard, if there is one. */
    Optional<NodeAction> cleanUp(@Nullable Mark mark) {
        boolean mayExist =
                mark == null ? context.token().revert() != null : ownGuard(mark).isPresent();
        return mayExist && facts().job().phase() != JobFacts.Phase.ABSENT
                ? Optional.of(new NodeAction.DeleteDisarmJob())
                : Optional.empty();
    }

    private NodeAction nextAction(Node node, Mark mark, RevertGuard guard) {
        DisarmFacts facts = facts();
        JobFacts job = facts.job();
        boolean isNew = runsNewVersion(node, guard);
        if (job.phase() == JobFacts.Phase.SUCCEEDED && !facts.output().isEmpty()) {
            return context.write(mark.withGuard(outcomeIn(facts.output(), guard, isNew)));
        }
        // A node that can start no pod must not keep its token forever.
        if (job.phase() != JobFacts.Phase.RUNNING
                && hasBeenHealthyFor(stableTimeOf(context.token()).plus(SELF_DISARM_MARGIN))) {
            return context.write(mark.withGuard(
                    guard.endedAs(isNew ? RevertGuard.State.UPGRADED : RevertGuard.State.UNCHANGED, List.of())));
        }
        Reason waiting = context.reasons()
                .withKeptTokenRemedy(job.reason(ReasonCode.DISARMING_REVERT, "is disarming the revert guard")
                        .about(job.ref(), ObjectRef.node(node.name())));
        return switch (job.phase()) {
            case ABSENT -> new NodeAction.CreateDisarmJob(isNew);
            case SUSPENDED, PENDING, RUNNING -> StepContext.await(waiting);
            case FAILED, SUCCEEDED -> new NodeAction.DeleteDisarmJob();
        };
    }

    /** An upgrade counts only if the kubelet reports it. Otherwise the node would later look reverted by hand. */
    private static RevertGuard outcomeIn(List<String> output, RevertGuard guard, boolean runsNewVersion) {
        String first = output.getFirst();
        List<String> lines = output.stream()
                .map(line -> MessageText.excerpt(line, LINE_LENGTH))
                .toList();
        String outcome = first.replaceFirst(":.*", "");
        return switch (runsNewVersion || outcome.equals("reverted") ? outcome : "unchanged") {
            case "reverted" ->
                guard.endedAs(
                        RevertGuard.State.REVERTED,
                        lines.stream().skip(1).limit(JOURNAL_LINES).toList());
            case "upgraded" -> guard.endedAs(RevertGuard.State.UPGRADED, List.of());
            case "not-armed" ->
                guard.endedAs(
                        RevertGuard.State.NOT_ARMED,
                        first.contains(": ") ? List.of(lines.getFirst().replaceFirst(".*?: ", "")) : List.of());
            default -> guard.endedAs(RevertGuard.State.UNCHANGED, List.of());
        };
    }

    private boolean hasBeenHealthyFor(Duration time) {
        return context.memory().settleTracker().remainingOf(time, context.now()).isZero();
    }

    private DisarmFacts facts() {
        return context.reader().disarmJob();
    }

    private static boolean runsNewVersion(Node node, RevertGuard guard) {
        return Version.tryParse(guard.to()).filter(node::hasReached).isPresent();
    }

    private static Optional<RevertGuard> ownGuard(Mark mark) {
        return Optional.ofNullable(mark.guard()).filter(guard -> guard.token().equals(mark.token()));
    }
}
