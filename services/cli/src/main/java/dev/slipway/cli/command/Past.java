package dev.slipway.cli.command;

import dev.slipway.audit.Gap;
import dev.slipway.cli.connection.Connection;
import dev.slipway.cli.connection.Connector;
import dev.slipway.cli.connection.Place;
import dev.slipway.cli.connection.Target;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.contracts.fleet.Selector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the events for a command. It adds no cluster and resumes nothing. */
final class Past {

    /**
     * What a reading met.
     *
     * @param expiredBefore present if retention has removed events that may have matched
     */
    record Reading(long events, long unreadable, @Nullable Instant expiredBefore) {

        static final Reading NOTHING = new Reading(0, 0, null);

        Reading plus(HistoryPage page) {
            return new Reading(
                    events + page.items().size(),
                    unreadable + page.unreadable(),
                    page.expiredBefore() != null ? page.expiredBefore() : expiredBefore);
        }

        /** What the reader is not being shown. */
        List<Gap> gaps() {
            List<Gap> gaps = new ArrayList<>();
            if (expiredBefore != null) {
                gaps.add(new Gap(
                        Gap.Kind.EVENTS_EXPIRED,
                        null,
                        "events from before " + expiredBefore + " have passed their retention and are gone"));
            }
            if (unreadable > 0) {
                gaps.add(new Gap(
                        Gap.Kind.EVENTS_UNREADABLE,
                        null,
                        Words.count(unreadable, "event") + " could not be read: damaged, or from a later release"));
            }
            return gaps;
        }
    }

    private final Shell shell;
    private final Target target;
    private Reading reading = Reading.NOTHING;

    Past(Shell shell, Target target) {
        this.shell = shell;
        this.target = target;
    }

    /** The query's cluster is replaced by the one that the kubeconfig leads to, if one does. */
    Reading read(HistoryQuery query, Consumer<HistoryPage.Item> reader) {
        Place place = Place.of(target, Place.Need.RECORDS, shell);
        // With no records there is nothing to start the services for.
        if (place instanceof Place.Folder folder && !folder.folder().isInUse()) {
            return reading;
        }
        try (Connection connection = new Connector(shell, target, null).openAsItIs(place)) {
            connection
                    .gateway()
                    .history(
                            new HistoryQuery(
                                    clusterOf(connection),
                                    query.node(),
                                    query.rollout(),
                                    query.campaign(),
                                    query.type(),
                                    query.since(),
                                    query.until()),
                            page -> {
                                reading = reading.plus(page);
                                page.items().forEach(reader);
                                return !shell.out().isClosed();
                            });
        }
        return reading;
    }

    /** A removed cluster is looked for by its id, as some of its events may bear an earlier name. */
    private static @Nullable String clusterOf(Connection connection) {
        String name = connection.cluster();
        if (name == null
                || connection.gateway().clusters(Selector.EVERYTHING).stream()
                        .anyMatch(cluster ->
                                cluster.name().equals(name) || cluster.id().equals(name))) {
            return name;
        }
        List<String> ids = new ArrayList<>(List.of(name));
        connection.gateway().history(new HistoryQuery(name, null, null, null, "cluster.removed", null, null), page -> {
            page.items()
                    .forEach(item ->
                            item.event().map(event -> event.about().clusterId()).ifPresent(ids::add));
            return true;
        });
        return ids.getLast();
    }
}
