package dev.slipway.cli.report;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.ClustersFlag;
import dev.slipway.cli.flags.CsvSubcommand;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.ServerFlags;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.cli.view.CliText;
import dev.slipway.client.ExitCode;
import dev.slipway.client.ReportClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.report.ClusterVersions;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "versions",
        description = {
            "Show each cluster's versions, and what deserves a look.",
            "It finds the clusters that are behind their policy, pinned, on mixed versions, on a denied version, past their end of life or near a certificate's expiry. It needs server mode."
        },
        footer = {"  slipway report versions --clusters env=prod --check", "  slipway report versions -o csv"})
final class VersionReportCommand extends CsvSubcommand {
    @Option(
            names = "--clusters",
            paramLabel = "SELECTOR",
            description =
                    "Report on the clusters that match this label selector, in kubectl's syntax. Default: all clusters.")
    private Selector clusters = Selector.EVERYTHING;

    @Option(
            names = "--check",
            description = "Exit with 1 if there is any finding, and with 2 if --clusters matches no cluster.")
    private boolean check;

    @Mixin
    private ServerFlags server = new ServerFlags();

    @Override
    public ExitCode run(Shell shell) {
        try (GatewayConnection connection = server.connect(shell, new ReferenceFlag(), "the version report")) {
            List<ClusterVersions> report = new ReportClient(connection.gateway()).versions(clusters);
            if (check && report.isEmpty() && !clusters.equals(Selector.EVERYTHING)) {
                // A misspelled selector would otherwise pass the check forever.
                throw ClustersFlag.noMatch(clusters);
            }
            long withFindings =
                    report.stream().filter(each -> !each.findings().isEmpty()).count();
            print(shell, new Items<>(report), lines(report, withFindings), rows(report));
            return check && withFindings > 0 ? ExitCode.UNFINISHED : ExitCode.DONE;
        }
    }

    private static List<StyledLine> lines(List<ClusterVersions> report, long withFindings) {
        if (report.isEmpty()) {
            return List.of(StyledLine.of("No clusters."));
        }
        Table table = new Table("CLUSTER", "VERSIONS", "POLICY", "TARGET", "END OF LIFE", "FINDINGS");
        for (ClusterVersions each : report) {
            List<StyledLine> findings = each.findings().stream()
                    .map(finding -> StyledLine.of(finding.code().wireName() + ":", Style.WARNING)
                            .plus(" " + finding.message()))
                    .toList();
            table.row(
                    each.cluster(),
                    each.versionsText() + (each.lastKnown() ? CliText.LAST_KNOWN : ""),
                    CliText.orNone(each.policy()),
                    CliText.orNone(each.target()),
                    CliText.orNone(each.endOfLife()),
                    findings.isEmpty() ? CliText.NONE : findings.getFirst());
            findings.stream().skip(1).forEach(finding -> table.row("", "", "", "", "", finding));
        }
        return Stream.concat(
                        table.lines().stream(),
                        Stream.of(
                                StyledLine.EMPTY,
                                StyledLine.of("Findings in " + withFindings + " of "
                                        + MessageText.count(report.size(), "cluster") + ".")))
                .toList();
    }

    private static List<List<String>> rows(List<ClusterVersions> report) {
        return Stream.concat(
                        Stream.of(List.of(
                                "cluster",
                                "versions",
                                "last_known",
                                "policy",
                                "target",
                                "end_of_life",
                                "certificate_expires_at",
                                "findings",
                                "messages")),
                        report.stream()
                                .map(each -> List.of(
                                        each.cluster(),
                                        each.versionsText(),
                                        String.valueOf(each.lastKnown()),
                                        Objects.toString(each.policy(), ""),
                                        Objects.toString(each.target(), ""),
                                        Objects.toString(each.endOfLife(), ""),
                                        Objects.toString(each.certificateExpiresAt(), ""),
                                        each.findings().stream()
                                                .map(finding -> finding.code().wireName())
                                                .collect(Collectors.joining(" ")),
                                        each.findings().stream()
                                                .map(Reason::message)
                                                .collect(Collectors.joining(" | ")))))
                .toList();
    }
}
