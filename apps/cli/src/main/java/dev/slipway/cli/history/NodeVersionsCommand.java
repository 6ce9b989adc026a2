package dev.slipway.cli.history;

import dev.slipway.cli.flags.ClusterFlags;
import dev.slipway.cli.flags.CsvSubcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.cli.view.CliText;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "node-versions",
        description = {
            "Show each change of a node's version, oldest first, and whether Slipway made it.",
            "It reads the history, so it reaches back as far as that is kept."
        },
        footer = {
            "  slipway report node-versions --cluster edge-1 --node worker-3",
            "  slipway report node-versions --since 90d -o csv"
        })
public final class NodeVersionsCommand extends CsvSubcommand {
    @Option(names = "--node", paramLabel = "NAME", description = "Show only the changes of this node.")
    private @Nullable String node;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description =
                    "Show changes from this time on: a duration ago such as 2h or 7d, a date such as 2026-03-01, or 2026-03-01T10:15:00Z.")
    private @Nullable Instant since;

    @Mixin
    private ClusterFlags targetFlags = new ClusterFlags();

    /** One item of the JSON or YAML result. With {@code outside}, it was not Slipway that made the change. */
    record VersionChange(Instant time, String cluster, String node, String from, String to, boolean outside) {
        static VersionChange of(Event.NodeVersionChanged event) {
            EventContext about = event.about();
            return new VersionChange(
                    about.at(),
                    Objects.toString(about.clusterName(), ""),
                    Objects.toString(about.node(), ""),
                    event.from(),
                    event.to(),
                    event.outside());
        }
    }

    @Override
    public ExitCode run(Shell shell) {
        HistoryQuery query =
                Failure.checked(() -> new HistoryQuery(null, node, null, null, "node.version-changed", since, null));
        List<VersionChange> changes = new ArrayList<>();
        HistoryReader.ReadSummary reading = new HistoryReader(shell, targetFlags.target()).read(query, item -> {
            if (item.event().orElse(null) instanceof Event.NodeVersionChanged event) {
                changes.add(VersionChange.of(event));
            }
        });
        Table table = new Table("TIME", "CLUSTER", "NODE", "FROM", "TO", "CHANGED");
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("time", "cluster", "node", "from", "to", "outside"));
        for (VersionChange each : changes) {
            table.row(
                    CliText.moment(each.time(), ZoneId.systemDefault()),
                    each.cluster(),
                    each.node(),
                    each.from(),
                    each.to(),
                    each.outside() ? StyledLine.of("outside Slipway", Style.WARNING) : "by Slipway");
            rows.add(List.of(
                    each.time().toString(),
                    each.cluster(),
                    each.node(),
                    each.from(),
                    each.to(),
                    String.valueOf(each.outside())));
        }
        print(
                shell,
                new Items<>(changes),
                changes.isEmpty()
                        ? List.of(StyledLine.of("The history has no change of a node's version that matches."))
                        : table.lines(),
                rows);
        reading.gaps().forEach(gap -> shell.err().warn(gap.message()));
        return ExitCode.DONE;
    }
}
