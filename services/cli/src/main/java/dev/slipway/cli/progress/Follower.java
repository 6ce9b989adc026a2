package dev.slipway.cli.progress;

import dev.slipway.cli.connection.Connection;
import dev.slipway.cli.progress.Followed.Ending;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Rollout;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shows rollouts' progress until there is a reason to stop. Open it before starting them, and it misses no event. */
public final class Follower implements AutoCloseable {
    private final Display display;
    private final Feed feed;

    /** Listens to one cluster, or else to all. */
    public Follower(Connection connection, Shell shell, @Nullable String cluster) {

        this.display = new Display(shell.err(), cluster == null);
        this.feed = new Feed(() -> connection.gateway().changes(cluster), connection, shell);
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
            } while (!tracker.isSynced() && !feed.isLost());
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
            Optional<Ending> cutShort = feed.reasonToStop(deadline);
            if (cutShort.isEmpty() && feed.isLost()) {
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
        for (Change change : feed.next()) {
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

    /** Empty once the stream is back. */
    private Optional<Ending> reconnect(Tracker tracker, Instant deadline) {
        Optional<Ending> ending = feed.reconnect(deadline);
        if (ending.isEmpty()) {
            tracker.expectSnapshot();
        }
        return ending;
    }

    @Override
    public void close() {
        feed.close();
    }
}
