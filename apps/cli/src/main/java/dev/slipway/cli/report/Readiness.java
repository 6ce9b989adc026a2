package dev.slipway.cli.report;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.cli.view.CliText;
import dev.slipway.client.ExitCode;
import dev.slipway.client.GatewayClient;
import dev.slipway.client.ReportClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.report.ClusterReadiness;
import dev.slipway.contracts.report.ReadinessReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the full preflight over a campaign's clusters, and renders the result. */
public final class Readiness {
    private Readiness() {}

    public static ReadinessReport check(Shell shell, GatewayClient gateway, CampaignSpec spec) {
        return shell.during(
                "Running the preflight of each cluster",
                () -> new ReportClient(gateway)
                        .readiness(
                                spec,
                                (done, total) -> shell.err()
                                        .print(StyledLine.of(
                                                "Checked " + done + " of " + MessageText.count(total, "cluster"),
                                                Style.DIM))));
    }

    /** Renders each cause with its clusters and namespaces, and then the summary. Neighbours share a remedy that is the same. */
    public static List<StyledLine> lines(ReadinessReport report) {
        List<StyledLine> lines = new ArrayList<>();
        for (ReadinessReport.Cause cause : report.causes()) {
            lines.add(StyledLine.of(cause.code().wireName(), Style.BAD)
                    .plus(" in " + MessageText.count(cause.clusters(), "cluster")));
            Table table = new Table("CLUSTER", "NAMESPACE", "BLOCKER");
            List<ReadinessReport.Occurrence> all = cause.occurrences();
            for (int index = 0; index < all.size(); index++) {
                ReadinessReport.Occurrence each = all.get(index);
                table.row(each.cluster(), CliText.orNone(each.namespace()), each.message());
                String remedy = each.remedy();
                if (remedy != null
                        && (index + 1 == all.size()
                                || !remedy.equals(all.get(index + 1).remedy()))) {
                    table.row(
                            "",
                            "",
                            StyledLine.of(remedy, Style.REMEDY)
                                    .mapCommands(suggested -> suggested.inCluster(each.cluster())));
                }
            }
            lines.addAll(table.indentedLines());
            lines.add(StyledLine.EMPTY);
        }
        lines.add(StyledLine.of(
                report.summary() + ".", exitCodeOf(report) == ExitCode.DONE ? Style.GOOD : Style.WARNING));
        return lines;
    }

    static ExitCode exitCodeOf(ReadinessReport report) {
        if (report.count(ClusterReadiness.State.REFUSED) > 0) {
            return ExitCode.UNSAFE;
        }
        return report.count(ClusterReadiness.State.UNCHECKED) > 0 ? ExitCode.UNAVAILABLE : ExitCode.DONE;
    }

    /** Returns a row for each blocker in each namespace, and then one for each cluster that has none. */
    static List<List<String>> rows(ReadinessReport report) {
        Map<String, List<String>> cells = new HashMap<>();
        report.clusters()
                .forEach(each -> cells.put(
                        each.cluster(),
                        List.of(each.cluster(), each.state().wireName(), Objects.toString(each.target(), ""))));
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("cluster", "state", "target", "cause", "namespace", "objects", "message", "remedy"));
        BiConsumer<String, Stream<String>> add = (cluster, rest) -> rows.add(
                Stream.concat(requireNonNull(cells.get(cluster)).stream(), rest).toList());
        report.causes()
                .forEach(cause -> cause.occurrences()
                        .forEach(each -> add.accept(
                                each.cluster(),
                                Stream.of(
                                        cause.code().wireName(),
                                        Objects.toString(each.namespace(), ""),
                                        each.objects().stream()
                                                .map(ObjectRef::title)
                                                .collect(Collectors.joining(", ")),
                                        each.message(),
                                        Objects.toString(each.remedy(), "")))));
        report.clusters().stream()
                .filter(each -> each.blockers().isEmpty())
                .forEach(each -> add.accept(each.cluster(), Stream.of("", "", "", "", "")));
        return rows;
    }
}
