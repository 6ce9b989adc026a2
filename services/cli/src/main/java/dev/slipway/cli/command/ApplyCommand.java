package dev.slipway.cli.command;

import dev.slipway.cli.terminal.Shell;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.formats.ChannelFile;
import dev.slipway.formats.Translation;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "apply",
        description = {
            "Run a Rollout, system-upgrade-controller Plans or a Rancher Cluster.",
            "The same input does nothing the second time, so a job may apply it every minute. Changed input takes over once the nodes in progress are done. Flags override the files."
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
            description = "Run it although the same input was paused or aborted, and on the nodes that were skipped.")
    private boolean again;

    @Mixin
    private ChannelsFlag channels = new ChannelsFlag();

    @Override
    List<Translation.Order> orders(Shell shell) {
        return input.read(shell, specFlags).stream()
                .map(order -> order.withRequest(new RolloutRequest(
                        order.request().spec(), order.request().secrets(), again)))
                .toList();
    }

    @Override
    Object documentOf(List<Result> results) {
        return new Items<>(results);
    }

    @Override
    @Nullable
    ChannelFile channels() {
        return channels.read();
    }
}
