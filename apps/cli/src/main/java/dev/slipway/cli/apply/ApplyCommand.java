package dev.slipway.cli.apply;

import dev.slipway.cli.campaign.CampaignFlow;
import dev.slipway.cli.cluster.ImportCommand;
import dev.slipway.cli.cluster.importer.ImportResult.Result;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.ChannelsFlag;
import dev.slipway.cli.flags.FleetInput;
import dev.slipway.cli.flags.InputFlags;
import dev.slipway.cli.flags.ServerFlags;
import dev.slipway.cli.rollout.ActionCommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.formats.ChannelFile;
import dev.slipway.formats.TranslatedInput;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "apply",
        description = {
            "Run a Rollout, a Campaign, system-upgrade-controller Plans or a Rancher Cluster.",
            "Applying the same input again does nothing, so a scheduled job may apply it every minute. Changed input takes over once the nodes in progress are done. Flags override the files. A Fleet is imported, as by `slipway cluster import -f`."
        },
        footer = {
            "  slipway apply -f plans.yaml --kubeconfig edge.yaml --dry-run",
            "  slipway apply -f upgrades/ --set VERSION=v1.33.7+k3s1 --cluster edge-1 --yes"
        })
public final class ApplyCommand extends ActionCommand {
    @Mixin
    private InputFlags input = new InputFlags();

    @Option(
            names = "--again",
            description =
                    "Run the same input again even if it was paused or aborted, and include the nodes that were skipped.")
    private boolean again;

    @Mixin
    private ChannelsFlag channels = new ChannelsFlag();

    @Override
    public ExitCode run(Shell shell) {
        Optional<FleetInput> fleet = input.fleet(shell);
        if (fleet.isPresent()) {
            return ImportCommand.runFor(
                    this, shell, fleet.get(), targetFlags.target(), start, reference.because(specFlags.reason()));
        }
        TranslatedInput translated = input.read(shell, specFlags);
        if (translated.campaigns().isEmpty()) {
            return run(
                    shell,
                    translated.rollouts().stream()
                            .map(rollout -> rollout.withRequest(new RolloutRequest(
                                    rollout.request().spec(), rollout.request().secrets(), again, List.of())))
                            .toList());
        }
        if (translated.campaigns().size() + translated.rollouts().size() > 1) {
            throw Failure.badInput("a Campaign is applied by itself, and the input holds other work too")
                    .withRemedy("give each a file and a command of its own");
        }
        if (targetFlags.target().cluster() != null || channels() != null) {
            throw Failure.badInput("a Campaign chooses its own clusters, and the Slipway server resolves its channels")
                    .withRemedy("leave out --cluster and --channels-file");
        }
        start.requireTerminalOrYes(shell);
        try (GatewayConnection connection =
                ServerFlags.connect(shell, targetFlags.target(), reference.because(specFlags.reason()))) {
            return new CampaignFlow(this, shell, connection)
                    .start(translated.campaigns().getFirst(), again, start, waitFlags.timeout());
        }
    }

    @Override
    protected Object documentOf(List<Result> results) {
        return new Items<>(results);
    }

    @Override
    @Nullable
    protected ChannelFile channels() {
        return channels.read();
    }
}
