package dev.slipway.cli.report;

import dev.slipway.cli.history.NodeVersionsCommand;
import picocli.CommandLine.Command;

@Command(
        name = "report",
        description = "Report on the versions that the fleet runs, now and over time.",
        footer = {"  slipway report versions --check", "  slipway report node-versions --cluster edge-1 --since 90d"},
        subcommands = {VersionReportCommand.class, NodeVersionsCommand.class})
public final class ReportCommands {
    private ReportCommands() {}
}
