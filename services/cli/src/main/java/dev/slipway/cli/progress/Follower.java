package dev.slipway.cli.progress;

import dev.slipway.cli.client.Changes;
import dev.slipway.cli.connection.Connection;
import dev.slipway.cli.exit.Failure;
import dev.slipway.cli.exit.Interruption;
import dev.slipway.cli.progress.Followed.Ending;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Rollout;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Shows rollouts' progress until there is a reason to stop. Open it before starting them, and it misses no event. */
public final class Follower implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(100);
    /** Long enough for a gateway to be restarted. */
    private static final Duration RECONNECT_PATIENCE = Duration.ofMinutes(1);

    private static final Duration RECONNECT_PAUSE = Duration.ofSeconds(1);

    private final Connection connection;
    private final Interruption interruption;
    private final @Nullable String cluster;
    private final Display display;
    private Changes changes;

    /** Listens to one cluster, or else to all. */
    public Follower(Connection connection, Shell shell, @Nullable String cluster) {
        this.connection = connection;
        this.interruption = shell.interruption();
        this.cluster = cluster;
        this.display = new Display(shell.err(), cluster == null);
        this.changes = connection.gateway().changes(cluster);
    }

    /** Calls {@code atEnd} before its last look, so that a caller who stops the work learns how it was left. */
    public Followed follow(List<Rollout> rollouts, @Nullable Duration timeout, Runnable atEnd) {
        Tracker tracker = new Tracker(rollouts);
        Instant deadline = timeout == null ? Instant.MAX : Instant.now().plus(timeout);
        try {
            Ending ending = awaitEnding(tracker, deadline);
            atEnd.run();
            // Even after an early Ctrl-C, the last words must not claim that no node is out for want of the snapshot.
            do {
                tick(tracker);
            } while (!tracker.isSynced() && !changes.isLost());
            return new Followed(ending, tracker.details());
        } finally {
            display.clear();
        }
    }

    private Ending awaitEnding(Tracker tracker, Instant deadline) {
        Standing standing = Standing.MOVING;
        Instant since = Instant.now();
        while (true) {
            Standing latest = tick(tracker);
            Instant now = Instant.now();
            if (latest != standing) {
                standing = latest;
                since = now;
            }
            Optional<Ending> cutShort = reasonToStop(deadline);
            if (cutShort.isEmpty() && changes.isLost()) {
                cutShort = standing == Standing.AT_REST ? Optional.of(Ending.AT_REST) : reconnect(tracker, deadline);
            }
            if (cutShort.isPresent()) {
                return standing == Standing.AT_REST ? Ending.AT_REST : cutShort.get();
            }
            if (Duration.between(since, now).compareTo(standing.patience()) >= 0) {
                return Ending.AT_REST;
            }
        }
    }

    private Standing tick(Tracker tracker) {
        LockSupport.parkNanos(TICK.toNanos());
        for (Change change : changes.take()) {
            tracker.apply(change);
            if (change instanceof Change.Synced) {
                display.introduce(tracker.details(), Instant.now());
            } else if (change instanceof Change.Published(Event event) && tracker.concerns(event)) {
                display.tell(event);
            }
        }
        if (!tracker.isSynced()) {
            return Standing.MOVING;
        }
        List<RolloutDetail> details = tracker.details();
        display.show(details, Instant.now());
        return details.stream().map(Standing::of).max(Comparator.naturalOrder()).orElse(Standing.AT_REST);
    }

    private Optional<Ending> reasonToStop(Instant deadline) {
        if (interruption.isRequested()) {
            return Optional.of(Ending.INTERRUPTED);
        }
        return Instant.now().isAfter(deadline) ? Optional.of(Ending.TIMED_OUT) : Optional.empty();
    }

    /** Empty once the stream is back. Another command that has ended will not come back, and gets a single try. */
    private Optional<Ending> reconnect(Tracker tracker, Instant deadline) {
        Instant giveUp = Instant.now().plus(RECONNECT_PATIENCE);
        changes.close();
        for (boolean first = true; reasonToStop(deadline).isEmpty(); first = false) {
            try {
                changes = connection.gateway().changes(cluster);
                tracker.expectSnapshot();
                return Optional.empty();
            } catch (Failure failure) {
                if (connection.isOneShot() || Instant.now().isAfter(giveUp)) {
                    return Optional.of(Ending.DISCONNECTED);
                }
                if (first) {
                    display.warn(failure.message() + "; trying again for " + Words.duration(RECONNECT_PATIENCE));
                }
                LockSupport.parkNanos(RECONNECT_PAUSE.toNanos());
            }
        }
        return reasonToStop(deadline);
    }

    @Override
    public void close() {
        changes.close();
    }
}
