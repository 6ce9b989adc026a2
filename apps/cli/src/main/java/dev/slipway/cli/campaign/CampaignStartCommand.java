package dev.slipway.cli.campaign;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.HelpSection;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.ServerFlags;
import dev.slipway.cli.flags.SpecFlags;
import dev.slipway.cli.flags.StartFlags;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.flags.WaitFlags;
import dev.slipway.cli.flags.WaveFlags;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.text.UpgradeTargets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "start",
        description = {
            "Run one action on many clusters, first on a canary and then in waves.",
            "It shows the plan, asks for confirmation, and follows the campaign. It needs server mode. To run a Job of your own, or for more control over the waves, write a Campaign file for `slipway apply`."
        },
        footer = {
            "  slipway campaign start --clusters env=prod --to latest-patch --wave 10%%",
            "  slipway campaign start --to v1.33 --concurrency 20 --per-label site=1",
            "  slipway campaign start --to v1.33.7+rke2r3 --to v1.33.7+k3s1 --dry-run"
        })
final class CampaignStartCommand extends Subcommand {
    @Option(
            names = "--to",
            paramLabel = "TARGET",
            description =
                    "Upgrade to this release channel, to latest-patch, or to a version. Repeat it to give a version for each distribution.")
    private List<String> targets = new ArrayList<>();

    @Option(
            names = "--restart-service",
            description = "Restart the RKE2 or K3s service on each node, instead of upgrading.")
    private boolean restart;

    @Option(
            names = "--rotate-certificates",
            description = "Rotate the certificates of each cluster, instead of upgrading.")
    private boolean rotate;

    @HelpSection(HelpSection.Subject.JOBS)
    @Option(
            names = "--image",
            paramLabel = "REPOSITORY",
            description =
                    "Run this image on the nodes, as --image does for `slipway upgrade` and `slipway restart-service`.")
    private @Nullable String image;

    @Option(
            names = "--route",
            description = "Allow an upgrade path of several hops, through each minor version on the way.")
    private boolean route;

    @Mixin
    private WaveFlags waves = new WaveFlags();

    @Option(
            names = "--again",
            description = "Run the campaign again even if the same one has finished under this name.")
    private boolean again;

    @Mixin
    private StartFlags start = new StartFlags();

    @Mixin
    private SpecFlags specFlags = new SpecFlags();

    @Mixin
    private WaitFlags waitFlags = new WaitFlags();

    @Mixin
    private ReferenceFlag reference = new ReferenceFlag();

    @Mixin
    private ServerFlags targetFlags = new ServerFlags();

    @Override
    public ExitCode run(Shell shell) {
        CampaignSpec spec = Failure.checked(() -> waves.toSpec(
                specFlags.appliedTo(RolloutSpec.builder(action()).route(route).build()),
                targets.stream().skip(1).map(UpgradeTargets::version).toList()));
        start.requireTerminalOrYes(shell);
        try (GatewayConnection connection = targetFlags.connect(shell, reference.because(specFlags.reason()))) {
            return new CampaignFlow(this, shell, connection).start(spec, again, start, waitFlags.timeout());
        }
    }

    private Action action() {
        if (Stream.of(!targets.isEmpty(), restart, rotate)
                        .filter(given -> given)
                        .count()
                != 1) {
            throw Failure.badInput("give one of --to, --restart-service and --rotate-certificates");
        }
        return restart
                ? new Action.RestartService(image)
                : rotate ? new Action.RotateCertificates(image) : UpgradeTargets.upgrade(targets.getFirst(), image);
    }
}
