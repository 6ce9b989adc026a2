package dev.slipway.cli.cluster;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.connection.GatewayConnector;
import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.cli.flags.ClustersFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.flags.TargetFlags;
import dev.slipway.cli.terminal.OutputFormat;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.ExitCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.formats.fleet.FleetExport;
import dev.slipway.formats.rollout.RolloutWriter;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "export",
        description = {
            "Write the clusters' labels and policy as a fleet file.",
            "`slipway cluster import -f` and `slipway apply -f` take it, and change only what you have edited. It names no kubeconfigs, because Slipway never gives them back."
        },
        footer = {"  slipway cluster export", "  slipway cluster export --clusters env=prod"})
final class ExportCommand extends Subcommand {
    @Mixin
    private ClustersFlag clusters = new ClustersFlag();

    @Mixin
    private TargetFlags targetFlags = new TargetFlags();

    @Override
    public ExitCode run(Shell shell) {
        TargetOptions target = targetFlags.target(null);
        Selector selector = clusters.checked(target, shell);
        try (GatewayConnection connection = new GatewayConnector(shell, target).open(ConnectionTarget.Need.RECORDS)) {
            List<Cluster> selected = connection.gateway().clusters(selector);
            if (selected.isEmpty()) {
                throw ClustersFlag.noMatch(selector);
            }
            FleetExport export = FleetExport.of(selected);
            // A line of three dashes separates JSON documents too, as JSON is read as YAML.
            shell.out()
                    .write(
                            output() == Output.JSON
                                    ? export.documents().stream()
                                            .map(OutputFormat::json)
                                            .collect(Collectors.joining("---\n"))
                                    : RolloutWriter.yaml(export.documents()));
            export.warnings().forEach(shell.err()::warn);
        }
        return ExitCode.DONE;
    }
}
