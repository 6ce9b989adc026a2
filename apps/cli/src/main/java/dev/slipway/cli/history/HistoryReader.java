package dev.slipway.cli.history;

import dev.slipway.audit.AuditGap;
import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.connection.GatewayConnector;
import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.contracts.fleet.Selector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the event history for a command. It adds no cluster and resumes nothing. */
final class HistoryReader {

    /**
     * Counts what a read returned and what it missed.
     *
     * @param expiredBefore present if retention has removed events that may have matched
     */
    record ReadSummary(
            long events, long unreadable, @Nullable Instant expiredBefore) {

        static final ReadSummary NOTHING = new ReadSummary(0, 0, null);

        ReadSummary plus(HistoryPage page) {
            return new ReadSummary(
                    events + page.items().size(),
                    unreadable + page.unreadable(),
                    page.expiredBefore() != null ? page.expiredBefore() : expiredBefore);
        }

        /** Describes the events that are missing from the output. */
        List<AuditGap> gaps() {
            List<AuditGap> gaps = new ArrayList<>();
            if (expiredBefore != null) {
                gaps.add(new AuditGap(
                        AuditGap.Kind.EVENTS_EXPIRED,
                        null,
                        "events from before " + expiredBefore + " have passed their retention and are gone"));
            }
            if (unreadable > 0) {
                gaps.add(new AuditGap(
                        AuditGap.Kind.EVENTS_UNREADABLE,
                        null,
                        MessageText.count(unreadable, "event")
                                + " could not be read: damaged, or from a later release"));
            }
            return gaps;
        }
    }

    private final Shell shell;
    private final TargetOptions target;
    private ReadSummary reading = ReadSummary.NOTHING;

    HistoryReader(Shell shell, TargetOptions target) {
        this.shell = shell;
        this.target = target;
    }

    /** Passes each matching event to the reader. The query's cluster is replaced by the one that the flags select. */
    ReadSummary read(HistoryQuery query, Consumer<HistoryPage.Item> reader) {
        ConnectionTarget connectionTarget = ConnectionTarget.of(target, ConnectionTarget.Need.RECORDS, shell);
        // An uninitialized data folder has no records, so the services need not start.
        if (connectionTarget instanceof ConnectionTarget.Folder folder
                && !folder.folder().isInitialized()) {
            return reading;
        }
        try (GatewayConnection connection =
                new GatewayConnector(shell, target).openWithoutRegistering(connectionTarget)) {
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

    /** A removed cluster is looked up by its id, because some of its events may have an earlier name. */
    private static @Nullable String clusterOf(GatewayConnection connection) {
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
