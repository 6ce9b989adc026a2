package dev.slipway.gateway.history;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.contracts.event.Event;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.caller.Permission;
import dev.slipway.gateway.refusal.Refusal;
import dev.slipway.gateway.refusal.Rights;
import dev.slipway.gateway.view.Fleet;
import dev.slipway.gateway.view.Views;
import dev.slipway.platform.kafka.Bookmark;
import dev.slipway.platform.kafka.EventLog;
import dev.slipway.platform.kafka.Kafka;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers questions about the past. Only a few pages are read at once, which bounds what they can cost together. */
public final class History {

    private static final Logger LOG = LoggerFactory.getLogger(History.class);
    private static final int MAX_READERS = 4;
    private static final Duration QUEUE_PATIENCE = Duration.ofSeconds(30);

    private final Kafka kafka;
    private final Views views;
    private final Semaphore readers = new Semaphore(MAX_READERS, true);

    public History(Kafka kafka, Views views) {
        this.kafka = kafka;
        this.views = views;
    }

    public HistoryPage page(Caller caller, HistoryQuery query, int limit, @Nullable String after)
            throws InterruptedException {
        Rights.require(caller, Permission.VIEW, "reading the history");
        if (limit < 1 || limit > HistoryPage.MAX_ITEMS) {
            throw Refusal.invalid("limit: expected 1 to " + HistoryPage.MAX_ITEMS);
        }
        String clusterId = views.read(caller, fleet -> fleet.knownClusterId(query.cluster(), query.rollout()))
                .orElse(null);
        String campaign = query.campaign();
        String campaignId = campaign == null
                ? null
                : views.read(caller, fleet -> fleet.campaigns().named(campaign)).id();
        Predicate<Event> visible = views.read(caller, Fleet::visibleEvents);
        boolean newestFirst = query.order() == HistoryQuery.Order.NEWEST;
        EventLog.Page page = read(new EventLog.Query(
                clusterId,
                query.since(),
                query.until(),
                visible.and(new Filter(query, clusterId, campaignId)),
                limit,
                newestFirst,
                bookmark(after, newestFirst)));
        Bookmark next = page.next();
        return new HistoryPage(
                page.events().stream().map(HistoryPage.Item::of).toList(),
                next == null ? null : next.toString(),
                page.unreadable(),
                page.expiredBefore());
    }

    /** The first answer to a command, among the events since this time. */
    public Optional<Event.Answer> answerTo(String commandId, Instant since) throws InterruptedException {
        Predicate<Event> wanted = event ->
                event instanceof Event.Answer answer && answer.commandId().equals(commandId);
        EventLog.Page page = read(new EventLog.Query(null, since, null, wanted, 1, false, null));
        while (page.events().isEmpty() && page.next() != null) {
            page = read(new EventLog.Query(null, since, null, wanted, 1, false, page.next()));
        }
        return page.events().stream().map(Event.Answer.class::cast).findFirst();
    }

    private @Nullable Bookmark bookmark(@Nullable String after, boolean newestFirst) {
        try {
            Bookmark bookmark =
                    after == null ? null : Bookmark.parse(after, kafka.topics().partitions());
            if (bookmark != null && bookmark.backwards() != newestFirst) {
                throw Refusal.invalid("after: it is from a page in the other order");
            }
            return bookmark;
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid("after: " + e.getMessage());
        }
    }

    private EventLog.Page read(EventLog.Query query) throws InterruptedException {
        if (!readers.tryAcquire(QUEUE_PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new Refusal(
                    Reason.of(ReasonCode.SERVICE_UNAVAILABLE, "this gateway is busy reading the history for others")
                            .withRemedy("ask again in a moment"));
        }
        try {
            return kafka.events().read(query);
        } catch (KafkaException e) {
            LOG.warn("The history could not be read: {}", e.toString());
            throw new Refusal(Reason.of(ReasonCode.SERVICE_UNAVAILABLE, "Kafka did not hand over the events")
                    .withRemedy("check that the gateway can reach its brokers"));
        } finally {
            readers.release();
        }
    }
}
