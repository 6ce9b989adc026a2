package dev.slipway.gateway.page;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.history.History;
import dev.slipway.gateway.page.timeline.Trail;
import dev.slipway.gateway.refusal.Refusal;
import dev.slipway.platform.kafka.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The trails of the rollouts that someone is looking at. Each is read from the history once, and kept up from the events as
 * they pass. It listens before it reads, so no event falls between the two.
 */
public final class Trails {

    private static final Logger LOG = LoggerFactory.getLogger(Trails.class);

    /** A page waits this long for the history. After that it shows plain bars, and splits them later. */
    private static final Duration PATIENCE = Duration.ofMillis(500);

    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    private final History history;
    private final Cache<String, Trail> byRollout = Caffeine.newBuilder()
            .maximumSize(200)
            .expireAfterAccess(Duration.ofMinutes(10))
            .build();

    Trails(History history) {
        this.history = history;
    }

    public void note(List<Entry> entries) {
        for (Entry entry : entries) {
            if (entry instanceof Entry.Value(Event event) && event.about().rolloutId() != null) {
                // Quietly, or a rollout's own events would keep its trail with nobody looking.
                Optional.ofNullable(byRollout
                                .policy()
                                .getIfPresentQuietly(event.about().rolloutId()))
                        .ifPresent(trail -> trail.add(event));
            }
        }
    }

    Trail of(Rollout rollout, Caller caller) {
        Trail fresh = new Trail();
        Trail known = byRollout.asMap().putIfAbsent(rollout.id(), fresh);
        if (known != null) {
            return known;
        }
        try {
            Thread.startVirtualThread(() -> readPast(fresh, rollout, caller)).join(PATIENCE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return fresh;
    }

    private void readPast(Trail trail, Rollout rollout, Caller caller) {
        Instant finished = rollout.finishedAt();
        HistoryQuery query = new HistoryQuery(
                null,
                null,
                rollout.id(),
                null,
                null,
                rollout.createdAt().minus(CLOCK_SKEW),
                finished == null ? null : finished.plus(CLOCK_SKEW));
        try {
            String after = null;
            do {
                HistoryPage page = history.page(caller, query, HistoryPage.MAX_ITEMS, after);
                page.items().forEach(item -> item.event().ifPresent(trail::add));
                after = page.next();
            } while (after != null);
            trail.markComplete();
        } catch (Refusal | InterruptedException e) {
            LOG.debug("The steps of {} could not be read; the next look tries again", rollout.id(), e);
            byRollout.asMap().remove(rollout.id(), trail);
        }
    }
}
