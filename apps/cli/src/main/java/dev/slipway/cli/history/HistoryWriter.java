package dev.slipway.cli.history;

import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Csv;
import dev.slipway.cli.terminal.OutputFormat;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.cli.view.CliText;
import dev.slipway.client.Failure;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.event.EventContext;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes events as they arrive, so that a long history needs no more memory than one page. Nothing is written before
 * the first event.
 */
public sealed interface HistoryWriter {

    void add(HistoryPage.Item item);

    void finish();

    /** Splits a long history into several tables, because a column's width depends on all its rows. */
    final class AsTable implements HistoryWriter {
        private static final int ROWS = 1000;

        private final Console console;
        private final ZoneId zone;
        /** Every event of a rollout repeats its requester's reason, which the table shows only once. */
        private final Set<List<Object>> explained = new HashSet<>();

        private Table table = blank();
        private int rows;

        public AsTable(Console console, ZoneId zone) {
            this.console = console;
            this.zone = zone;
        }

        @Override
        public void add(HistoryPage.Item item) {
            HistoryPage.CommonFields gist = gistOf(item);
            EventContext about = gist.about();
            String reference = about.requester().externalRef();
            String reason = item.reasonText();
            String why = about.requester().reason();
            boolean explains = why != null
                    && explained.add(Arrays.asList(
                            why, about.subject(), about.rolloutId(), about.rolloutId() == null ? about.at() : null));
            table.row(
                    StyledLine.of(CliText.moment(about.at(), zone), Style.DIM),
                    about.subject(),
                    CliText.orNone(about.rolloutId()),
                    CliText.orNone(about.node()),
                    about.requester().title()
                            + (reference == null ? "" : " (" + MessageText.excerpt(reference, 24) + ")"),
                    HistoryQuery.shortType(item.type()),
                    gist.message()
                            + (gist.message().contains(reason) ? "" : ": " + reason)
                            + (explains ? " (reason: " + why + ")" : ""));
            if (++rows == ROWS) {
                finish();
            }
        }

        @Override
        public void finish() {
            if (rows > 0) {
                console.print(table.lines());
                table = blank();
                rows = 0;
            }
        }

        private static Table blank() {
            return new Table("TIME", "CLUSTER", "ROLLOUT", "NODE", "ASKED BY", "EVENT", "MESSAGE");
        }
    }

    final class AsCsv implements HistoryWriter {
        private static final String HEADINGS = Csv.row(List.of(
                "time",
                "cluster",
                "cluster_id",
                "rollout",
                "node",
                "requester",
                "external_ref",
                "type",
                "message",
                "reason_code",
                "reason",
                "requester_reason"));

        private final Console console;
        private String opening = HEADINGS;

        public AsCsv(Console console) {
            this.console = console;
        }

        @Override
        public void add(HistoryPage.Item item) {
            HistoryPage.CommonFields gist = gistOf(item);
            EventContext about = gist.about();

            console.write(opening
                    + Csv.row(Stream.of(
                                    about.at(),
                                    about.subject(),
                                    about.clusterId(),
                                    about.rolloutId(),
                                    about.node(),
                                    about.requester().title(),
                                    about.requester().externalRef(),
                                    HistoryQuery.shortType(item.type()),
                                    gist.message(),
                                    item.reasonCode(),
                                    item.reasonText(),
                                    about.requester().reason())
                            .map(cell -> Objects.toString(cell, ""))
                            .toList()));
            opening = "";
        }

        @Override
        public void finish() {
            console.write(opening);
        }
    }

    final class AsJson implements HistoryWriter {
        private final Console console;
        private boolean begun;

        public AsJson(Console console) {
            this.console = console;
        }

        @Override
        public void add(HistoryPage.Item item) {
            console.write((begun ? ",\n" : "{\n  \"items\": [\n")
                    + OutputFormat.json(item).indent(4).stripTrailing());
            begun = true;
        }

        @Override
        public void finish() {
            console.write(begun ? "\n  ]\n}\n" : OutputFormat.json(new Items<>(List.of())));
        }
    }

    final class AsYaml implements HistoryWriter {
        private final Console console;
        private boolean begun;

        public AsYaml(Console console) {
            this.console = console;
        }

        @Override
        public void add(HistoryPage.Item item) {
            console.write((begun ? "" : "items:\n") + OutputFormat.yaml(List.of(item)));
            begun = true;
        }

        @Override
        public void finish() {
            console.write(begun ? "" : OutputFormat.yaml(new Items<>(List.of())));
        }
    }

    private static HistoryPage.CommonFields gistOf(HistoryPage.Item item) {
        return item.commonFields()
                .orElseThrow(() -> Failure.unavailable("the Slipway server sent an event that this release cannot read")
                        .withRemedy("-o json passes it on as it is"));
    }
}
