package dev.slipway.planner.state;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.remedy.RemedyCommands;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.planner.rollout.EventBuffer;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.protocol.state.RolloutSecrets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A cluster's rollouts in queue order, with their secrets. At most one is in progress at a time, except that a revert goes ahead of a paused one, and an urgent one ahead of one that only waits for its schedule. */
public final class RolloutQueue {
    private static final int MAX_FINISHED = 10;
    private static final int MAX_NAMES = 50;

    private final List<MutableRollout> rollouts = new ArrayList<>();
    private final List<RolloutSecrets> secrets;
    private final LedgerState ledger;
    private final Instant now;
    private @Nullable Wait halt;

    RolloutQueue(
            PlannerState stored,
            @Nullable Cluster cluster,
            LedgerState ledger,
            EventBuffer events,
            RemedyCommands remedies) {
        this.secrets = new ArrayList<>(stored.secrets());
        this.ledger = ledger;
        this.now = events.now();
        this.halt = stored.checkpoint().halt();
        Map<String, List<RolloutNode>> members =
                stored.nodes().stream().collect(Collectors.groupingBy(RolloutNode::rolloutId));
        stored.rollouts().stream()
                .sorted(Comparator.comparing(Rollout::createdAt).thenComparing(Rollout::id))
                .forEach(each -> rollouts.add(new MutableRollout(
                        each, members.getOrDefault(each.id(), List.of()), cluster, events, remedies)));
    }

    /** Returns every rollout, oldest first. */
    public List<MutableRollout> all() {
        return List.copyOf(rollouts);
    }

    public List<MutableRollout> unfinished() {
        return rollouts.stream()
                .filter(rollout -> !rollout.state().isFinished())
                .toList();
    }

    /** Of the rollouts in progress, returns the one that has gone ahead of the others. */
    public Optional<MutableRollout> current() {
        return rollouts.stream()
                .filter(MutableRollout::isInProgress)
                .reduce((earlier, later) -> earlier.isRevert() ? earlier : later);
    }

    public Optional<MutableRollout> running() {
        return current().filter(rollout -> rollout.state() == Rollout.State.RUNNING);
    }

    public void add(MutableRollout rollout) {
        rollouts.add(rollout);
        rollouts.sort(Comparator.comparing(MutableRollout::createdAt));
    }

    public void addSecrets(RolloutSecrets added) {
        secrets.add(added);
    }

    List<RolloutSecrets> secrets() {
        return List.copyOf(secrets);
    }

    /** Pauses the running rollout, if there is one. The pause also advances the ledger, so that a restore cannot undo it unnoticed. */
    public void pause(Reason reason, Requester by) {
        running().ifPresent(rollout -> pause(rollout, reason, by));
    }

    /** Pauses this rollout if it is running, even if an urgent one has gone ahead of it. */
    public void pause(MutableRollout rollout, Reason reason, Requester by) {
        if (rollout.state() == Rollout.State.RUNNING) {
            rollout.pause(reason, by);
            ledger.addUnwrittenStop();
        }
    }

    /** Pauses the running rollout, and makes every rollout that is queued now start paused. */
    public void halt(Reason reason, Requester by) {
        halt = new Wait(reason, now);
        // A retry would lift the pause of a failure, and must not lift this one.
        rollouts.stream()
                .filter(rollout -> rollout.state() == Rollout.State.PAUSED
                        && rollout.cause()
                                .filter(MutableRollout::appliesToNewRevision)
                                .isEmpty())
                .forEach(rollout -> rollout.pause(reason, by));
        rollouts.forEach(rollout -> pause(rollout, reason, by));
    }

    public @Nullable Wait lastHalt() {
        return halt;
    }

    /** Fails a node of the current rollout, and pauses that rollout or the one that has superseded it. */
    public void failNode(MutableRollout rollout, RolloutNode member, Reason failure, List<String> log) {
        Reason reason = rollout.remedies().forNode(member.name()).complete(failure);
        rollout.members().fail(member, reason, log, running().isPresent());
        pause(reason, rollout.requester());
        unfinished().stream()
                .filter(next -> rollout.hasCause(ReasonCode.SUPERSEDED)
                        && next.state() == Rollout.State.QUEUED
                        && next.spec().isRevisionOf(rollout.spec()))
                .forEach(next -> next.startPaused(reason));
    }

    /** Drops the oldest finished rollouts. The latest under each name stays longer, because it decides whether the same spec runs again. */
    void pruneFinished() {
        List<MutableRollout> newestFirst = rollouts.reversed().stream()
                .filter(rollout -> rollout.state().isFinished())
                .toList();
        // A long rollout may end after ten that were requested later, and its end must still be published.
        List<MutableRollout> lastToEnd = newestFirst.stream()
                .sorted(Comparator.comparing(
                                (MutableRollout rollout) -> rollout.finishedAt().orElse(Instant.MIN))
                        .reversed())
                .limit(MAX_FINISHED)
                .toList();
        Set<String> names = new HashSet<>();
        for (MutableRollout rollout : newestFirst) {
            String name = rollout.spec().name();
            boolean latestOfItsName = name != null && names.size() < MAX_NAMES && names.add(name);
            if (!lastToEnd.contains(rollout) && !latestOfItsName) {
                rollouts.remove(rollout);
            }
        }

        secrets.removeIf(stored ->
                unfinished().stream().noneMatch(rollout -> rollout.id().equals(stored.rolloutId())));
    }
}
