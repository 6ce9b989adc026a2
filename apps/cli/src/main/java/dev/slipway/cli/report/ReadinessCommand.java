package dev.slipway.cli.report;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.CsvSubcommand;
import dev.slipway.cli.flags.HelpSection;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.ServerFlags;
import dev.slipway.cli.flags.SpecFlags;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.report.ReadinessReport;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.text.UpgradeTargets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "readiness",
        description = {
            "Run the full preflight of an upgrade on many clusters, and group what would block it.",
            "It starts nothing, and needs server mode. It exits with 3 if any cluster would be refused, or else with 4 if any could not be checked."
        },
        footer = {
            "  slipway readiness --clusters env=prod --to v1.34",
            "  slipway readiness --to v1.33.7+rke2r3 --to v1.33.7+k3s1 -o csv"
        })
public final class ReadinessCommand extends CsvSubcommand {
    @Option(
            names = "--to",
            required = true,
            paramLabel = "TARGET",
            description =
                    "Check an upgrade to this release channel, to latest-patch, or to a version. Repeat it to give a version for each distribution.")
    private List<String> targets = new ArrayList<>();

    @Option(
            names = "--clusters",
            paramLabel = "SELECTOR",
            description =
                    "Check the clusters that match this label selector, in kubectl's syntax. Default: all clusters.")
    private @Nullable Selector clusters;

    @Option(
            names = "--route",
            description = "Allow an upgrade path of several hops, through each minor version on the way.")
    private boolean route;

    @HelpSection(HelpSection.Subject.JOBS)
    @Option(
            names = "--image",
            paramLabel = "REPOSITORY",
            description = "Check with this upgrade image, as --image gives it to `slipway upgrade`.")
    private @Nullable String image;

    @Mixin
    private SpecFlags specFlags = new SpecFlags();

    @Mixin
    private ServerFlags server = new ServerFlags();

    @Override
    public ExitCode run(Shell shell) {
        CampaignSpec spec = Failure.checked(() -> CampaignSpec.withDefaults(
                null,
                clusters,
                null,
                specFlags.appliedTo(RolloutSpec.builder(UpgradeTargets.upgrade(targets.getFirst(), image))
                        .route(route)
                        .build()),
                targets.stream().skip(1).map(UpgradeTargets::version).toList(),
                null,
                false,
                null,
                null,
                null,
                null,
                0,
                null,
                null));
        try (GatewayConnection connection = server.connect(shell, new ReferenceFlag(), "a readiness report")) {
            ReadinessReport report = Readiness.check(shell, connection.gateway(), spec);
            print(shell, report, Readiness.lines(report), Readiness.rows(report));
            return Readiness.exitCodeOf(report);
        }
    }
}
