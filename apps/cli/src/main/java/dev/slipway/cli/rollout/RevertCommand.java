package dev.slipway.cli.rollout;

import dev.slipway.cli.flags.ImageFlag;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.ExitCode;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "revert",
        description = {
            "Put one node back on the version that it saved before its last upgrade.",
            "The node is drained and restarted under a drain token, in a rollout of its own that goes ahead of a paused one. No upgrade touches the node afterwards until you retry it."
        },
        footer = "  slipway rollout revert --cluster edge-1 --node worker-3")
final class RevertCommand extends ActionCommand {
    @Option(names = "--node", required = true, paramLabel = "NAME", description = "Revert this node.")
    private String node = "";

    @Mixin
    private ImageFlag image = new ImageFlag();

    @Override
    public ExitCode run(Shell shell) {
        return run(shell, () -> RolloutSpec.of(new Action.Revert(node, null, image.image())));
    }
}
