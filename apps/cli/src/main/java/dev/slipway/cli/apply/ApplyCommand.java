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
import dev.slipway.client.RuleClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.formats.ChannelFile;
import dev.slipway.formats.TranslatedInput;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "apply",
        description = {
            "Run a Rollout, a Campaign, system-upgrade-controller Plans or a Rancher Cluster.",
            "Applying the same input again does nothing, so a scheduled job may apply it every minute. Changed input takes over once the nodes in progress are done. Flags override the files. A Fleet is imported, as by `slipway cluster import -f`. An UpgradePolicy, a Freeze and FleetSettings are set, which needs server mode."
        },
        footer = {
            "  slipway apply -f plans.yaml --kubeconfig edge.yaml --dry-run",
            "  slipway apply -f upgrades/ --set VERSION=v1.33.7+k3s1 --cluster edge-1 --yes"
        })
public final class ApplyCommand extends ActionCommand {
    private static final Set<String> NOT_FOR_A_POLICY =
            Set.of("--cluster", "--kubeconfig", "--context", "--channels-file", "--again");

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
        if (!translated.rules().isEmpty()) {
            return applyRules(shell, translated);
        }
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

    private ExitCode applyRules(Shell shell, TranslatedInput translated) {
        if (!translated.campaigns().isEmpty() || !translated.rollouts().isEmpty()) {
            throw Failure.badInput(
                            "policies, freezes and settings are applied by themselves, and the input holds work to run too")
                    .withRemedy("give the Rollouts, Campaigns and Plans a command of their own");
        }
        List<String> unused = input.flagsForRollouts().stream()
                .filter(flag -> translated.rules().policies().isEmpty() || NOT_FOR_A_POLICY.contains(flag))
                .toList();
        if (!unused.isEmpty()) {
            throw Failure.badInput(
                    "these documents set rules for the fleet, so they do not take " + MessageText.list(unused));
        }
        start.requireTerminalOrYes(shell);
        try (GatewayConnection connection = ServerFlags.connect(
                shell,
                targetFlags.target(),
                reference.because(specFlags.reason()),
                "a policy, a freeze or the fleet's settings")) {
            return new RuleApplication(this, shell, new RuleClient(connection.gateway()))
                    .apply(translated.rules(), start);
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
